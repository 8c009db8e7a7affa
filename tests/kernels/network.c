// The layers of connections are a smooth stand-in, so that no rounding to 16 bits tips a sum.
#include "bins.h"
#include "harness.h"

#include "net/network.h"

#include <string.h>

enum { FRAMES = 12 };

#define FOR_EACH_CELL(row, tile, rows)                                                             \
    for (size_t row = 0; (row) < (rows); ++(row))                                                  \
        for (size_t tile = 0; (tile) < TACET_TILES; ++(tile))

typedef struct {
    const TacetRunner* runner;
    const TacetActivations* features;
    TacetNetworkState* state;
} Twin;

static bool mix_rows(void* biases, unsigned network, unsigned layer, const TacetActivations* inputs,
                     TacetActivations* sums) {
    const TacetActivations old = *inputs;
    const size_t shift = network * TACET_LAYERS + layer;
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        sums->at[row][tile] = ((const TacetActivations*)biases)->at[row][tile] +
                              0.7F * old.at[(7 * row + shift) % TACET_NEURONS][tile] -
                              0.6F * old.at[(11 * row + 5 * shift) % TACET_NEURONS][tile];
    }
    return true;
}

static bool skip_layer(void* weights __attribute__((unused)),
                       unsigned network __attribute__((unused)),
                       unsigned layer __attribute__((unused)),
                       const TacetActivations* inputs __attribute__((unused)),
                       TacetActivations* sums __attribute__((unused))) {
    return true;
}

static float logistic(float sum) {
    return 1 / (1 + exp2f(-3 * sum));
}

static float rectified(float sum) {
    return clamped(sum, 0, 100);
}

static float mean_of(const float* row) {
    float sum = 0;
    for (size_t tile = 0; tile < TACET_TILES; ++tile) {
        sum += row[tile];
    }
    return sum / TACET_TILES;
}

static float integrate(float* state, float gate, float target, unsigned stride) {
    const float least = 0.005F * (float)stride;
    return *state += (least + (1 - least) * logistic(gate)) * (clamped(target, -100, 100) - *state);
}

static void twin_hidden(Twin self, unsigned network, unsigned layer, unsigned stride,
                        TacetActivations* values) {
    TacetActivations sums;
    TacetActivations plain;
    mix_rows(self.runner->weights, network, layer, values, &sums);
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        plain.at[row][tile] = rectified(sums.at[row][tile]);
    }
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        float* value = &values->at[row][tile];
        if (row < TACET_ROUTE_MEAN) {
            *value = integrate(&self.state->integrators[network][layer][row][tile],
                               sums.at[row][tile], sums.at[TACET_ROUTE_VALUE + row][tile], stride);
        } else if (row < TACET_ROUTE_FROM_BELOW) {
            *value = mean_of(plain.at[row]);
        } else if (row < TACET_ROUTE_FROM_ABOVE) {
            *value = tile > 0 ? plain.at[row][tile - 1] : 0;
        } else if (row < TACET_ROUTE_VALUE) {
            *value = tile + 1 < TACET_TILES ? plain.at[row][tile + 1] : 0;
        } else {
            *value = plain.at[row][tile];
        }
    }
}

/// Adds a network's outputs to `total`, and leaves its last hidden layer in `values`.
static void twin_network(Twin self, unsigned network, unsigned stride, TacetActivations* values,
                         TacetActivations* total) {
    TacetActivations outputs;
    twin_hidden(self, network, 0, stride, values);
    twin_hidden(self, network, 1, stride, values);
    mix_rows(self.runner->weights, network, 2, values, &outputs);
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        total->at[row][tile] += outputs.at[row][tile];
    }
}

static float twin_logit(Twin self, const TacetActivations* outputs, size_t place, size_t tile) {
    const float(*rows)[TACET_TILES] = outputs->at + place;
    const bool has_less = self.runner->shape.topology == TACET_CASCADE;
    return rows[TACET_OUT_LOGIT][tile] +
           rows[TACET_OUT_SNR_WEIGHT][tile] * self.features->at[TACET_IN_OVER_NOISE + place][tile] +
           rectified(rows[TACET_OUT_MORE][tile]) -
           (has_less ? rectified(rows[TACET_OUT_LESS][tile]) : 0);
}

static TacetActivations twin_cascade(Twin self) {
    TacetActivations outputs = {0};
    TacetActivations values = *self.features;
    for (unsigned network = 0; network < self.runner->networks; ++network) {
        twin_network(self, network, self.runner->stride, &values, &outputs);
        FOR_EACH_CELL(row, tile, TACET_ROUTE_VALUE) {
            values.at[row][tile] =
                row < TACET_CASCADE_LOGITS
                    ? self.features->at[row][tile]
                    : clamped(twin_logit(self, &outputs, row - TACET_CASCADE_LOGITS, tile), -100,
                              100);
        }
    }
    return outputs;
}

static TacetActivations normalised(TacetActivations values) {
    float power[TACET_TILES] = {0};
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        power[tile] += values.at[row][tile] * values.at[row][tile] / TACET_NEURONS;
    }
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        values.at[row][tile] /= sqrtf(power[tile] + 1e-4F);
    }
    return values;
}

static TacetActivations twin_residual(Twin self, size_t frame) {
    const unsigned frames = tacet_inner_frames(self.runner);
    TacetActivations* residual = &self.state->residual;
    TacetActivations base = {0};
    mix_rows(self.runner->weights, 0, 0, self.features, &base);
    if (frame % frames == 0) {
        TacetActivations stream = base;
        for (unsigned network = 1; network < self.runner->networks; ++network) {
            TacetActivations values = normalised(stream);
            twin_network(self, network, frames * self.runner->stride, &values, &stream);
        }
        FOR_EACH_CELL(row, tile, TACET_NEURONS) {
            residual->at[row][tile] = stream.at[row][tile] - base.at[row][tile];
        }
    }
    FOR_EACH_CELL(row, tile, TACET_NEURONS) {
        base.at[row][tile] += residual->at[row][tile];
    }
    TacetActivations values = normalised(base);
    twin_hidden(self, 0, 1, self.runner->stride, &values);
    mix_rows(self.runner->weights, 0, 2, &values, &values);
    return values;
}

static TacetNetworkOutput twin_read(Twin self, const TacetActivations* outputs,
                                    const float* tile_power) {
    const float(*rows)[TACET_TILES] = outputs->at;
    TacetNetworkOutput output = {.presence = logistic(mean_of(rows[TACET_OUT_PRESENCE]))};
    if (self.runner->shape.purpose == TACET_DETECTS_MUSIC) {
        return output;
    }
    TacetGains* gains = &output.gains;
    gains->has_echo = self.runner->shape.topology == TACET_RESIDUAL;
    FOR_EACH_CELL(place, tile, TACET_TILE_BANDS) {
        const size_t band = tile * TACET_TILE_BANDS + place;
        const float target =
            twin_logit(self, outputs, place, tile) + mean_of(rows[TACET_OUT_ALL_LOGITS]);
        gains->gain.at[band] =
            logistic(integrate(&self.state->logits[place][tile], rows[TACET_OUT_GATE + place][tile],
                               target, self.runner->stride));
        gains->rotation.at[band] =
            3 * (1 - gains->gain.at[band]) * clamped(rows[TACET_OUT_ROTATION + place][tile], -1, 1);
        gains->comb.at[band] = 0.75F * logistic(rows[TACET_OUT_COMB + place][tile]);
        gains->echo.at[band] = gains->has_echo ? logistic(rows[TACET_OUT_ECHO + place][tile]) : 0;
    }
    for (size_t tile = 0; tile < TACET_TILES; ++tile) {
        output.speech_power +=
            tile_power[tile] * exp2f(clamped(3 * rows[TACET_OUT_SPEECH_SHARE][tile], -30, 4));
        output.noise_power +=
            tile_power[tile] * exp2f(clamped(3 * rows[TACET_OUT_NOISE_SHARE][tile], -30, 4));
    }
    return output;
}

static void check_shape(Check* check, const char* name, TacetShape shape, unsigned stride) {
    static TacetWorkspace workspace;
    static TacetNetworkState states[2];
    const TacetNetworkKernel* kernel = TACET_CHOOSE(tacet_network, check->cpu);
    memset(states, 0, sizeof states);
    TacetActivations biases;
    draw(check, &biases, sizeof biases, -1, 1);
    TacetRunner runner = {shape, shape.networks, stride, mix_rows, &biases};
    TacetNetworkInput input;
    TacetNetworkOutput output = {0};
    const Twin twin = {&runner, &input.features, &states[1]};
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        draw(check, &input.features, sizeof input.features, -2, 2);
        draw(check, input.tile_power, sizeof input.tile_power, 0, 1);
        expect(check, name, kernel->forward(&runner, &input, &workspace, &states[0], &output));
        const TacetActivations outputs =
            shape.topology == TACET_CASCADE ? twin_cascade(twin) : twin_residual(twin, frame);
        const TacetNetworkOutput wanted = twin_read(twin, &outputs, input.tile_power);
        expect_close(check, name, &output.gains, &wanted.gains,
                     offsetof(TacetGains, has_echo) / sizeof(float), (Tolerance){1e-4F});
        expect(check, "has_echo", output.gains.has_echo == wanted.gains.has_echo);
        EXPECT_CLOSE(check, output.presence, wanted.presence, 1e-4F);
        EXPECT_CLOSE(check, output.speech_power, wanted.speech_power, .relative = 1e-4F);
        EXPECT_CLOSE(check, output.noise_power, wanted.noise_power, .relative = 1e-4F);
    }
    runner.matmul = skip_layer;
    TIMED(check, name) {
        kernel->forward(&runner, &input, &workspace, &states[0], &output);
    }
}

void check_network(Check* check) {
    check_shape(check, "one network", (TacetShape){1}, 1);
    check_shape(check, "cascade of 4", (TacetShape){4}, 1);
    check_shape(check, "residual of 8", (TacetShape){8, TACET_RESIDUAL}, 1);
    check_shape(check, "residual of 16, long",
                (TacetShape){16, TACET_RESIDUAL, TACET_LONG_TRANSFORM}, TACET_MAX_STRIDE);
    check_shape(check, "detector", (TacetShape){1, .purpose = TACET_DETECTS_MUSIC},
                TACET_DETECTOR_HOPS);
}
