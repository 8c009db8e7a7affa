/// The decoder's search: finds which values of a word are wrong, and by how much.
#ifndef TACET_GUARD_LOCATE_H
#define TACET_GUARD_LOCATE_H

#include "guard/code.h"

/// Any 60 values fit some message, so a word proves nothing with fewer than 61 intact.
enum { TACET_MOST_WRONG = TACET_CODE_LENGTH - TACET_MESSAGE_LENGTH - 1 };

/// Scratch, too large for an audio thread's stack.
typedef struct {
    TacetCodeRow columns[TACET_MOST_WRONG];
} TacetLocator;

typedef struct {
    /// Subtracts from `word` the few errors that explain its syndrome, given the `count` positions,
    /// at most TACET_MOST_WRONG, that are known to be wrong. Returns how many it took to be wrong.
    size_t (*correct)(TacetLocator* scratch, const TacetCode* code, const uint8_t* erased,
                      size_t count, TacetCodeRow* word);
} TacetLocateKernel;

TACET_DECLARE_FOR_CPUS(TacetLocateKernel, tacet_locate);

#endif
