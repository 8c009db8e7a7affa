/// The bytes that a denoiser keeps for one layer, under each setting of `guard`.
#ifndef TACET_GUARD_STORE_H
#define TACET_GUARD_STORE_H

#include "guard/codeword.h"
#include "guard/faults.h"

enum {
    /// One for each neuron's weights, and one for each tile's biases.
    TACET_WEIGHT_WORDS = TACET_NEURONS + TACET_TILES,
    TACET_RANKING_WORDS = (sizeof(TacetRanking) + TACET_MESSAGE_LENGTH - 1) / TACET_MESSAGE_LENGTH,
    TACET_LAYER_WORDS = TACET_WEIGHT_WORDS + TACET_RANKING_WORDS,
    TACET_WORKING_BLOCKS = sizeof(TacetWorkingCopy) / TACET_SEAL_BLOCK,
    /// The scrubber checks a codeword or a block at a time.
    TACET_LAYER_PIECES = TACET_LAYER_WORDS + TACET_WORKING_BLOCKS,
};

/// A layer cut into messages.
typedef union {
    struct {
        TacetStoredLayer stored;
        int16_t ranking[sizeof(TacetRanking)]; ///< One value for each of its bytes.
    };
    int16_t at[TACET_LAYER_WORDS][TACET_MESSAGE_LENGTH];
} TacetMessages;

typedef union {
    TacetCodedLayer coded; ///< Under `coded`.
    struct {
        TacetWorkingCopy working;              ///< Under `off` and `repair`.
        TacetSeal seals[TACET_FULL_LEVEL + 1]; ///< Under `repair`: of what each level runs.
        uint64_t hashes[TACET_WORKING_BLOCKS];
        TacetCodeword words[TACET_LAYER_WORDS];
    };
} TacetStore;

/// A layer of a model.
typedef struct {
    const TacetStoredLayer* stored;
    const TacetRanking* ranking;
} TacetSource;

/// Fills the store. Only `coded` depends on `level`.
void tacet_store_load(TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                      TacetSource source, unsigned level);

/// Makes the working copy and its seals again, using `scratch`. Returns how many values changed.
size_t tacet_store_rebuild(TacetStore* self, const TacetCoder* coder, const TacetMessages* messages,
                           TacetWorkingCopy* scratch);

/// Runs the layer, whatever state its bytes are in.
void tacet_store_run(const TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                     unsigned level, const TacetActivity* inputs, TacetActivity* sums);

/// Under `repair`: whether the part of the working copy that `level` runs is as it was sealed.
bool tacet_store_sealed(const TacetStore* self, const TacetCoder* coder, unsigned level);

/// Under `repair`: whether one of the TACET_LAYER_PIECES matches its hash.
bool tacet_store_piece_intact(const TacetStore* self, size_t piece);

/// Exposes every byte that `mode` keeps to the faults.
void tacet_store_strike(TacetStore* self, TacetGuardMode mode, TacetFaults* faults);

#endif
