#include "net/connect.h"

#include "base/vector.h"

// Twelve running sums hide the multiply-add's latency and fit in sixteen registers. They are a
// group on two vectors of tiles or, where one vector holds every tile, on two bundles at a time.
enum { ONE_VECTOR = LANES == TACET_TILES };

// Named members, because GCC leaves an array of sums in memory.
typedef struct {
    Vec a, b, c, d, e, f;
} Group;

_Static_assert(TACET_GROUP_SIZE == 6, "a Group has a sum for each neuron");

static inline Group empty_group(void) {
    const Vec zero = vec_all(0);
    return (Group){zero, zero, zero, zero, zero, zero};
}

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

static inline Group add_bundle(Group sums, const float* weights, Vec input) {
    return (Group){sums.a + input * weights[0], sums.b + input * weights[1],
                   sums.c + input * weights[2], sums.d + input * weights[3],
                   sums.e + input * weights[4], sums.f + input * weights[5]};
}

/// The same on two vectors of tiles. Each weight is used up before the next takes a register.
static inline void add_wide_bundle(Group* one, Group* two, const float* weights,
                                   const float* input) {
    const Vec low = vec_load(input);
    const Vec high = vec_load(input + LANES);
    one->a += low * weights[0], two->a += high * weights[0];
    one->b += low * weights[1], two->b += high * weights[1];
    one->c += low * weights[2], two->c += high * weights[2];
    one->d += low * weights[3], two->d += high * weights[3];
    one->e += low * weights[4], two->e += high * weights[4];
    one->f += low * weights[5], two->f += high * weights[5];
}

/// With many denoisers running, each finds its weights gone from the cache.
static inline void prefetch_next_group(const TacetLayer* layer, size_t group, size_t rank) {
    __builtin_prefetch(layer->weights[group + 1 < TACET_GROUPS ? group + 1 : group][rank]);
}

static inline void run_group(const TacetLayer* layer, size_t group, size_t count, size_t tile,
                             const TacetActivity* inputs, TacetActivity* out) {
    const size_t first = group * TACET_GROUP_SIZE;
    const uint8_t* order = layer->inputs[group];
    const float(*weights)[TACET_GROUP_SIZE] = layer->weights[group];
    Group one = load_group(layer->biases + first, tile);
    Group two = ONE_VECTOR ? empty_group() : load_group(layer->biases + first, tile + LANES);
    if (ONE_VECTOR) {
        size_t rank = 0;
        for (; rank + 1 < count; rank += 2) {
            prefetch_next_group(layer, group, rank);
            one = add_bundle(one, weights[rank], vec_load(inputs->at[order[rank] % TACET_ROWS]));
            two = add_bundle(two, weights[rank + 1],
                             vec_load(inputs->at[order[rank + 1] % TACET_ROWS]));
        }
        if (rank < count) {
            one = add_bundle(one, weights[rank], vec_load(inputs->at[order[rank] % TACET_ROWS]));
        }
        one = (Group){one.a + two.a, one.b + two.b, one.c + two.c,
                      one.d + two.d, one.e + two.e, one.f + two.f};
    } else {
        for (size_t rank = 0; rank < count; ++rank) {
            add_wide_bundle(&one, &two, weights[rank], inputs->at[order[rank] % TACET_ROWS] + tile);
        }
        store_group(out->at + first, tile + LANES, two);
    }
    store_group(out->at + first, tile, one);
}

static void run(const TacetLayer* layer, const TacetKept* kept, const TacetActivity* inputs,
                TacetActivity* sums) {
    for (size_t group = 0; group < TACET_GROUPS; ++group) {
        for (size_t tile = 0; tile < TACET_TILES; tile += 2 * (size_t)LANES) {
            run_group(layer, group, kept->bundles[group], tile, inputs, sums);
        }
    }
}

const TacetConnectKernel TACET_FOR_CPU(tacet_connect) = {run};
