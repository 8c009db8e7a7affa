// Inputs are rounded to 16 bits, and two bundles go into each multiplication. Twelve running sums
// hide its latency and fit in sixteen registers. They are a group on two vectors of tiles or, where
// one vector holds every tile, on two pairs of bundles at a time.
#include "net/matmul.h"

#include "base/shorts.vec.h"

enum {
    ROW_VECTORS = LANES == TACET_TILES ? 1 : TACET_TILES / (2 * LANES),
    ZERO_ROW = TACET_ROWS - 1,
};

typedef struct {
    Shorts at[TACET_ROWS][ROW_VECTORS];
} Quantised;

// Named members, because GCC leaves an array of sums in memory.
typedef struct {
    IntVec a, b, c, d, e, f;
} Group;

_Static_assert(TACET_GROUP_SIZE == 6, "a Group has a sum for each neuron");

typedef const int16_t PairWeights[TACET_GROUP_SIZE][2];

/// What the loop over one group's bundles reads.
typedef struct {
    const Quantised* inputs;
    const uint8_t* order;
    PairWeights* weights;
    size_t count;
} Bundles;

static inline void quantise(const TacetActivations* inputs, const float* scales, Quantised* out) {
    UNROLLED for (size_t part = 0; part < ROW_VECTORS; ++part) {
        const size_t low = 2 * part * LANES;
        const size_t high = (low + LANES) % TACET_TILES;
        const Vec low_scale = vec_load(scales + low);
        const Vec high_scale = vec_load(scales + high);
        _Pragma("GCC unroll 6") for (size_t row = 0; row < TACET_NEURONS; ++row) {
            out->at[row][part] = shorts_pack(vec_load(inputs->at[row] + low) * low_scale,
                                             vec_load(inputs->at[row] + high) * high_scale);
        }
        // A memset would become `rep stos`, which is slow to start.
        UNROLLED for (size_t row = TACET_NEURONS; row < TACET_ROWS; ++row) {
            out->at[row][part] = (Shorts){0};
        }
    }
}

static inline Shorts input_at(Bundles bundles, size_t rank, size_t part) {
    return bundles.inputs->at[bundles.order[rank] % TACET_ROWS][part];
}

static inline void store_group(const TacetLayer* layer, size_t first, size_t tile, Group group,
                               const float* steps, TacetActivations* out) {
    const IntVec sums[] = {group.a, group.b, group.c, group.d, group.e, group.f};
    const Vec step = vec_load(steps + tile);
    UNROLLED for (size_t i = 0; i < TACET_GROUP_SIZE; ++i) {
        vec_store(out->at[first + i] + tile,
                  __builtin_convertvector(sums[i], Vec) * step +
                      TACET_GRID_STEP * vec_load_shorts(layer->biases[first + i] + tile));
    }
}

#if defined(TACET_BUILD_AVX512)

// One load for each neuron would leave the multipliers waiting, so each load serves two. The even
// lanes of a sum then belong to one neuron and the odd lanes to the next, and a second sum does the
// same with each pair of tiles swapped.

static inline Shorts two_neurons(const int16_t* weights) {
    long long both;
    memcpy(&both, weights, sizeof both);
    return (Shorts)_mm512_set1_epi64(both);
}

static inline Group add_pair(Group sums, PairWeights weights, Shorts first, Shorts second) {
    const Shorts straight = shorts_low_pairs(first, second);
    const Shorts swapped = (Shorts)_mm512_shuffle_epi32((__m512i)straight, _MM_PERM_CDAB);
    const Shorts ab = two_neurons(weights[0]);
    const Shorts cd = two_neurons(weights[2]);
    const Shorts ef = two_neurons(weights[4]);
    return (Group){shorts_dot(sums.a, straight, ab), shorts_dot(sums.b, swapped, ab),
                   shorts_dot(sums.c, straight, cd), shorts_dot(sums.d, swapped, cd),
                   shorts_dot(sums.e, straight, ef), shorts_dot(sums.f, swapped, ef)};
}

static inline __m512 both_sums(IntVec one, IntVec two) {
    return (__m512)_mm512_add_epi32((__m512i)one, (__m512i)two);
}

static inline IntVec first_neuron(__m512 straight, __m512 swapped) {
    return (IntVec)_mm512_mask_moveldup_ps(straight, 0xAAAA, swapped);
}

static inline IntVec second_neuron(__m512 straight, __m512 swapped) {
    return (IntVec)_mm512_mask_movehdup_ps(straight, 0x5555, swapped);
}

static inline Group by_neuron(Group one, Group two) {
    const __m512 sums[] = {both_sums(one.a, two.a), both_sums(one.b, two.b),
                           both_sums(one.c, two.c), both_sums(one.d, two.d),
                           both_sums(one.e, two.e), both_sums(one.f, two.f)};
    return (Group){first_neuron(sums[0], sums[1]), second_neuron(sums[0], sums[1]),
                   first_neuron(sums[2], sums[3]), second_neuron(sums[2], sums[3]),
                   first_neuron(sums[4], sums[5]), second_neuron(sums[4], sums[5])};
}

static inline void run_group(const TacetLayer* layer, size_t first, Bundles bundles,
                             const float* steps, TacetActivations* out) {
    Group one = {0};
    Group two = {0};
    PairWeights* weights = bundles.weights;
    size_t rank = 0;
    for (; rank + 3 < bundles.count; rank += 4, weights += 2) {
        one = add_pair(one, weights[0], input_at(bundles, rank, 0), input_at(bundles, rank + 1, 0));
        two = add_pair(two, weights[1], input_at(bundles, rank + 2, 0),
                       input_at(bundles, rank + 3, 0));
    }
    if (rank + 1 < bundles.count) {
        one = add_pair(one, *weights++, input_at(bundles, rank, 0), input_at(bundles, rank + 1, 0));
        rank += 2;
    }
    if (rank < bundles.count) {
        two = add_pair(two, *weights, input_at(bundles, rank, 0), (Shorts){0});
    }
    store_group(layer, first, 0, by_neuron(one, two), steps, out);
}

#else

static inline void add_neuron(IntVec* one, IntVec* two, const int16_t* weights, Shorts low,
                              Shorts high) {
    const Shorts pair = shorts_all_pairs(weights);
    *one = shorts_dot(*one, low, pair);
    *two = shorts_dot(*two, high, pair);
}

static inline void add_pair(Group* one, Group* two, PairWeights weights, Shorts first,
                            Shorts second) {
    const Shorts low = shorts_low_pairs(first, second);
    const Shorts high = shorts_high_pairs(first, second);
    add_neuron(&one->a, &two->a, weights[0], low, high);
    add_neuron(&one->b, &two->b, weights[1], low, high);
    add_neuron(&one->c, &two->c, weights[2], low, high);
    add_neuron(&one->d, &two->d, weights[3], low, high);
    add_neuron(&one->e, &two->e, weights[4], low, high);
    add_neuron(&one->f, &two->f, weights[5], low, high);
}

static inline void run_group(const TacetLayer* layer, size_t first, Bundles bundles,
                             const float* steps, TacetActivations* out) {
    for (size_t part = 0; part < ROW_VECTORS; ++part) {
        Group one = {0};
        Group two = {0};
        PairWeights* weights = bundles.weights;
        size_t rank = 0;
        for (; rank + 1 < bundles.count; rank += 2) {
            add_pair(&one, &two, *weights++, input_at(bundles, rank, part),
                     input_at(bundles, rank + 1, part));
        }
        if (rank < bundles.count) {
            add_pair(&one, &two, *weights, input_at(bundles, rank, part),
                     bundles.inputs->at[ZERO_ROW][part]);
        }
        store_group(layer, first, 2 * part * LANES, one, steps, out);
        store_group(layer, first, (2 * part + 1) * LANES, two, steps, out);
    }
}

#endif

static void run_scaled(const TacetLayer* layer, unsigned level, const float* scales,
                       const TacetActivations* inputs, TacetActivations* sums) {
    Quantised quantised;
    quantise(inputs, scales, &quantised);
    TACET_ALIGNED float steps[TACET_TILES];
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(steps + tile, TACET_GRID_STEP / vec_load(scales + tile));
    }
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        // A damaged count must not take the loop past the end of its group.
        const size_t count = layer->ranking.kept[level][group];
        const Bundles bundles = {&quantised, layer->ranking.inputs[group], layer->weights[group],
                                 count < TACET_NEURONS ? count : TACET_NEURONS};
        run_group(layer, group * TACET_GROUP_SIZE, bundles, steps, sums);
    }
}

static void run(const TacetLayer* layer, unsigned level, const TacetActivations* inputs,
                TacetActivations* sums) {
    TACET_ALIGNED float scales[TACET_TILES];
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(scales + tile, vec_all(TACET_INPUT_SCALE));
    }
    run_scaled(layer, level, scales, inputs, sums);
}

const TacetMatmulKernel TACET_FOR_CPU(tacet_matmul) = {run, run_scaled};
