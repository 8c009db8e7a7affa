// Each hop's twin starts from the kernel's own state, so that rounding does not add up.
#include "bins.h"
#include "harness.h"

#include "support/signals.h"

#include <stdlib.h>
#include <string.h>

enum { RATE = 48000, HOPS = 300, WARM_UP_HOPS = 12, LEAD_IN = 4096 };

static TacetStft stft;
static TacetPitchTable table;
static TacetFrame frame;

static TacetBands twin_density(const TacetBins* bins) {
    TacetBands density = {0};
    for (size_t bin = 0; bin < TACET_BANDED_BINS; ++bin) {
        const size_t band = band_of(bin);
        density.at[band] += power_of(bin_at(bins, bin)) / (float)tacet_band_width(band);
    }
    return density;
}

static void twin_follow(TacetFloor* self, size_t band, float power) {
    const size_t width = tacet_band_width(band);
    const float bias = width == 1 ? 3.0F : width == 2 ? 2.6F : width == 8 ? 1.6F : 1.35F;
    const float smooth = self->smooth.at[band] += 0.15F * (power - self->smooth.at[band]);
    self->least_now.at[band] = fminf(self->least_now.at[band], smooth);
    const float lowest = bias * fminf(self->least_now.at[band], self->least_before.at[band]);
    const float noise = self->noise.at[band];
    const float rate = 0.02F / (1 + powf(smooth / (2.5F * noise), 4));
    self->noise.at[band] = clamped(noise + rate * (power - noise), lowest, 2.5F * lowest);
}

static void twin_begin_span(TacetFloor* self) {
    self->least_before = self->least_of_span[self->clock / TACET_SPAN_HOPS] = self->least_now;
    self->least_now = self->smooth;
    self->peak_before = self->peak_of_span[self->clock / TACET_SPAN_HOPS] = self->peak_now;
    self->peak_now = 0;
    for (size_t span = 0; span < TACET_FLOOR_SPANS; ++span) {
        self->peak_before = fmaxf(self->peak_before, self->peak_of_span[span]);
        for (size_t band = 0; band < TACET_BANDS; ++band) {
            self->least_before.at[band] =
                fminf(self->least_before.at[band], self->least_of_span[span].at[band]);
        }
    }
}

static void twin_floor(TacetFloor* self, const TacetBands* power) {
    const bool is_warm = self->age == WARM_UP_HOPS;
    self->age += !is_warm;
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        if (is_warm) {
            twin_follow(self, band, power->at[band]);
        } else {
            self->smooth.at[band] +=
                2 * (power->at[band] - self->smooth.at[band]) / (float)(self->age + 1);
        }
    }
    for (size_t span = 0; !is_warm && span < TACET_FLOOR_SPANS; ++span) {
        self->noise = self->least_now = self->least_before = self->least_of_span[span] =
            self->smooth;
    }
    self->clock = (self->clock + is_warm) % (TACET_FLOOR_SPANS * TACET_SPAN_HOPS);
    if (is_warm && self->clock % TACET_SPAN_HOPS == 0) {
        twin_begin_span(self);
    }
    self->total = power_above_dc(&self->smooth);
    self->peak_now = fmaxf(self->peak_now, self->total);
    self->loudness = fmaxf(fmaxf(self->peak_now, self->peak_before), 0.9F * self->loudness);
}

static size_t slot_of(const TacetPitch* pitch, size_t age) {
    return (pitch->newest + TACET_PAST_FRAMES - age) % TACET_PAST_FRAMES;
}

static float complex cross(const TacetPitch* pitch, size_t age, size_t older_age, size_t bin) {
    const TacetEvenBins* newer = &pitch->frames[slot_of(pitch, age)];
    const TacetEvenBins* older = &pitch->frames[slot_of(pitch, older_age)];
    return (newer->re[bin] + I * newer->im[bin]) * (older->re[bin] - I * older->im[bin]);
}

static void twin_even_out(TacetFeatures* self) {
    TacetPitch* pitch = &self->pitch;
    pitch->newest = (pitch->newest + 1) % TACET_PAST_FRAMES;
    pitch->energy[pitch->newest] = 0;
    for (size_t bin = 0; bin < TACET_PAST_BINS; ++bin) {
        const float level = fminf(self->power.at[bin] / self->floor.loudness, 100);
        const float noise = self->floor.noise.at[bin] / self->floor.loudness;
        const float power = powf(level, 1.5F) / (level + 4 * noise + 1e-9F);
        const float gain = sqrtf(power / self->power.at[bin]);
        pitch->frames[pitch->newest].re[bin] = gain * frame.now.re[bin];
        pitch->frames[pitch->newest].im[bin] = gain * frame.now.im[bin];
        pitch->energy[pitch->newest] += bin < TACET_PITCH_BINS ? power : 0;
    }
}

static void twin_pitch(TacetPitch* self) {
    size_t best = 0;
    for (size_t lag = 0; lag < TACET_PITCH_LAGS; ++lag) {
        const size_t age = 1 + lag / (2 * TACET_PITCH_SHIFTS);
        const float hops = 0.5F + ((float)lag + 0.5F) / (2 * TACET_PITCH_SHIFTS) - (float)age;
        const float phase = 2 * (float)M_PI * hops * (float)stft.hop / (float)stft.fft.size;
        const float complex rotation = cexpf(I * phase);
        float complex phasor = rotation;
        float sum = 0;
        for (size_t bin = 2; bin < TACET_PITCH_BINS; ++bin) {
            phasor *= rotation;
            sum += crealf(cross(self, 0, age, bin) * phasor);
        }
        const float energy = sqrtf(self->energy[self->newest] * self->energy[slot_of(self, age)]);
        self->match[lag] = 0.4F * self->match[lag] + 0.6F * sum / (energy + 1e-9F);
        const float score = self->match[lag] * table.preference[lag];
        best = score > fmaxf(self->match[best] * table.preference[best], 0x1p-10F) ? lag : best;
    }
    const float* peak = self->match + best;
    float lag = (float)best;
    if (best > 0 && best + 1 < TACET_PITCH_LAGS) {
        const float rise = peak[1] - peak[-1];
        lag += 0.5F * rise / (1e-6F + fmaxf(2 * peak[0] - peak[-1] - peak[1], fabsf(rise)));
    }
    self->strength = peak[0] * table.preference[best];
    self->period_hops = 0.5F + (lag + 0.5F) / (2 * TACET_PITCH_SHIFTS);
}

static void check_track(const Check* check, TacetFeatures* features) {
    TacetFeatures twin = *features;
    TACET_CHOOSE(tacet_features, check->cpu)->track(features, &table, &frame.now);
    twin.power = twin_density(&frame.now);
    twin_floor(&twin.floor, &twin.power);
    twin_even_out(&twin);
    twin_pitch(&twin.pitch);
    EXPECT_CLOSE(check, features->power, twin.power, .relative = 1e-5F);
    expect_close(check, "floor", &features->floor, &twin.floor,
                 offsetof(TacetFloor, age) / sizeof(float), (Tolerance){.relative = 1e-4F});
    EXPECT_CLOSE(check, features->pitch.frames, twin.pitch.frames, .relative = 1e-4F);
    EXPECT_CLOSE(check, features->pitch.match, twin.pitch.match, 1e-4F);
    EXPECT_CLOSE(check, features->pitch.strength, twin.pitch.strength, 1e-4F);
    EXPECT_CLOSE(check, features->pitch.period_hops, twin.pitch.period_hops, 1e-4F);
}

static float twin_log(const TacetFeatures* self, float power) {
    return log2f(power + 1e-9F * self->floor.loudness) / 4;
}

static float twin_periodic(const TacetFeatures* self, size_t band) {
    float shared = 0;
    float either = 0;
    for (size_t i = 0; i < tacet_band_width(band); ++i) {
        const float complex now = bin_at(&frame.now, tacet_band_first_bin(band) + i);
        const float complex ago = bin_at(&frame.period_ago, tacet_band_first_bin(band) + i);
        shared += 2 * crealf(now * conjf(ago));
        either += power_of(now) + power_of(ago) + 1e-9F * self->floor.loudness;
    }
    return band < TACET_VOICED_BANDS ? shared / either : 0;
}

static float twin_recent(size_t band) {
    float sum = 0;
    for (size_t i = 0; i < tacet_band_width(band); ++i) {
        const size_t bin = tacet_band_first_bin(band) + i;
        const float complex below = bin > 0 ? bin_at(&frame.now, bin - 1) : 0;
        sum += power_of(bin_at(&frame.now, bin) + I * (below - bin_at(&frame.now, bin + 1)) / 2);
    }
    return 0.4F * sum / (float)tacet_band_width(band);
}

static void twin_band(TacetFeatures* self, const TacetBands* profile, size_t band,
                      TacetNetworkInput* input) {
    const size_t tile = band / TACET_TILE_BANDS;
    const size_t place = band % TACET_TILE_BANDS;
    float(*rows)[TACET_TILES] = input->features.at;
    float noise = twin_log(self, self->floor.noise.at[band]);
    if (profile && profile->at[band] > 0) {
        const float over = clamped(noise - twin_log(self, profile->at[band]), -0.4F, 4);
        noise -= over;
        rows[TACET_IN_HAS_PROFILE][tile] += 1.0F / TACET_TILE_BANDS;
        rows[TACET_IN_OVER_PROFILE][tile] += over / TACET_TILE_BANDS;
    }
    const float power = twin_log(self, self->power.at[band]);
    rows[TACET_IN_OVER_NOISE + place][tile] = power - noise;
    rows[TACET_IN_LEVEL + place][tile] =
        0.6F * (power - twin_log(self, self->floor.loudness / 8192));
    rows[TACET_IN_PERIODIC + place][tile] = twin_periodic(self, band);
    rows[TACET_IN_RECENT + place][tile] = 3 * (twin_log(self, twin_recent(band)) - power);
    rows[TACET_IN_SMOOTH + place][tile] = twin_log(self, self->floor.smooth.at[band]) - noise;
    if (band < TACET_PAST_BINS) {
        const float complex change =
            cross(&self->pitch, 0, 2, band) * conjf(cross(&self->pitch, 2, 4, band));
        rows[TACET_IN_STEADY + place][tile] = crealf(change) / sqrtf(power_of(change) + 1e-20F);
    }
    if (place % 2 == 1) {
        const float smooth =
            (rows[TACET_IN_SMOOTH + place - 1][tile] + rows[TACET_IN_SMOOTH + place][tile]) / 2;
        float* slow = &self->slow[place / 2][tile];
        rows[TACET_IN_SLOW + place / 2][tile] = *slow +=
            0.017F * (float)stft.stride * (smooth - *slow);
    }
    if (tile + 1 < TACET_TILES) {
        rows[TACET_IN_TILE_BELOW][tile + 1] += (power - noise) / TACET_TILE_BANDS;
    }
    if (tile > 0) {
        rows[TACET_IN_TILE_ABOVE][tile - 1] += (power - noise) / TACET_TILE_BANDS;
    }
    input->tile_power[tile] += (float)tacet_band_width(band) * self->power.at[band];
}

static void check_write(const Check* check, TacetFeatures* features,
                        const TacetFeatureInput* audio) {
    static TacetBins period_ago;
    TacetFeatures self = *features;
    TacetNetworkInput input = {0};
    TacetNetworkInput twin = {0};
    TACET_CHOOSE(tacet_features, check->cpu)->write(features, &stft, audio, &input);
    tacet_stft_analyse(&stft, audio->end - lrintf(self.pitch.period_hops * (float)stft.hop),
                       TACET_VOICED_BINS, &period_ago);
    expect_close(check, "period_ago", frame.period_ago.re, period_ago.re, TACET_VOICED_BINS,
                 (Tolerance){0});
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        twin_band(&self, audio->profile, band, &twin);
    }
    const float power = twin_log(&self, power_above_dc(&self.power));
    for (size_t tile = 0; tile < TACET_TILES; ++tile) {
        float(*rows)[TACET_TILES] = twin.features.at;
        rows[TACET_IN_PITCH_STRENGTH][tile] = 4 * self.pitch.strength - 2;
        rows[TACET_IN_PITCH_PERIOD][tile] = log2f(0.7F * self.pitch.period_hops);
        rows[TACET_IN_ALL_OVER_NOISE][tile] =
            power - twin_log(&self, power_above_dc(&self.floor.noise));
        rows[TACET_IN_ALL_LEVEL][tile] = power - twin_log(&self, self.floor.loudness) + 1;
    }
    EXPECT_CLOSE(check, input.features, twin.features, 2e-4F);
    EXPECT_CLOSE(check, input.tile_power, twin.tile_power, .relative = 1e-5F);
}

static void check_transform(Check* check, TacetTransform transform, const float* noisy) {
    const TacetFeatureKernels* kernels = TACET_CHOOSE(tacet_features, check->cpu);
    memset(&frame, 0, sizeof frame);
    expect(check, "a transform is planned", tacet_stft_init(&stft, transform, RATE, check->cpu));
    tacet_pitch_table_init(&table, &stft);
    TacetFeatures features = {0};
    TacetBands profile;
    draw(check, &profile, sizeof profile, -2e-9F, 2e-8F);
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        profile.at[band] = fmaxf(profile.at[band], 0);
    }
    TacetFeatureInput audio = {noisy + LEAD_IN, &frame, .stride = stft.stride};
    for (size_t hop = 0; hop < HOPS; ++hop) {
        audio.end += stft.hop;
        audio.profile = hop % 2 == 0 ? &profile : NULL;
        tacet_stft_analyse(&stft, audio.end, tacet_stft_bins(&stft), &frame.now);
        check_track(check, &features);
        check_write(check, &features, &audio);
    }
    TacetBands sum = profile;
    kernels->add_power(&frame.now, 3, &sum);
    for (size_t band = 0; band < TACET_BANDS; ++band) {
        profile.at[band] += 3 * features.power.at[band];
    }
    EXPECT_CLOSE(check, sum, profile, .relative = 1e-5F);
    if (transform == TACET_SHORT_TRANSFORM) {
        TacetNetworkInput input;
        TIMED(check, "track") {
            kernels->track(&features, &table, &frame.now);
        }
        TIMED(check, "write") {
            kernels->write(&features, &stft, &audio, &input);
        }
        TIMED(check, "add_power") {
            kernels->add_power(&frame.now, 1, &sum);
        }
    }
    tacet_fft_destroy(&stft.fft);
}

void check_features(Check* check) {
    enum { COUNT = LEAD_IN + HOPS * RATE / TACET_HOPS_A_SECOND };
    float* speech = signal_speech(COUNT, RATE, 1);
    float* noisy = signal_with_noise(speech, COUNT, 10, 1);
    for (TacetTransform transform = 0; transform < TACET_TRANSFORMS; ++transform) {
        check_transform(check, transform, noisy);
    }
    free(speech);
    free(noisy);
}
