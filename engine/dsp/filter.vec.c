#include "dsp/filter.h"

#include "dsp/bands.vec.h"
#include "dsp/complex.vec.h"

static void design(const TacetGains* gains, TacetLimits limits, TacetFilter* filter) {
    const Vec echo_floor = vec_all(gains->has_echo ? limits.echo_floor : 1);
    UNROLLED for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec gain = vec_max(vec_load(gains->gain.at + band), vec_all(limits.floor));
        const Vec scale = limits.gate * vec_max(vec_load(gains->echo.at + band), echo_floor);
        // Only the part above the floor is reshaped, so a floor of 1 removes exactly nothing.
        const Vec shaped = scale * (gain - limits.floor);
        vec_store(filter->gain.at + band, scale * gain);
        vec_store(filter->quadrature.at + band, shaped * vec_load(gains->rotation.at + band));
        vec_store(filter->comb.at + band, shaped * vec_load(gains->comb.at + band));
    }
}

static inline void blend_bands(TacetBands* bands, const TacetBands* other, float share) {
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec own = vec_load(bands->at + band);
        vec_store(bands->at + band, own + share * (vec_load(other->at + band) - own));
    }
}

static void blend(TacetFilter* filter, const TacetFilter* other, float share) {
    if (share >= 1) {
        *filter = *other;
        return;
    }
    blend_bands(&filter->gain, &other->gain, share);
    blend_bands(&filter->quadrature, &other->quadrature, share);
    blend_bands(&filter->comb, &other->comb, share);
}

static inline void remove_voiced(const TacetFrame* frame, const TacetFilter* filter,
                                 TacetBins* removed) {
    UNROLLED for (size_t bin = 0; bin < TACET_VOICED_BINS; bin += LANES) {
        const Vec comb = voiced_bands_at(filter->comb.at, bin);
        const Complex factor = {1.0F - voiced_bands_at(filter->gain.at, bin) + comb,
                                -voiced_bands_at(filter->quadrature.at, bin)};
        const Complex part = complex_times(bins_load(&frame->now, bin), factor);
        const Complex ago = bins_load(&frame->period_ago, bin);
        bins_store(removed, bin, (Complex){part.re - comb * ago.re, part.im - comb * ago.im});
    }
}

static void remove_noise(TacetStft* stft, const TacetFrame* frame, const TacetFilter* filter,
                         TacetBins* scratch, float* overlap, float* removed) {
    remove_voiced(frame, filter, scratch);
    const size_t bins = tacet_stft_bins(stft);
    for (size_t bin = TACET_VOICED_BINS; bin < bins; bin += LANES) {
        const Vec gain = upper_bands_at(filter->gain.at, bin);
        bins_store(scratch, bin, complex_scaled(bins_load(&frame->now, bin), 1.0F - gain));
    }
    const size_t step = stft->step;
    const float* older = stft->fft.run->inverse(&stft->fft, scratch) + stft->fft.size - 2 * step;
    for (size_t i = 0; i < step; i += LANES) {
        vec_store(removed + i,
                  vec_load(overlap + i) + vec_load(older + i) * vec_load(stft->synthesis[0] + i));
        vec_store(overlap + i, vec_load(older + step + i) * vec_load(stft->synthesis[1] + i));
    }
}

static float share_left(const TacetBands* power, const TacetFilter* filter) {
    TacetBands left;
    for (size_t band = 0; band < TACET_BANDS; band += LANES) {
        const Vec gain = vec_load(filter->gain.at + band);
        vec_store(left.at + band, gain * gain * vec_load(power->at + band));
    }
    return (total_power(&left) + TACET_TINY) / (total_power(power) + TACET_TINY);
}

const TacetFilterKernels TACET_FOR_CPU(tacet_filter) = {design, blend, remove_noise, share_left};
