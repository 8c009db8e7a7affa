/// The backward pass from the samples to the output layer's sums.
#ifndef TACET_TRAIN_OUTPUTS_VEC_H
#define TACET_TRAIN_OUTPUTS_VEC_H

#include "base/shorts.vec.h"
#include "base/tiles.vec.h"
#include "dsp/bands.vec.h"
#include "dsp/complex.vec.h"
#include "net/neurons.vec.h"
#include "train/backward.h"

static inline void add_to(float* at, Vec value) {
    vec_store(at, vec_load(at) + value);
}

static inline Vec where(IntVec holds, Vec value) {
    return (Vec)(holds & (IntVec)value);
}

static inline Vec recorded(const TacetRecord* record, size_t row, size_t tile) {
    return vec_load_shorts(record->at[row] + tile) * (1 / TACET_INPUT_SCALE);
}

static inline void backward_synthesis(TacetBackward* self, const TacetFrameTape* frame,
                                      TacetFilter* gradient) {
    TacetFft* fft = &self->stft->fft;
    const float* end = self->sample_gradient + (frame->hop + 1) * self->stft->hop;
    fft->run->forward(fft, end - fft->size, self->synthesis, TACET_BANDED_BINS, &self->bins);
    self->bins.re[0] *= 0.5F; // Synthesis counts every other bin twice.
    TACET_ALIGNED float along[TACET_BANDED_BINS];
    TACET_ALIGNED float across[TACET_VOICED_BINS];
    TACET_ALIGNED float combed[TACET_VOICED_BINS];
    for (size_t bin = 0; bin < TACET_BANDED_BINS; bin += LANES) {
        const Complex delta = bins_load(&self->bins, bin);
        const Complex product = complex_times_conjugate(
            delta, (Complex){vec_load(frame->now[0] + bin), vec_load(frame->now[1] + bin)});
        vec_store(along + bin, product.re);
        if (bin < TACET_VOICED_BINS) {
            vec_store(across + bin, product.im);
            vec_store(combed + bin, delta.re * vec_load(frame->period_ago[0] + bin) +
                                        delta.im * vec_load(frame->period_ago[1] + bin) -
                                        product.re);
        }
    }
    *gradient = (TacetFilter){0};
    sum_bands(along, gradient->gain.at);
    sum_voiced_bands(across, gradient->quadrature.at);
    sum_voiced_bands(combed, gradient->comb.at);
}

/// Writes the gradient for the gains, in rows of tiles.
static inline void backward_design(const TacetBackward* self, const TacetGains* gains,
                                   TacetFilter* filter, TacetGains* rows) {
    for (size_t band = self->stft->audible_bands; band < TACET_BANDS; ++band) {
        filter->gain.at[self->stft->audible_bands - 1] += filter->gain.at[band];
        filter->gain.at[band] = 0;
    }
    const float floor = self->limits.floor;
    const float echo_floor = gains->has_echo ? self->limits.echo_floor : 1;
    TacetGains bands;
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec gain = vec_max(vec_load(gains->gain.at + band), vec_all(floor));
        const Vec echo = vec_max(vec_load(gains->echo.at + band), vec_all(echo_floor));
        const Vec for_gain = vec_load(filter->gain.at + band);
        const Vec for_quadrature = vec_load(filter->quadrature.at + band);
        const Vec for_comb = vec_load(filter->comb.at + band);
        const Vec for_shaped = for_quadrature * vec_load(gains->rotation.at + band) +
                               for_comb * vec_load(gains->comb.at + band);
        vec_store(bands.gain.at + band, where(gain > floor, echo * (for_gain + for_shaped)));
        vec_store(bands.echo.at + band,
                  where(echo > echo_floor, for_gain * gain + for_shaped * (gain - floor)));
        vec_store(bands.rotation.at + band, for_quadrature * echo * (gain - floor));
        vec_store(bands.comb.at + band, for_comb * echo * (gain - floor));
    }
    bands_to_tiles(bands.gain.at, rows->gain.at);
    bands_to_tiles(bands.rotation.at, rows->rotation.at);
    bands_to_tiles(bands.comb.at, rows->comb.at);
    bands_to_tiles(bands.echo.at, rows->echo.at);
}

/// For a leaky integrator that moved towards its input by `gap` times its leak: passes `*carried`
/// on to the frame before, writes the gradient for the gate's sum, and returns that for the input.
static inline Vec backward_integrator(float* carried, Vec for_state, Vec gate_sum, Vec gap,
                                      float least, float* for_gate) {
    const Vec total = vec_load(carried) + for_state;
    const Vec gate = sigmoid(gate_sum);
    vec_store(for_gate, total * gap * (1 - least) * sigmoid_derivative(gate));
    vec_store(carried, total * (1.0F - leak(gate, least)));
    return total * leak(gate, least);
}

/// `more` and `less` are the sums of those outputs.
static inline void backward_logit(Vec for_logit, Vec over_noise, Vec more, Vec less, size_t place,
                                  size_t tile, TacetActivations* delta) {
    add_to(&delta->at[TACET_OUT_LOGIT + place][tile], for_logit);
    add_to(&delta->at[TACET_OUT_SNR_WEIGHT + place][tile], for_logit * over_noise);
    add_to(&delta->at[TACET_OUT_MORE + place][tile], where(more > 0, for_logit));
    add_to(&delta->at[TACET_OUT_LESS + place][tile], where(less > 0, -for_logit));
}

static inline void backward_gains(TacetBackward* self, const TacetGains* rows, size_t index,
                                  TacetActivations* delta) {
    const TacetFrameTape* frame = &self->frames[index];
    const TacetActivations* outputs = &frame->outputs;
    const bool is_cascade = self->runner.shape.topology == TACET_CASCADE;
    const Vec shared = row_mean(outputs->at[TACET_OUT_ALL_LOGITS]);
    Vec for_shared = vec_all(0);
    for (size_t at = 0; at < TACET_BANDS; at += LANES) {
        const size_t place = at / TACET_TILES;
        const size_t tile = at % TACET_TILES;
        const Vec gain = sigmoid(vec_load(&frame->logits[place][tile]));
        const Vec rotation = vec_load(&outputs->at[TACET_OUT_ROTATION + place][tile]);
        const Vec for_rotation = most_rotation * vec_load(rows->rotation.at + at);
        vec_store(&delta->at[TACET_OUT_ROTATION + place][tile],
                  where(vec_abs(rotation) < 1, for_rotation * (1.0F - gain)));
        const Vec comb = sigmoid(vec_load(&outputs->at[TACET_OUT_COMB + place][tile]));
        vec_store(&delta->at[TACET_OUT_COMB + place][tile],
                  most_comb * sigmoid_derivative(comb) * vec_load(rows->comb.at + at));
        const Vec less = vec_load(&outputs->at[TACET_OUT_LESS + place][tile]);
        vec_store(&delta->at[TACET_OUT_ECHO + place][tile],
                  sigmoid_derivative(sigmoid(less)) * vec_load(rows->echo.at + at));

        const Vec for_gain =
            vec_load(rows->gain.at + at) - for_rotation * vec_clamp(rotation, -1, 1);
        const Vec over_noise =
            recorded(&self->layers[0][0].inputs[index], TACET_IN_OVER_NOISE + place, tile);
        const Vec gap = shared + band_logit(outputs, over_noise, is_cascade, place, tile) -
                        vec_load(&frame[-1].logits[place][tile]);
        const Vec for_logit = backward_integrator(
            &self->carried.logits[place][tile], for_gain * sigmoid_derivative(gain),
            vec_load(&outputs->at[TACET_OUT_GATE + place][tile]), gap,
            least_leak(self->runner.stride), &delta->at[TACET_OUT_GATE + place][tile]);
        backward_logit(for_logit, over_noise, vec_load(&outputs->at[TACET_OUT_MORE + place][tile]),
                       is_cascade ? less : vec_all(0), place, tile, delta);
        for_shared += for_logit;
    }
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(&delta->at[TACET_OUT_ALL_LOGITS][tile],
                  vec_total(for_shared) * (1.0F / TACET_TILES));
    }
}

static inline void backward_share(const TacetFrameTape* frame, size_t row, float for_log,
                                  float power, TacetActivations* delta) {
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        const Vec part = vec_load(frame->tile_power + tile) *
                         share_of_power(vec_load(&frame->outputs.at[row][tile]));
        vec_store(&delta->at[row][tile], for_log * (part / (power + TACET_TINY)));
    }
}

static inline void backward_outputs(TacetBackward* self, size_t index, TacetActivations* delta) {
    const TacetFrameTape* frame = &self->frames[index];
    const float drive = sigmoid_drive * 0.69314718F;
    // The tape has left the cache, and is read last first, which the processor does not foresee.
    for (size_t offset = 0; offset < sizeof *frame; offset += 64) {
        __builtin_prefetch((const char*)(frame - 1) + offset, 0, 2);
    }
    memset(delta, 0, sizeof *delta);
    for (size_t tile = 0; tile < TACET_TILES; tile += LANES) {
        vec_store(&delta->at[TACET_OUT_PRESENCE][tile],
                  vec_all(drive * frame->presence_gradient / TACET_TILES));
    }
    if (!self->sample_gradient) {
        return;
    }
    TacetFilter filter;
    TacetGains rows;
    backward_synthesis(self, frame, &filter);
    backward_design(self, &frame->output.gains, &filter, &rows);
    backward_gains(self, &rows, index, delta);
    backward_share(frame, TACET_OUT_SPEECH_SHARE, drive * frame->speech_gradient,
                   frame->output.speech_power, delta);
    backward_share(frame, TACET_OUT_NOISE_SHARE, drive * frame->noise_gradient,
                   frame->output.noise_power, delta);
}

#endif
