#include "net/network.h"

#include "base/tiles.vec.h"
#include "dsp/bands.vec.h"
#include "net/neurons.vec.h"

static inline void rectify(const float* sums, float* outputs) {
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(outputs + tile, rectified(vec_load(sums + tile)));
    }
}

/// Turns a hidden layer's sums into its outputs, in place.
static inline void route(TacetActivity* layer, float memories[TACET_MEMORIES][TACET_TILES]) {
    UNROLLED for (size_t row = 0; row < TACET_MEMORIES; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            float* neuron = &layer->at[TACET_ROUTE_MEMORY + row][tile];
            const Vec value = bounded(vec_load(&layer->at[TACET_ROUTE_VALUE + row][tile]));
            Vec memory = vec_load(&memories[row][tile]);
            memory += pace(squashed(vec_load(neuron))) * (value - memory);
            vec_store(&memories[row][tile], memory);
            vec_store(neuron, memory);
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

/// Runs one network. It leaves the last hidden layer in `second`.
static inline bool run_stage(TacetPass* pass, unsigned stage, const TacetActivity* inputs,
                             TacetNetworkMemory* memory, TacetActivity* outputs) {
    if (!pass->connect(pass->weights, stage, 0, inputs, &pass->first)) {
        return false;
    }
    route(&pass->first, memory->hidden[stage][0]);
    if (!pass->connect(pass->weights, stage, 1, &pass->first, &pass->second)) {
        return false;
    }
    route(&pass->second, memory->hidden[stage][1]);
    return pass->connect(pass->weights, stage, 2, &pass->second, outputs);
}

static inline bool refine(TacetPass* pass, unsigned stage, TacetNetworkMemory* memory) {
    memcpy(pass->second.at, pass->features.at, TACET_CHAIN_ODDS * sizeof pass->second.at[0]);
    for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            vec_store(&pass->second.at[TACET_CHAIN_ODDS + place][tile],
                      band_odds(&pass->outputs, &pass->features, vec_all(0), place, tile));
        }
    }
    if (!run_stage(pass, stage, &pass->second, memory, &pass->first)) {
        return false;
    }
    for (size_t row = 0; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            float* sum = &pass->outputs.at[row][tile];
            vec_store(sum, vec_load(sum) + vec_load(&pass->first.at[row][tile]));
        }
    }
    return true;
}

static inline void read_gains(const TacetPass* pass, TacetNetworkMemory* memory,
                              TacetGains* gains) {
    const TacetActivity* outputs = &pass->outputs;
    const Vec all_odds = row_mean(outputs->at[TACET_OUT_ALL_ODDS]);
    TacetGains rows;
    UNROLLED for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            Vec odds = vec_load(&memory->odds[place][tile]);
            odds += pace(squashed(vec_load(&outputs->at[TACET_OUT_PACE + place][tile]))) *
                    (band_odds(outputs, &pass->features, all_odds, place, tile) - odds);
            vec_store(&memory->odds[place][tile], odds);
            const Vec gain = squashed(odds);
            const Vec turn = vec_clamp(vec_load(&outputs->at[TACET_OUT_TURN + place][tile]), -1, 1);
            const Vec comb = squashed(vec_load(&outputs->at[TACET_OUT_COMB + place][tile]));
            const size_t at = place * TACET_TILES + tile;
            vec_store(rows.gain.at + at, gain);
            vec_store(rows.turn.at + at, most_turn * (1.0F - gain) * turn);
            vec_store(rows.comb.at + at, most_comb * comb);
        }
    }
    tiles_to_bands(rows.gain.at, gains->gain.at);
    tiles_to_bands(rows.turn.at, gains->turn.at);
    tiles_to_bands(rows.comb.at, gains->comb.at);
}

static inline float read_power(const float* shares, const float* tile_power) {
    Vec sum = vec_all(0);
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        sum += share_of_power(vec_load(shares + tile)) * vec_load(tile_power + tile);
    }
    return vec_total(sum)[0];
}

static bool forward(TacetPass* pass, const float* tile_power, TacetNetworkMemory* memory,
                    TacetVerdict* verdict) {
    if (!run_stage(pass, 0, &pass->features, memory, &pass->outputs)) {
        return false;
    }
    for (unsigned stage = 1; stage < pass->stages; ++stage) {
        if (!refine(pass, stage, memory)) {
            return false;
        }
    }
    read_gains(pass, memory, &verdict->gains);
    verdict->voice = squashed(row_mean(pass->outputs.at[TACET_OUT_VOICE]))[0];
    verdict->speech_power = read_power(pass->outputs.at[TACET_OUT_SPEECH_SHARE], tile_power);
    verdict->noise_power = read_power(pass->outputs.at[TACET_OUT_NOISE_SHARE], tile_power);
    return true;
}

const TacetNetworkKernel TACET_FOR_CPU(tacet_network) = {forward};
