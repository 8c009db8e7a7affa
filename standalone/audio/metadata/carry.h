/// Carries a recording's metadata over to a file of its altered samples.
#ifndef TACET_AUDIO_CARRY_H
#define TACET_AUDIO_CARRY_H

#include "metadata.h"

/// Returns metadata for a file of the `target` family. Peaks, checksums and loudness are left out,
/// since they describe the old samples. Adds to `lost` a name for all else that is left out.
/// `history` is a line for Broadcast WAV's coding history, or NULL.
Metadata* metadata_carry(const Metadata* source, unsigned channels, Family target,
                         const char* history, GPtrArray* lost);

#endif
