#include "train/backward.h"

#include "base/tiles.vec.h"
#include "dsp/bands.vec.h"
#include "dsp/complex.vec.h"
#include "net/neurons.vec.h"

static inline void add_to(float* at, Vec value) {
    vec_store(at, vec_load(at) + value);
}

static inline Vec where_positive(const float* sum, Vec slope) {
    return vec_select(vec_load(sum) > 0, slope, vec_all(0));
}

/// Writes the gradient for the gains, in rows of tiles.
static inline void back_through_filter(const TacetHopTape* hop, const TacetBins* removed_slope,
                                       float floor, TacetGains* rows) {
    TACET_ALIGNED float along[TACET_BANDED_BINS];
    TACET_ALIGNED float across[TACET_VOICED_BINS];
    TACET_ALIGNED float combed[TACET_VOICED_BINS];
    for (size_t bin = 0; bin < TACET_BANDED_BINS; bin += LANES) {
        const Complex slope = bins_load(removed_slope, bin);
        const Complex product = complex_times_conjugate(
            slope, (Complex){vec_load(hop->now[0] + bin), vec_load(hop->now[1] + bin)});
        vec_store(along + bin, -product.re);
        if (bin < TACET_VOICED_BINS) {
            vec_store(across + bin, -product.im);
            vec_store(combed + bin, product.re - slope.re * vec_load(hop->period_ago[0] + bin) -
                                        slope.im * vec_load(hop->period_ago[1] + bin));
        }
    }
    const TacetGains* gains = &hop->verdict.gains;
    TacetGains slope = {0};
    sum_bands(along, slope.gain.at);
    sum_voiced_bands(across, slope.turn.at);
    sum_voiced_bands(combed, slope.comb.at);
    for (size_t band = 0; band < TACET_VOICED_BANDS; band += LANES) {
        const Vec turn = vec_load(slope.turn.at + band);
        const Vec comb = vec_load(slope.comb.at + band);
        add_to(slope.gain.at + band,
               turn * vec_load(gains->turn.at + band) + comb * vec_load(gains->comb.at + band));
        const Vec shaped = vec_max(vec_load(gains->gain.at + band) - floor, vec_all(0));
        vec_store(slope.turn.at + band, turn * shaped);
        vec_store(slope.comb.at + band, comb * shaped);
    }
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const IntVec above_floor = vec_load(gains->gain.at + band) > floor;
        vec_store(slope.gain.at + band,
                  vec_select(above_floor, vec_load(slope.gain.at + band), vec_all(0)));
    }
    bands_to_tiles(slope.gain.at, rows->gain.at);
    bands_to_tiles(slope.turn.at, rows->turn.at);
    bands_to_tiles(slope.comb.at, rows->comb.at);
}

static inline void back_through_odds(const TacetActivity* outputs, const TacetActivity* features,
                                     size_t place, size_t tile, Vec odds_slope,
                                     TacetActivity* slope) {
    add_to(&slope->at[TACET_OUT_ODDS + place][tile], odds_slope);
    add_to(&slope->at[TACET_OUT_SLOPE + place][tile],
           odds_slope * vec_load(&features->at[TACET_IN_OVER_NOISE + place][tile]));
    add_to(&slope->at[TACET_OUT_MORE + place][tile],
           where_positive(&outputs->at[TACET_OUT_MORE + place][tile], odds_slope));
    add_to(&slope->at[TACET_OUT_LESS + place][tile],
           where_positive(&outputs->at[TACET_OUT_LESS + place][tile], -odds_slope));
}

/// For a memory that moved towards a value by `gap` times its pace: passes `*slope` on to the hop
/// before, writes the gradient for the pace's sum, and returns that for the value.
static inline Vec back_through_memory(float* slope, Vec new_slope, Vec pace_sum, Vec gap,
                                      float* pace_slope) {
    const Vec total = vec_load(slope) + new_slope;
    const Vec opening = squashed(pace_sum);
    vec_store(pace_slope, total * gap * (1 - slowest_pace) * squashed_slope(opening));
    vec_store(slope, total * (1.0F - pace(opening)));
    return total * pace(opening);
}

static inline void back_through_gains(TacetBackward* self, const TacetGains* rows,
                                      const TacetActivity* outputs, TacetHopView now,
                                      TacetHopView before) {
    const TacetActivity* features = &now.layers[0].inputs;
    TacetActivity* slope = &self->output_slope;
    const Vec all_odds = row_mean(outputs->at[TACET_OUT_ALL_ODDS]);
    Vec all_slope = vec_all(0);
    for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            const size_t at = place * TACET_TILES + tile;
            const Vec gain = squashed(vec_load(&now.hop->odds[place][tile]));
            const Vec turn = vec_load(&outputs->at[TACET_OUT_TURN + place][tile]);
            const Vec turn_slope = most_turn * vec_load(rows->turn.at + at);
            vec_store(&slope->at[TACET_OUT_TURN + place][tile],
                      vec_select(vec_abs(turn) < 1, turn_slope * (1.0F - gain), vec_all(0)));
            const Vec comb = squashed(vec_load(&outputs->at[TACET_OUT_COMB + place][tile]));
            vec_store(&slope->at[TACET_OUT_COMB + place][tile],
                      most_comb * squashed_slope(comb) * vec_load(rows->comb.at + at));

            const Vec gain_slope =
                vec_load(rows->gain.at + at) - turn_slope * vec_clamp(turn, -1, 1);
            const Vec gap = band_odds(outputs, features, all_odds, place, tile) -
                            vec_load(&before.hop->odds[place][tile]);
            const Vec odds_slope = back_through_memory(
                &self->memory_slope.odds[place][tile], gain_slope * squashed_slope(gain),
                vec_load(&outputs->at[TACET_OUT_PACE + place][tile]), gap,
                &slope->at[TACET_OUT_PACE + place][tile]);
            back_through_odds(outputs, features, place, tile, odds_slope, slope);
            all_slope += odds_slope;
        }
    }
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(&slope->at[TACET_OUT_ALL_ODDS][tile],
                  vec_total(all_slope) * (1.0F / TACET_TILES));
    }
}

static inline void back_through_meters(const TacetHopTape* hop, const TacetActivity* outputs,
                                       TacetActivity* slope) {
    const float drive = sigmoid_drive * 0.69314718F;
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        const Vec power = drive * vec_load(hop->tile_power + tile);
        const Vec speech = share_of_power(vec_load(&outputs->at[TACET_OUT_SPEECH_SHARE][tile]));
        const Vec noise = share_of_power(vec_load(&outputs->at[TACET_OUT_NOISE_SHARE][tile]));
        vec_store(&slope->at[TACET_OUT_VOICE][tile],
                  vec_all(drive * hop->voice_slope / TACET_TILES));
        vec_store(&slope->at[TACET_OUT_SPEECH_SHARE][tile],
                  hop->speech_slope * (power * speech / (hop->verdict.speech_power + TACET_TINY)));
        vec_store(&slope->at[TACET_OUT_NOISE_SHARE][tile],
                  hop->noise_slope * (power * noise / (hop->verdict.noise_power + TACET_TINY)));
    }
}

/// Replaces a hidden layer's sums with their gradient.
static inline void back_through_route(const TacetActivity* slope,
                                      const TacetActivity* routed_before,
                                      float memory_slopes[TACET_MEMORIES][TACET_TILES],
                                      TacetActivity* sums) {
    for (size_t row = 0; row < TACET_MEMORIES; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            float* pace_sum = &sums->at[TACET_ROUTE_MEMORY + row][tile];
            float* value = &sums->at[TACET_ROUTE_VALUE + row][tile];
            const Vec gap =
                vec_load(value) - vec_load(&routed_before->at[TACET_ROUTE_MEMORY + row][tile]);
            const Vec remembered = back_through_memory(
                &memory_slopes[row][tile], vec_load(&slope->at[TACET_ROUTE_MEMORY + row][tile]),
                vec_load(pace_sum), gap, pace_sum);
            vec_store(value,
                      remembered + where_positive(
                                       value, vec_load(&slope->at[TACET_ROUTE_VALUE + row][tile])));
        }
    }
    for (size_t row = TACET_ROUTE_MEAN; row < TACET_ROUTE_VALUE; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            const Vec moved = row < TACET_ROUTE_FROM_BELOW   ? row_mean(slope->at[row])
                              : row < TACET_ROUTE_FROM_ABOVE ? row_above(slope->at[row], tile)
                                                             : row_below(slope->at[row], tile);
            vec_store(&sums->at[row][tile], where_positive(&sums->at[row][tile], moved));
        }
    }
    for (size_t row = TACET_ROUTE_VALUE + TACET_MEMORIES; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
            vec_store(&sums->at[row][tile],
                      where_positive(&sums->at[row][tile], vec_load(&slope->at[row][tile])));
        }
    }
}

static inline void back_through_layer(TacetBackward* self, size_t stage, size_t layer,
                                      const TacetActivity* sums_slope) {
    TacetKept all;
    memset(&all, TACET_NEURONS, sizeof all);
    self->connect->run(&self->transposed[stage][layer], &all, sums_slope, &self->input_slope);
}

static inline void back_through_stage(TacetBackward* self, size_t stage, TacetHopView now,
                                      TacetHopView before) {
    TacetLayerTape* layers = now.layers + stage * TACET_LAYERS;
    const TacetLayerTape* earlier = before.layers + stage * TACET_LAYERS;
    if (stage + 1 < self->stages) {
        // The next network read this one's log odds and its plain rectifiers.
        back_through_layer(self, stage + 1, 0, &layers[TACET_LAYERS].sums);
        for (size_t place = 0; place < TACET_TILE_BANDS; ++place) {
            for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
                back_through_odds(&layers[2].sums, &now.layers[0].inputs, place, tile,
                                  vec_load(&self->input_slope.at[TACET_CHAIN_ODDS + place][tile]),
                                  &self->output_slope);
            }
        }
        // The transposed layer's biases are free to carry the rest in.
        memcpy(self->transposed[stage][2].biases[TACET_ROUTE_VALUE],
               self->input_slope.at[TACET_ROUTE_VALUE],
               (TACET_NEURONS - TACET_ROUTE_VALUE) * sizeof self->input_slope.at[0]);
    }
    layers[2].sums = self->output_slope;
    for (size_t layer = TACET_LAYERS - 1; layer > 0; --layer) {
        back_through_layer(self, stage, layer, &layers[layer].sums);
        back_through_route(&self->input_slope, &earlier[layer].inputs,
                           self->memory_slope.hidden[stage][layer - 1], &layers[layer - 1].sums);
    }
}

static void run(TacetBackward* self, const TacetBins* removed_slope, TacetHopView now,
                TacetHopView before) {
    const TacetActivity* outputs = &now.layers[self->stages * TACET_LAYERS - 1].sums;
    TacetGains rows;
    back_through_filter(now.hop, removed_slope, self->floor, &rows);
    memset(&self->output_slope, 0, sizeof self->output_slope);
    back_through_gains(self, &rows, outputs, now, before);
    back_through_meters(now.hop, outputs, &self->output_slope);
    for (size_t stage = self->stages; stage-- > 0;) {
        back_through_stage(self, stage, now, before);
    }
}

const TacetBackwardKernel TACET_FOR_CPU(tacet_backward) = {run};
