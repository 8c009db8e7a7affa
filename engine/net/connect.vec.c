// Twelve running sums hide the multiply-add's latency and fit in sixteen registers. They are a
// group on two vectors of tiles or, where one vector holds every tile, on two bundles at a time.
#include "net/connect.h"

#include "base/vector.h"

// Named members, because GCC leaves an array of sums in memory.
typedef struct {
    Vec a, b, c, d, e, f;
} Group;

_Static_assert(TACET_GROUP_SIZE == 6, "a Group has a sum for each neuron");

static inline Group load_group(const float (*rows)[TACET_TILES], size_t tile) {
    return (Group){vec_load(rows[0] + tile), vec_load(rows[1] + tile), vec_load(rows[2] + tile),
                   vec_load(rows[3] + tile), vec_load(rows[4] + tile), vec_load(rows[5] + tile)};
}

static inline void store_group(float (*rows)[TACET_TILES], size_t tile, Group sums) {
    vec_store(rows[0] + tile, sums.a);
    vec_store(rows[1] + tile, sums.b);
    vec_store(rows[2] + tile, sums.c);
    vec_store(rows[3] + tile, sums.d);
    vec_store(rows[4] + tile, sums.e);
    vec_store(rows[5] + tile, sums.f);
}

static inline const float* input_at(const TacetLayer* layer, size_t group, size_t rank,
                                    const TacetActivity* inputs) {
    return inputs->at[layer->inputs[group][rank] % TACET_ROWS];
}

#if defined(TACET_BUILD_AVX512)

// One load for each weight would leave the multipliers waiting, so each load brings two. The even
// lanes of a sum then belong to one neuron and the odd lanes to the next, and a second sum does the
// same with each pair of tiles swapped.

static inline Vec two_weights(const float* weights) {
    double both;
    memcpy(&both, weights, sizeof both);
    return (Vec)_mm512_set1_pd(both);
}

static inline Group add_bundle(Group sums, const float* weights, const float* input) {
    const Vec straight = vec_load(input);
    const Vec swapped = _mm512_permute_ps(straight, _MM_SHUFFLE(2, 3, 0, 1));
    const Vec ab = two_weights(weights);
    const Vec cd = two_weights(weights + 2);
    const Vec ef = two_weights(weights + 4);
    return (Group){sums.a + straight * ab, sums.b + swapped * ab,  sums.c + straight * cd,
                   sums.d + swapped * cd,  sums.e + straight * ef, sums.f + swapped * ef};
}

static inline Group add_groups(Group one, Group two) {
    return (Group){one.a + two.a, one.b + two.b, one.c + two.c,
                   one.d + two.d, one.e + two.e, one.f + two.f};
}

static inline Vec first_neuron(Vec straight, Vec swapped) {
    return _mm512_mask_moveldup_ps(straight, 0xAAAA, swapped);
}

static inline Vec second_neuron(Vec straight, Vec swapped) {
    return _mm512_mask_movehdup_ps(straight, 0x5555, swapped);
}

static inline Group by_neuron(Group sums) {
    return (Group){first_neuron(sums.a, sums.b), second_neuron(sums.a, sums.b),
                   first_neuron(sums.c, sums.d), second_neuron(sums.c, sums.d),
                   first_neuron(sums.e, sums.f), second_neuron(sums.e, sums.f)};
}

static inline void run_group(const TacetLayer* layer, size_t group, size_t count,
                             const TacetActivity* inputs, TacetActivity* out) {
    const size_t first = group * TACET_GROUP_SIZE;
    const size_t next = group + 1 < TACET_GROUPS ? group + 1 : group;
    const float(*weights)[TACET_GROUP_SIZE] = layer->weights[group];
    Group one = {0};
    Group two = {0};
    size_t rank = 0;
    for (; rank + 1 < count; rank += 2) {
        // With many denoisers running, each finds its weights gone from the cache.
        __builtin_prefetch(layer->weights[next][rank]);
        one = add_bundle(one, weights[rank], input_at(layer, group, rank, inputs));
        two = add_bundle(two, weights[rank + 1], input_at(layer, group, rank + 1, inputs));
    }
    if (rank < count) {
        one = add_bundle(one, weights[rank], input_at(layer, group, rank, inputs));
    }
    store_group(out->at + first, 0,
                add_groups(by_neuron(add_groups(one, two)), load_group(layer->biases + first, 0)));
}

#else

/// Each weight is used up before the next takes a register.
static inline void add_bundle(Group* one, Group* two, const float* weights, const float* input) {
    const Vec low = vec_load(input);
    const Vec high = vec_load(input + LANES);
    one->a += low * weights[0], two->a += high * weights[0];
    one->b += low * weights[1], two->b += high * weights[1];
    one->c += low * weights[2], two->c += high * weights[2];
    one->d += low * weights[3], two->d += high * weights[3];
    one->e += low * weights[4], two->e += high * weights[4];
    one->f += low * weights[5], two->f += high * weights[5];
}

static inline void run_group(const TacetLayer* layer, size_t group, size_t count,
                             const TacetActivity* inputs, TacetActivity* out) {
    const size_t first = group * TACET_GROUP_SIZE;
    for (size_t tile = 0; tile < TACET_TILES; tile += 2 * (size_t)LANES) {
        Group one = load_group(layer->biases + first, tile);
        Group two = load_group(layer->biases + first, tile + LANES);
        for (size_t rank = 0; rank < count; ++rank) {
            add_bundle(&one, &two, layer->weights[group][rank],
                       input_at(layer, group, rank, inputs) + tile);
        }
        store_group(out->at + first, tile, one);
        store_group(out->at + first, tile + LANES, two);
    }
}

#endif

static void run(const TacetLayer* layer, const TacetKept* kept, const TacetActivity* inputs,
                TacetActivity* sums) {
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        run_group(layer, group, tacet_kept_bundles(kept, group), inputs, sums);
    }
}

const TacetConnectKernel TACET_FOR_CPU(tacet_connect) = {run};
