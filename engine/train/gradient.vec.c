// Both products are taken in 16-bit integers, with scales that are fitted to each block.
#include "train/gradient.h"

#include "base/shorts.vec.h"
#include "dsp/bands.vec.h"

extern const TacetMatmulKernel TACET_FOR_CPU(tacet_matmul);

enum {
    FRAME_VECTORS = sizeof(TacetRecord) / sizeof(Shorts),
    /// A sum's lanes hold pairs of tiles, so this many belong to one input.
    INPUT_LANES = TACET_TILES / 2,
    COLUMNS = LANES == 16 ? 3 : 2, ///< Vectors of inputs that are multiplied by a group at once.
};

/// Leaves room for a block's sum of products with inputs of any likely size.
static const float delta_limit = 1023;
static const float tiny = 1e-25F;

static void record(const TacetActivations* activations, TacetRecord* out) {
    _Pragma("GCC unroll 6") for (size_t row = 0; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            vec_store_shorts(out->at[row] + tile,
                             TACET_INPUT_SCALE * vec_load(activations->at[row] + tile));
        }
    }
}

typedef struct {
    TACET_ALIGNED float of_tile[TACET_TILES];
    float of_neuron[TACET_NEURONS];
} Scales;

static inline void fit_scales(const TacetLayerBlock* block, Scales* scales,
                              TacetLayerValues* gradient) {
    enum { ROWS = 6 };
    Vec tile_peaks[TACET_TILES / LANES] = {0};
    for (size_t first = 0; first < TACET_NEURONS; first += ROWS) {
        Vec neuron_peaks[ROWS] = {0};
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            Vec sums[ROWS] = {0};
            Vec peaks[ROWS] = {0};
            for (size_t frame = 0; frame < block->count; ++frame) {
                UNROLLED for (size_t i = 0; i < ROWS; ++i) {
                    const Vec delta = vec_load(block->deltas[frame].at[first + i] + tile);
                    sums[i] += delta;
                    peaks[i] = vec_max(vec_abs(delta), peaks[i]);
                }
            }
            UNROLLED for (size_t i = 0; i < ROWS; ++i) {
                neuron_peaks[i] = vec_max(peaks[i], neuron_peaks[i]);
                tile_peaks[tile / LANES] = vec_max(peaks[i], tile_peaks[tile / LANES]);
                TACET_ALIGNED float lanes[LANES];
                vec_store(lanes, sums[i]);
                for (size_t lane = 0; lane < LANES; ++lane) {
                    gradient->biases[tile + lane][first + i] += lanes[lane];
                }
            }
        }
        for (size_t i = 0; i < ROWS; ++i) {
            scales->of_neuron[first + i] = delta_limit / (vec_largest(neuron_peaks[i])[0] + tiny);
        }
    }
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(scales->of_tile + tile, (float)INT16_MAX / (tile_peaks[tile / LANES] + tiny));
    }
}

/// A neuron's deltas on the same tiles as the vector of inputs in this column.
static inline Shorts deltas_for(const int16_t* row, size_t column) {
#if defined(TACET_BUILD_AVX512)
    (void)column;
    return (Shorts)_mm512_broadcast_i64x4(_mm256_load_si256((const __m256i*)row));
#else
    return ((const Shorts*)row)[column % (TACET_TILES / (2 * LANES))];
#endif
}

typedef float PartialSums[TACET_ROWS * INPUT_LANES];

static inline void multiply_columns(const TacetLayerBlock* block, size_t first, size_t vector,
                                    PartialSums* partial) {
    IntVec sums[TACET_GROUP_SIZE * COLUMNS] = {0};
    for (size_t frame = 0; frame < block->count; ++frame) {
        const Shorts* inputs = (const Shorts*)&block->inputs[frame] + vector;
        UNROLLED for (size_t i = 0; i < (size_t)TACET_GROUP_SIZE * COLUMNS; ++i) {
            const int16_t* row = block->scratch[frame].at[first + i / COLUMNS];
            const Shorts input = inputs[i % COLUMNS];
            sums[i] = shorts_dot(sums[i], deltas_for(row, i % COLUMNS), input);
        }
    }
    UNROLLED for (size_t i = 0; i < (size_t)TACET_GROUP_SIZE * COLUMNS; ++i) {
        vec_store(partial[i / COLUMNS] + (vector + i % COLUMNS) * LANES,
                  __builtin_convertvector(sums[i], Vec));
    }
}

static inline void add_outer_products(const TacetLayerBlock* block, const Scales* scales,
                                      TacetLayerValues* gradient) {
    TACET_ALIGNED PartialSums partial[TACET_GROUP_SIZE] = {0};
    TACET_ALIGNED PartialSums folded;
    for (size_t first = 0; first < TACET_NEURONS; first += TACET_GROUP_SIZE) {
        for (size_t vector = 0; vector < FRAME_VECTORS; vector += COLUMNS) {
            multiply_columns(block, first, vector, partial);
        }
        for (size_t i = 0; i < TACET_GROUP_SIZE; ++i) {
            sum_pairs(partial[i], (size_t)TACET_ROWS * INPUT_LANES, folded);
            sum_pairs(folded, (size_t)TACET_ROWS * INPUT_LANES / 2, folded);
            sum_pairs(folded, (size_t)TACET_ROWS * INPUT_LANES / 4, folded);
            const float step = 1 / (TACET_INPUT_SCALE * scales->of_neuron[first + i]);
            for (size_t input = 0; input < TACET_NEURONS; ++input) {
                gradient->weights[first + i][input] += step * folded[input];
            }
        }
    }
}

static void backward(const TacetLayerBlock* block, TacetLayerValues* gradient) {
    Scales scales;
    fit_scales(block, &scales, gradient);
    for (size_t frame = 0; frame < block->count; ++frame) {
        TacetActivations* delta = &block->deltas[frame];
        const char* inputs = (const char*)&block->inputs[frame];
        for (size_t row = 0; row < TACET_NEURONS; ++row) {
            __builtin_prefetch(inputs + row * sizeof block->inputs->at[0], 0, 2);
            for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
                vec_store_shorts(block->scratch[frame].at[row] + tile,
                                 scales.of_neuron[row] * vec_load(delta->at[row] + tile));
            }
        }
        if (block->transposed) {
            TACET_FOR_CPU(tacet_matmul)
                .run_scaled(block->transposed, TACET_FULL_LEVEL, scales.of_tile, delta, delta);
        }
    }
    add_outer_products(block, &scales, gradient);
}

const TacetGradientKernel TACET_FOR_CPU(tacet_gradient) = {record, backward};
