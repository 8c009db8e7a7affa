/// Sixty grid values as they are stored under `repair`, and their exact recovery.
#ifndef TACET_GUARD_CODEWORD_H
#define TACET_GUARD_CODEWORD_H

#include "guard/coder.h"

typedef struct {
    uint16_t values[TACET_CODE_LENGTH];
    /// Of the values. It spares an intact word the decoder, and plays no part in correction.
    uint64_t hash;
} TacetCodeword;

/// What it took to read a codeword.
typedef struct {
    bool lost;       ///< The message is unknown, and the word was left as it was.
    size_t restored; ///< Stored values put right.
    size_t suspects; ///< Positions that the decoder solved for, which is what takes time.
} TacetRecovery;

void tacet_codeword_write(TacetCodeword* self, const TacetCoder* coder, const int16_t* message);

bool tacet_codeword_intact(const TacetCodeword* self);

/// Reads the message, and puts right whatever was wrong in the word.
TacetRecovery tacet_codeword_recover(TacetCodeword* self, TacetCoder* coder, int16_t* message);

#endif
