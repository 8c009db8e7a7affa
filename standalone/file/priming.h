/// Lets the denoisers hear a recording's opening before they clean it.
#ifndef TACET_FILE_PRIMING_H
#define TACET_FILE_PRIMING_H

#include "bank.h"

/// The most of the opening that is used, in the bank's steps: 1.5 s.
#define PRIMING_STEPS 75

/// Plays parts of `count` interleaved frames to the bank. The last part runs backwards to the first
/// frame, so that the recording follows with no break in the waveform.
void prime(Bank* bank, const double* opening, size_t count, bool is_speech);

#endif
