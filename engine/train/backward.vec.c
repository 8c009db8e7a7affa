#include "train/outputs.vec.h"

extern const TacetGradientKernel TACET_FOR_CPU(tacet_gradient);

/// A stretch of one network's runs.
typedef struct {
    size_t network;
    size_t first;
    size_t count;
    unsigned stride;
} Runs;

static inline void prefetch_record(const TacetRecord* record, size_t rows) {
    for (size_t row = 0; row < rows; row += 2) {
        __builtin_prefetch(record->at[row], 0, 2);
    }
}

static inline Vec where_active(const TacetRecord* sums, size_t row, size_t tile, Vec value) {
    return where(vec_load_shorts(sums->at[row] + tile) > 0, value);
}

/// Replaces the gradient for a hidden layer's activations with that for its sums.
static inline void backward_route(TacetActivations* delta, const TacetRecord* sums,
                                  const TacetRecord* before, TacetIntegrators carried,
                                  float least) {
    UNROLLED for (size_t row = 0; row < TACET_INTEGRATORS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            float* gate = &delta->at[TACET_ROUTE_GATE + row][tile];
            float* value = &delta->at[TACET_ROUTE_VALUE + row][tile];
            const Vec input = recorded(sums, TACET_ROUTE_VALUE + row, tile);
            const Vec integrated = backward_integrator(
                &carried[row][tile], vec_load(gate), recorded(sums, TACET_ROUTE_GATE + row, tile),
                input - recorded(before, TACET_ROUTE_GATE + row, tile), least, gate);
            vec_store(value, integrated + where(input > 0, vec_load(value)));
        }
    }
    UNROLLED for (size_t row = TACET_ROUTE_MEAN; row < TACET_ROUTE_VALUE; ++row) {
        TACET_ALIGNED float routed[TACET_TILES];
        memcpy(routed, delta->at[row], sizeof routed);
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            const Vec moved = row < TACET_ROUTE_FROM_BELOW   ? row_mean(routed)
                              : row < TACET_ROUTE_FROM_ABOVE ? row_above(routed, tile)
                                                             : row_below(routed, tile);
            vec_store(&delta->at[row][tile], where_active(sums, row, tile, moved));
        }
    }
    UNROLLED for (size_t row = TACET_ROUTE_VALUE + TACET_INTEGRATORS; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            vec_store(&delta->at[row][tile],
                      where_active(sums, row, tile, vec_load(&delta->at[row][tile])));
        }
    }
}

static inline void backward_layer(TacetBackward* self, Runs runs, size_t layer,
                                  TacetActivations* deltas) {
    const bool reads_features = runs.network == 0 && layer == 0;
    const TacetLayerBlock block = {self->layers[runs.network][layer].inputs + runs.first, deltas,
                                   reads_features ? NULL : &self->transposed[runs.network][layer],
                                   runs.count, self->scratch};
    TACET_FOR_CPU(tacet_gradient)
        .backward(&block, &self->gradient[runs.network * TACET_LAYERS + layer]);
}

static void backward_hidden(TacetBackward* self, Runs runs, size_t layer) {
    const TacetLayerTape* tapes = &self->layers[runs.network][layer];
    for (size_t i = runs.count; i-- > 0;) {
        const TacetRecord* sums = tapes[0].sums + runs.first + i;
        prefetch_record(i > 2 ? sums - 3 : sums, TACET_NEURONS);
        backward_route(&self->deltas[i], sums, tapes[1].inputs + runs.first + i - 1,
                       self->carried.integrators[runs.network][layer], least_leak(runs.stride));
    }
    backward_layer(self, runs, layer, self->deltas);
}

static inline void add_rows(TacetActivations* sum, const TacetActivations* other, size_t first,
                            float factor) {
    for (size_t row = first; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            add_to(&sum->at[row][tile], factor * vec_load(&other->at[row][tile]));
        }
    }
}

/// The sum of an output over the networks before `network`.
static inline Vec output_so_far(const TacetBackward* self, size_t network, size_t frame, size_t row,
                                size_t tile) {
    Vec sum = vec_all(0);
    for (size_t earlier = 0; earlier < network; ++earlier) {
        sum += recorded(&self->layers[earlier][TACET_LAYERS - 1].sums[frame], row, tile);
    }
    return sum;
}

/// A later network of a cascade read the logits so far.
static inline void backward_cascade_logits(TacetBackward* self, Runs runs, size_t i) {
    const size_t frame = runs.first + i;
    for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            backward_logit(
                vec_load(&self->deltas[i].at[TACET_CASCADE_LOGITS + place][tile]),
                recorded(&self->layers[0][0].inputs[frame], TACET_IN_OVER_NOISE + place, tile),
                output_so_far(self, runs.network, frame, TACET_OUT_MORE + place, tile),
                output_so_far(self, runs.network, frame, TACET_OUT_LESS + place, tile), place, tile,
                &self->outer[i]);
        }
    }
}

static inline void backward_cascade(TacetBackward* self, Runs runs) {
    const size_t bytes = runs.count * sizeof *self->deltas;
    if (self->runner.networks > 1) {
        memcpy(self->outer, self->deltas, bytes);
    }
    for (runs.network = self->runner.networks; runs.network-- > 0;) {
        backward_layer(self, runs, 2, self->deltas);
        for (size_t i = 0; runs.network + 1 < self->runner.networks && i < runs.count; ++i) {
            add_rows(&self->deltas[i], &self->inner[i], TACET_ROUTE_VALUE, 1);
        }
        backward_hidden(self, runs, 1);
        backward_hidden(self, runs, 0);
        for (size_t i = 0; runs.network > 0 && i < runs.count; ++i) {
            backward_cascade_logits(self, runs, i);
            self->inner[i] = self->deltas[i];
            self->deltas[i] = self->outer[i];
        }
    }
}

/// Takes `delta` back through the normalisation before a layer, and adds `stream` if there is one.
/// The result goes to both `delta` and `out`.
static inline void backward_norm(const TacetLayerTape* tape, size_t frame, TacetActivations* delta,
                                 const TacetActivations* stream, TacetActivations* out) {
    const TacetRecord* normalised = &tape->inputs[frame];
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        Vec products[2] = {0};
        for (size_t row = 0; row < TACET_NEURONS; row += 2) {
            UNROLLED for (size_t i = 0; i < 2; ++i) {
                products[i] += vec_load(&delta->at[row + i][tile]) *
                               vec_load_shorts(normalised->at[row + i] + tile);
            }
        }
        const Vec scale = vec_load(tape->inverse_rms[frame] + tile);
        const Vec radial = scale * (products[0] + products[1]) *
                           (1 / (TACET_INPUT_SCALE * TACET_INPUT_SCALE * TACET_NEURONS));
        for (size_t row = 0; row < TACET_NEURONS; ++row) {
            Vec sum = scale * vec_load(&delta->at[row][tile]) -
                      radial * vec_load_shorts(normalised->at[row] + tile);
            sum += stream ? vec_load(&stream->at[row][tile]) : vec_all(0);
            vec_store(&delta->at[row][tile], sum);
            vec_store(&out->at[row][tile], sum);
        }
    }
}

/// What the inner networks added is held for `frames` frames, so it gets the gradient of them all.
/// The stream's start gets that back, with what passed through the networks.
static inline void backward_inner_networks(TacetBackward* self, Runs outer) {
    const unsigned frames = tacet_inner_frames(&self->runner);
    Runs runs = {self->runner.networks, outer.first / frames, (outer.count + frames - 1) / frames,
                 outer.stride * frames};
    for (size_t i = 0; i < runs.count; ++i) {
        self->inner[i] = self->outer[i * frames];
        if (frames > 1 && i * frames + 1 < outer.count) {
            add_rows(&self->inner[i], &self->outer[i * frames + 1], 0, 1);
        }
        add_rows(&self->outer[i * frames], &self->inner[i], 0, -1);
        self->deltas[i] = self->inner[i];
    }
    while (--runs.network > 0) {
        backward_layer(self, runs, 2, self->deltas);
        backward_hidden(self, runs, 1);
        backward_hidden(self, runs, 0);
        for (size_t i = 0; i < runs.count; ++i) {
            backward_norm(&self->layers[runs.network][0], runs.first + i, &self->deltas[i],
                          &self->inner[i], &self->inner[i]);
        }
    }
    for (size_t i = 0; i < runs.count; ++i) {
        add_rows(&self->outer[i * frames], &self->inner[i], 0, 1);
    }
}

static inline void backward_residual(TacetBackward* self, Runs runs) {
    backward_layer(self, runs, 2, self->deltas);
    backward_hidden(self, runs, 1);
    for (size_t i = 0; i < runs.count; ++i) {
        backward_norm(&self->layers[0][1], runs.first + i, &self->deltas[i], NULL, &self->outer[i]);
    }
    if (self->runner.networks > 1) {
        backward_inner_networks(self, runs);
    }
    backward_layer(self, runs, 0, self->outer);
}

static void run(TacetBackward* self, size_t first, size_t count) {
    for (size_t i = count; i-- > 0;) {
        backward_outputs(self, first + i, &self->deltas[i]);
    }
    const Runs runs = {0, first, count, self->runner.stride};
    if (self->runner.shape.topology == TACET_CASCADE) {
        backward_cascade(self, runs);
    } else {
        backward_residual(self, runs);
    }
}

const TacetBackwardKernel TACET_FOR_CPU(tacet_backward) = {run};
