#include "dsp/filter.h"

#include "dsp/bands.vec.h"
#include "dsp/complex.vec.h"

static inline Vec floored(Vec gain, TacetLimits limits) {
    return vec_max(gain, vec_all(limits.floor));
}

static inline void remove_voiced(const TacetFrame* frame, const TacetGains* gains,
                                 TacetLimits limits, TacetBins* removed) {
    UNROLLED for (size_t bin = 0; bin < TACET_VOICED_BINS; bin += LANES) {
        const Vec gain = floored(voiced_bands_at(gains->gain.at, bin), limits);
        // Only the part above the floor is reshaped, so a floor of 1 removes exactly nothing.
        const Vec shaped = limits.gate * (gain - limits.floor);
        const Vec comb = shaped * voiced_bands_at(gains->comb.at, bin);
        const Complex factor = {1.0F - limits.gate * gain + comb,
                                -shaped * voiced_bands_at(gains->turn.at, bin)};
        const Complex part = complex_times(bins_load(&frame->now, bin), factor);
        const Complex ago = bins_load(&frame->period_ago, bin);
        bins_store(removed, bin, (Complex){part.re - comb * ago.re, part.im - comb * ago.im});
    }
}

static void remove_noise(TacetStft* stft, const TacetFrame* frame, const TacetGains* gains,
                         TacetLimits limits, TacetBins* scratch, float* overlap, float* removed) {
    remove_voiced(frame, gains, limits, scratch);
    const size_t bins = tacet_stft_bins(stft);
    for (size_t bin = TACET_VOICED_BINS; bin < bins; bin += LANES) {
        const Vec gain = floored(upper_bands_at(gains->gain.at, bin), limits);
        bins_store(scratch, bin,
                   complex_scaled(bins_load(&frame->now, bin), 1.0F - limits.gate * gain));
    }
    const size_t hop = stft->hop;
    const float* older = stft->fft.run->inverse(&stft->fft, scratch) + stft->fft.size - 2 * hop;
    for (size_t i = 0; i < hop; i += LANES) {
        vec_store(removed + i,
                  vec_load(overlap + i) + vec_load(older + i) * vec_load(stft->synthesis[0] + i));
        vec_store(overlap + i, vec_load(older + hop + i) * vec_load(stft->synthesis[1] + i));
    }
}

static void subtract(const float* dry, const float* removed, size_t count, float* output) {
    for (size_t i = 0; i < count; i += LANES) {
        vec_store(output + i, vec_load(dry + i) - vec_load(removed + i));
    }
}

static float power_left(const TacetBands* power, const TacetGains* gains, TacetLimits limits,
                        TacetBands* left) {
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec gain = limits.gate * floored(vec_load(gains->gain.at + band), limits);
        vec_store(left->at + band, gain * gain * vec_load(power->at + band));
    }
    return (total_power(left) + TACET_TINY) / (total_power(power) + TACET_TINY);
}

static bool admit(float* samples, size_t count) {
    const float loudest = 1e10F; // Above floats that were saved at 32-bit integer scale.
    const float faintest = 1e-10F;
    vec_store(samples + count, vec_all(0));
    Vec sum = vec_all(0);
    for (size_t i = 0; i < count; i += LANES) {
        const Vec raw = vec_load(samples + i);
        const Vec sample = vec_select(vec_abs(raw) < __builtin_inff(),
                                      vec_clamp(raw, -loudest, loudest), vec_all(0));
        vec_store(samples + i, sample);
        sum += vec_abs(sample);
    }
    return vec_total(sum)[0] > faintest * (float)count;
}

const TacetFilterKernels TACET_FOR_CPU(tacet_filter) = {remove_noise, subtract, power_left, admit};
