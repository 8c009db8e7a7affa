#include "net/network.h"

#include "base/tiles.vec.h"
#include "dsp/bands.vec.h"
#include "net/neurons.vec.h"

/// One forward pass.
typedef struct {
    const TacetRunner* runner;
    const TacetActivations* features;
    TacetWorkspace* room;
    TacetNetworkState* state;
} Pass;

static inline void rectify(const float* sums, float* outputs) {
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(outputs + tile, relu(vec_load(sums + tile)));
    }
}

/// Turns a hidden layer's sums into its activations, in place.
static void route(TacetActivations* layer, TacetIntegrators integrators, float least) {
    UNROLLED for (size_t row = 0; row < TACET_INTEGRATORS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            float* neuron = &layer->at[TACET_ROUTE_GATE + row][tile];
            const Vec value = bounded(vec_load(&layer->at[TACET_ROUTE_VALUE + row][tile]));
            Vec state = vec_load(&integrators[row][tile]);
            state += leak(sigmoid(vec_load(neuron)), least) * (value - state);
            vec_store(&integrators[row][tile], state);
            vec_store(neuron, state);
        }
    }
    UNROLLED for (size_t row = TACET_ROUTE_MEAN; row < TACET_ROUTE_VALUE; ++row) {
        TACET_ALIGNED float outputs[TACET_TILES];
        rectify(layer->at[row], outputs);
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            vec_store(&layer->at[row][tile], row < TACET_ROUTE_FROM_BELOW ? row_mean(outputs)
                                             : row < TACET_ROUTE_FROM_ABOVE
                                                 ? row_below(outputs, tile)
                                                 : row_above(outputs, tile));
        }
    }
    UNROLLED for (size_t row = TACET_ROUTE_VALUE; row < TACET_NEURONS; ++row) {
        rectify(layer->at[row], layer->at[row]);
    }
}

static inline bool run_layer(Pass pass, unsigned network, unsigned layer,
                             const TacetActivations* inputs, TacetActivations* sums) {
    return pass.runner->matmul(pass.runner->weights, network, layer, inputs, sums);
}

static inline bool run_hidden(Pass pass, unsigned network, unsigned layer, unsigned stride,
                              const TacetActivations* inputs, TacetActivations* activations) {
    if (!run_layer(pass, network, layer, inputs, activations)) {
        return false;
    }
    route(activations, pass.state->integrators[network][layer], least_leak(stride));
    return true;
}

/// Leaves the last hidden layer in `second`.
static inline bool run_network(Pass pass, unsigned network, unsigned stride,
                               const TacetActivations* inputs, TacetActivations* outputs) {
    return run_hidden(pass, network, 0, stride, inputs, &pass.room->first) &&
           run_hidden(pass, network, 1, stride, &pass.room->first, &pass.room->second) &&
           run_layer(pass, network, 2, &pass.room->second, outputs);
}

static inline void add_scaled(TacetActivations* sum, const TacetActivations* first,
                              const TacetActivations* second, float factor) {
    for (size_t row = 0; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            vec_store(&sum->at[row][tile],
                      vec_load(&first->at[row][tile]) + factor * vec_load(&second->at[row][tile]));
        }
    }
}

static inline Vec over_noise(Pass pass, size_t place, size_t tile) {
    return vec_load(&pass.features->at[TACET_IN_OVER_NOISE + place][tile]);
}

static inline bool run_cascade(Pass pass) {
    TacetWorkspace* room = pass.room;
    const unsigned stride = pass.runner->stride;
    if (!run_network(pass, 0, stride, pass.features, &room->outputs)) {
        return false;
    }
    for (unsigned network = 1; network < pass.runner->networks; ++network) {
        memcpy(room->second.at, pass.features->at,
               TACET_CASCADE_LOGITS * sizeof room->second.at[0]);
        for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
            for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
                const Vec logit =
                    band_logit(&room->outputs, over_noise(pass, place, tile), true, place, tile);
                vec_store(&room->second.at[TACET_CASCADE_LOGITS + place][tile], bounded(logit));
            }
        }
        if (!run_network(pass, network, stride, &room->second, &room->first)) {
            return false;
        }
        add_scaled(&room->outputs, &room->outputs, &room->first, 1);
    }
    return true;
}

/// Makes the stream `base` plus `residual`, and writes it to `second` with an RMS of 1 on each tile
/// (Zhang and Sennrich, "Root Mean Square Layer Normalization", 2019).
static void normalise_sum(TacetWorkspace* room, const TacetActivations* base,
                          const TacetActivations* residual) {
    enum { CHAINS = 4 };
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        Vec squares[CHAINS] = {0};
        for (size_t row = 0; row < TACET_NEURONS; row += CHAINS) {
            UNROLLED for (size_t i = 0; i < CHAINS; ++i) {
                const Vec sum =
                    vec_load(&base->at[row + i][tile]) + vec_load(&residual->at[row + i][tile]);
                vec_store(&room->stream.at[row + i][tile], sum);
                squares[i] += sum * sum;
            }
        }
        const Vec total = squares[0] + squares[1] + squares[2] + squares[3];
        const Vec scale = 1.0F / vec_sqrt(total * (1.0F / TACET_NEURONS) + 1e-4F);
        vec_store(room->inverse_rms + tile, scale);
        _Pragma("GCC unroll 6") for (size_t row = 0; row < TACET_NEURONS; ++row) {
            vec_store(&room->second.at[row][tile], scale * vec_load(&room->stream.at[row][tile]));
        }
    }
}

static inline bool run_inner_networks(Pass pass, const TacetActivations* base) {
    static const TacetActivations nothing;
    TacetWorkspace* room = pass.room;
    const unsigned stride = pass.runner->stride * tacet_inner_frames(pass.runner);
    normalise_sum(room, base, &nothing);
    for (unsigned network = 1; network < pass.runner->networks; ++network) {
        if (!run_network(pass, network, stride, &room->second, &room->first)) {
            return false;
        }
        normalise_sum(room, &room->stream, &room->first);
    }
    if (tacet_inner_frames(pass.runner) > 1) {
        add_scaled(&pass.state->residual, &room->stream, base, -1);
    }
    return true;
}

/// The first network's first layer starts the stream, and its other two read the outputs from it.
static inline bool run_residual(Pass pass) {
    TacetWorkspace* room = pass.room;
    if (!run_layer(pass, 0, 0, pass.features, &room->outputs)) {
        return false;
    }
    if (pass.state->phase > 0) {
        normalise_sum(room, &room->outputs, &pass.state->residual);
    } else if (!run_inner_networks(pass, &room->outputs)) {
        return false;
    }
    pass.state->phase = (pass.state->phase + 1) % tacet_inner_frames(pass.runner);
    return run_hidden(pass, 0, 1, pass.runner->stride, &room->second, &room->first) &&
           run_layer(pass, 0, 2, &room->first, &room->outputs);
}

static inline void read_gains(Pass pass, bool is_cascade, TacetGains* gains) {
    const TacetActivations* outputs = &pass.room->outputs;
    const Vec shared = row_mean(outputs->at[TACET_OUT_ALL_LOGITS]);
    const float least = least_leak(pass.runner->stride);
    TacetGains rows;
    UNROLLED for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            const Vec target = bounded(shared + band_logit(outputs, over_noise(pass, place, tile),
                                                           is_cascade, place, tile));
            Vec logit = vec_load(&pass.state->logits[place][tile]);
            logit += leak(sigmoid(vec_load(&outputs->at[TACET_OUT_GATE + place][tile])), least) *
                     (target - logit);
            vec_store(&pass.state->logits[place][tile], logit);
            const Vec gain = sigmoid(logit);
            const Vec rotation =
                vec_clamp(vec_load(&outputs->at[TACET_OUT_ROTATION + place][tile]), -1, 1);
            const Vec comb = sigmoid(vec_load(&outputs->at[TACET_OUT_COMB + place][tile]));
            const size_t at = place * TACET_TILES + tile;
            vec_store(rows.gain.at + at, gain);
            vec_store(rows.rotation.at + at, most_rotation * (1.0F - gain) * rotation);
            vec_store(rows.comb.at + at, most_comb * comb);
            if (!is_cascade) {
                vec_store(rows.echo.at + at,
                          sigmoid(vec_load(&outputs->at[TACET_OUT_ECHO + place][tile])));
            }
        }
    }
    tiles_to_bands(rows.gain.at, gains->gain.at);
    tiles_to_bands(rows.rotation.at, gains->rotation.at);
    tiles_to_bands(rows.comb.at, gains->comb.at);
    if (!is_cascade) {
        tiles_to_bands(rows.echo.at, gains->echo.at);
    }
    gains->has_echo = !is_cascade;
}

static inline float read_power(const float* shares, const float* tile_power) {
    Vec sum = vec_all(0);
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        sum += share_of_power(vec_load(shares + tile)) * vec_load(tile_power + tile);
    }
    return vec_total(sum)[0];
}

static bool forward(const TacetRunner* runner, const TacetNetworkInput* input,
                    TacetWorkspace* workspace, TacetNetworkState* state,
                    TacetNetworkOutput* output) {
    const Pass pass = {runner, &input->features, workspace, state};
    const bool is_cascade = runner->shape.topology == TACET_CASCADE;
    // A network that was pruned away remembers only what is long over.
    for (unsigned network = state->networks; network < runner->networks; ++network) {
        memset(state->integrators[network], 0, sizeof state->integrators[network]);
    }
    state->networks = runner->networks;
    if (!(is_cascade ? run_cascade(pass) : run_residual(pass))) {
        return false;
    }
    const TacetActivations* outputs = &workspace->outputs;
    output->presence = sigmoid(row_mean(outputs->at[TACET_OUT_PRESENCE]))[0];
    if (runner->shape.purpose != TACET_DETECTS_MUSIC) {
        read_gains(pass, is_cascade, &output->gains);
        output->speech_power = read_power(outputs->at[TACET_OUT_SPEECH_SHARE], input->tile_power);
        output->noise_power = read_power(outputs->at[TACET_OUT_NOISE_SHARE], input->tile_power);
    }
    return true;
}

const TacetNetworkKernel TACET_FOR_CPU(tacet_network) = {forward};
