#include "bins.h"
#include "harness.h"

#include "dsp/link.h"

#include <string.h>

static TacetStft stft;
static TacetFrame frame;
static TacetBins scratch;

static void check_design(Check* check, bool has_echo) {
    const TacetFilterKernels* kernels = TACET_CHOOSE(tacet_filter, check->cpu);
    const TacetLimits limits = {0.2F, 0.4F, 0.7F};
    TacetGains gains = {.has_echo = has_echo};
    draw(check, &gains, offsetof(TacetGains, has_echo), 0, 1);
    TacetFilter designed;
    TacetFilter twin;
    kernels->design(&gains, limits, &designed);
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        const float gain = fmaxf(gains.gain.at[band], limits.floor);
        const float scale =
            limits.gate * (has_echo ? fmaxf(gains.echo.at[band], limits.echo_floor) : 1);
        twin.gain.at[band] = scale * gain;
        twin.quadrature.at[band] = scale * (gain - limits.floor) * gains.rotation.at[band];
        twin.comb.at[band] = scale * (gain - limits.floor) * gains.comb.at[band];
    }
    EXPECT_CLOSE(check, designed, twin, 1e-6F);
    if (has_echo) {
        TIMED(check, "design") {
            kernels->design(&gains, limits, &designed);
        }
    }
}

static void move_bands(TacetBands* bands, const TacetBands* target, float share) {
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        bands->at[band] += share * (target->at[band] - bands->at[band]);
    }
}

static void twin_blend(TacetFilter* filter, const TacetFilter* other, float share) {
    move_bands(&filter->gain, &other->gain, share);
    move_bands(&filter->quadrature, &other->quadrature, share);
    move_bands(&filter->comb, &other->comb, share);
}

/// The inverse transform has its own twin.
static void twin_remove(const TacetFilter* filter, float* overlap, float* removed) {
    for (size_t bin = 0; bin < tacet_stft_bins(&stft); ++bin) {
        const size_t band = band_of(bin);
        const float complex now = bin_at(&frame.now, bin);
        float complex kept = filter->gain.at[band] * now;
        if (bin < TACET_VOICED_BINS) {
            kept += I * filter->quadrature.at[band] * now +
                    filter->comb.at[band] * (bin_at(&frame.period_ago, bin) - now);
        }
        scratch.re[bin] = crealf(now - kept);
        scratch.im[bin] = cimagf(now - kept);
    }
    const float* samples = stft.fft.run->inverse(&stft.fft, &scratch);
    for (size_t i = 0; i < stft.step; ++i) {
        removed[i] = overlap[i] + stft.synthesis[0][i] * samples[stft.fft.size - 2 * stft.step + i];
        overlap[i] = stft.synthesis[1][i] * samples[stft.fft.size - stft.step + i];
    }
}

static void check_remove(Check* check, TacetTransform transform, double rate_hz,
                         const TacetFilter* filter) {
    static float samples[TACET_MAX_FFT + 1];
    static float overlaps[2][TACET_STEP_ROOM];
    static float removed[2][TACET_STEP_ROOM];
    const TacetFilterKernels* kernels = TACET_CHOOSE(tacet_filter, check->cpu);
    memset(&stft, 0, sizeof stft);
    memset(&frame, 0, sizeof frame);
    expect(check, "a transform is planned", tacet_stft_init(&stft, transform, rate_hz, check->cpu));
    draw(check, samples, sizeof samples, -1, 1);
    tacet_stft_analyse(&stft, samples + TACET_MAX_FFT, tacet_stft_bins(&stft), &frame.now);
    tacet_stft_analyse(&stft, samples + TACET_MAX_FFT + 1, TACET_VOICED_BINS, &frame.period_ago);
    draw(check, overlaps[0], sizeof overlaps[0], -1, 1);
    memcpy(overlaps[1], overlaps[0], sizeof overlaps[0]);
    kernels->remove(&stft, &frame, filter, &scratch, overlaps[0], removed[0]);
    twin_remove(filter, overlaps[1], removed[1]);
    expect_close(check, "removed", removed[0], removed[1], stft.step, (Tolerance){1e-5F});
    expect_close(check, "overlap", overlaps[0], overlaps[1], stft.step, (Tolerance){1e-5F});
    if (rate_hz == 48000) {
        TIMED(check, transform == TACET_SHORT_TRANSFORM ? "remove, short" : "remove, long") {
            kernels->remove(&stft, &frame, filter, &scratch, overlaps[0], removed[0]);
        }
    }
    tacet_fft_destroy(&stft.fft);
}

void check_filter(Check* check) {
    const TacetFilterKernels* kernels = TACET_CHOOSE(tacet_filter, check->cpu);
    check_design(check, false);
    check_design(check, true);

    TacetFilter filters[2];
    draw(check, filters, sizeof filters, 0, 1);
    TacetFilter twin = filters[0];
    kernels->blend(&filters[0], &filters[1], 0.3F);
    twin_blend(&twin, &filters[1], 0.3F);
    EXPECT_CLOSE(check, filters[0], twin, 1e-6F);
    TIMED(check, "blend") {
        kernels->blend(&twin, &filters[1], 0.3F);
    }

    TacetBands power;
    TacetBands left;
    draw(check, &power, sizeof power, 0, 1);
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        left.at[band] = power.at[band] * powf(filters->gain.at[band], 2);
    }
    const float shares[] = {kernels->share_left(&power, filters),
                            power_above_dc(&left) / power_above_dc(&power)};
    EXPECT_CLOSE(check, shares[0], shares[1], 1e-6F);
    TIMED(check, "share_left") {
        kernels->share_left(&power, filters);
    }

    static const double rates[] = {8000, 22050, 44100, 48000, 192000};
    for (size_t r = 0; r < TACET_TRANSFORMS * sizeof rates / sizeof *rates; ++r) {
        check_remove(check, r % TACET_TRANSFORMS, rates[r / TACET_TRANSFORMS], filters);
    }
}

static void twin_link(TacetLink* self, const TacetBins* const* spectra, unsigned hops, float most,
                      TacetFilter* filters) {
    const float rate = (float)hops / TACET_HOPS_A_SECOND;
    float shared = 0;
    float power = 0;
    for (size_t bin = 0; bin < TACET_FIRST_PAIR; ++bin) {
        const float complex left = filters[0].gain.at[bin] * bin_at(spectra[0], bin);
        const float complex right = filters[1].gain.at[bin] * bin_at(spectra[1], bin);
        shared += hypotf(self->cross_re[bin], self->cross_im[bin]);
        self->cross_re[bin] += rate * (crealf(left * conjf(right)) - self->cross_re[bin]);
        self->cross_im[bin] += rate * (cimagf(left * conjf(right)) - self->cross_im[bin]);
        power += (power_of(left) + power_of(right)) / 2;
    }
    const float coherence = self->power > 0 ? shared / self->power : 1;
    self->power += rate * (power - self->power);
    self->strength = clamped((coherence - 0.35F) / (0.52F - 0.35F), 0, 1);
    TacetFilter common;
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        common.gain.at[band] = fmaxf(filters[0].gain.at[band], filters[1].gain.at[band]);
        common.comb.at[band] = fminf(filters[0].comb.at[band], filters[1].comb.at[band]);
        common.quadrature.at[band] =
            (filters[0].quadrature.at[band] + filters[1].quadrature.at[band]) / 2;
    }
    twin_blend(&filters[0], &common, most * self->strength);
    twin_blend(&filters[1], &common, most * self->strength);
}

void check_link(Check* check) {
    const TacetLinkKernel* kernel = TACET_CHOOSE(tacet_link, check->cpu);
    const TacetBins* spectra[] = {&frame.now, &frame.period_ago};
    TacetFilter linked[2];
    TacetFilter* const both[] = {&linked[0], &linked[1]};
    TacetLink link = {0};
    TacetLink twin = {0};
    // Unrelated channels take the strength from 1 down to 0.
    for (unsigned frames = 0; frames < 30; ++frames) {
        TacetFilter twins[2];
        draw(check, &frame, sizeof frame, -1, 1);
        draw(check, linked, sizeof linked, 0.5F, 1);
        memcpy(twins, linked, sizeof twins);
        kernel->apply(&link, spectra, 1 + frames % 3, 0.8F, both);
        twin_link(&twin, spectra, 1 + frames % 3, 0.8F, twins);
        EXPECT_CLOSE(check, link.strength, twin.strength, 1e-5F);
        EXPECT_CLOSE(check, linked, twins, 1e-5F);
    }
    expect(check, "unrelated channels part", link.strength == 0);
    spectra[1] = spectra[0];
    TIMED(check, "apply") {
        kernel->apply(&link, spectra, 1, 1, both);
    }
}
