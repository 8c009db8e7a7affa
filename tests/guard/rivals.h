/// The usual protections for memory, simulated on the values that the guard stores as codewords.
#ifndef TACET_TESTS_GUARD_RIVALS_H
#define TACET_TESTS_GUARD_RIVALS_H

#include "guard/faults.h"

typedef enum {
    RIVAL_TRIPLE,    ///< Three copies.
    RIVAL_SECDED_16, ///< Extended Hamming (22, 16): one value a word.
    RIVAL_SECDED_64, ///< Extended Hamming (72, 64), as in server memory: four values a word.
    RIVALS,
} Rival;

const char* rival_name(Rival self);

/// Stored bits for each bit of data.
double rival_cost(Rival self);

/// Stores the values, a multiple of four of them, damages the store and reads it back. Returns how
/// many come back wrong.
size_t rival_losses(Rival self, const int16_t* values, size_t count, TacetFaults* faults);

#endif
