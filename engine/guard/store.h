/// The bytes that a denoiser keeps for one layer, under each setting of `guard`. The kernel's copy
/// is only a row of blocks here: net/layer.h alone knows what lies where.
#ifndef TACET_GUARD_STORE_H
#define TACET_GUARD_STORE_H

#include "guard/codeword.h"

/// What the kernel runs.
typedef union {
    TacetLayer layer;
    TACET_CHECKSUM_PADDING(sizeof(TacetLayer));
} TacetWorkingCopy;

enum {
    /// One for each neuron's weights, and one for each tile's biases.
    TACET_WEIGHT_WORDS = sizeof(TacetStoredLayer) / sizeof(int16_t[TACET_MESSAGE_LENGTH]),
    TACET_RANKING_WORDS = (sizeof(TacetRanking) + TACET_MESSAGE_LENGTH - 1) / TACET_MESSAGE_LENGTH,
    TACET_LAYER_WORDS = TACET_WEIGHT_WORDS + TACET_RANKING_WORDS,
    TACET_WORKING_BLOCKS = sizeof(TacetWorkingCopy) / TACET_CHECKSUM_BLOCK,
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
        TacetWorkingCopy working; ///< Under `off` and `repair`.
        TacetChecksum checksum;   ///< This and the rest, under `repair`.
        uint64_t hashes[TACET_WORKING_BLOCKS];
        TacetCodeword words[TACET_LAYER_WORDS];
    };
} TacetStore;

/// A layer of a model.
typedef struct {
    const TacetStoredLayer* stored;
    const TacetRanking* ranking;
} TacetSource;

/// Fills as much of the store as it takes to run and to verify it. Only `coded` depends on `level`.
void tacet_store_load(TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                      TacetSource source, unsigned level);

/// Fills the whole store for `repair`, codewords and hashes included, which takes ten times as
/// long.
void tacet_store_encode(TacetStore* self, const TacetCoder* coder, TacetSource source);

/// Makes the working copy and its checksums again, using `scratch`. Returns how many of its 16-bit
/// values changed.
size_t tacet_store_rebuild(TacetStore* self, const TacetCoder* coder, const TacetMessages* messages,
                           TacetWorkingCopy* scratch);

/// Runs the layer, whatever state its bytes are in.
void tacet_store_run(const TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                     unsigned level, const TacetActivations* inputs, TacetActivations* sums);

/// Under `repair`: whether the working copy matches its checksum.
bool tacet_store_verify(const TacetStore* self, const TacetCoder* coder);

/// Under `repair`: whether one of the TACET_LAYER_PIECES matches its hash.
bool tacet_store_piece_intact(const TacetStore* self, size_t piece);

#endif
