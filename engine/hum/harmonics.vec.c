#include "hum/harmonics.h"

#include "hum/phasors.vec.h"

#include <math.h>

static const float tiny = 1e-24F;
static const float overlap = 2; // Frames share samples, so each counts as noisier by this.

// For each frame of 20 ms:
static const float forgetting = 1.002F;     // The growth of a variance.
static const float wander = 1e-5F;          // The variance added, as a share of the hum's power.
static const float least_bias_rate = 0.06F; // The share of `bias` that is renewed.

static inline Complex minus(Complex a, Complex b) {
    return (Complex){a.re - b.re, a.im - b.im};
}

static inline Complex towards(Complex from, Complex to, Vec share) {
    return (Complex){from.re + share * (to.re - from.re), from.im + share * (to.im - from.im)};
}

static inline Vec where(IntVec mask, Vec value) {
    return vec_select(mask, value, vec_all(0));
}

/// One value of a residual's power is a poor estimate, so its neighbours and its past join in.
static void estimate_noise(const TacetHarmonics* self, const TacetPhasors* frame, float* noise) {
    float power[TACET_HUM_HARMONICS + 2];
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        const Complex residual = minus(phasors_load(frame, k), phasors_load(&self->mean, k));
        vec_store(power + 1 + k, complex_power(residual));
    }
    power[0] = power[2];
    power[TACET_HUM_HARMONICS + 1] = power[TACET_HUM_HARMONICS - 1];
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        const Vec below = vec_load(power + k);
        const Vec above = vec_load(power + k + 2);
        const Vec now = vec_load(power + k + 1) + 0.3F * vec_sqrt(below) * vec_sqrt(above);
        vec_store(noise + k, 0.7F * now + 0.3F * vec_load(self->noise + k) + tiny);
    }
}

static TacetHumFit compare(TacetHarmonics* self, const TacetPhasors* frame, float phase_variance) {
    float noise[TACET_HUM_HARMONICS];
    estimate_noise(self, frame, noise);
    Vec pull = {0};
    Vec precision = {0};
    Vec total = {0};
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        const Vec number = harmonic_numbers(k);
        const Complex heard = phasors_load(frame, k);
        const Complex hum = phasors_load(&self->cancelled, k);
        // A harmonic tells nothing of the phase once its own may be a radian out.
        const Vec blur = number * number * phase_variance;
        const Vec doubt =
            vec_load(noise + k) + vec_load(self->variance + k) + blur * blur * complex_power(hum);
        pull += number * complex_times_conjugate(heard, hum).im / doubt;
        precision += number * number * complex_power(hum) / doubt;

        const Vec floor = 0.2F * vec_load(self->noise + k) + tiny;
        const Vec removed = vec_log2(complex_power(heard) + floor) -
                            vec_log2(complex_power(minus(heard, hum)) + floor);
        const Vec evidence = vec_clamp(removed, -4, 4);
        // A note just off a harmonic can be followed too, but always from behind. A clear
        // fundamental is excused, since the tracker checks its frequency by itself.
        const IntVec lags =
            (complex_power(phasors_load(&self->bias, k)) > 0.25F) & ((number > 1) | (removed < 4));
        vec_store(self->evidence + k,
                  0.99F * vec_load(self->evidence + k) + vec_min(evidence, where(~lags, evidence)));
        total += evidence;
    }
    const float weight = vec_total(precision)[0];
    return (TacetHumFit){weight > 0 ? vec_total(pull)[0] / weight : 0, weight, vec_total(total)[0]};
}

/// Follows each residual's direction. Returns whether the hum has grown: a steady residual rivals
/// it at harmonics that no voice at two or three times the mains frequency has.
static bool follow_bias(TacetHarmonics* self, const TacetPhasors* frame) {
    const float rate = self->bias_rate;
    self->bias_rate = fmaxf(rate / (1 + rate), least_bias_rate);
    Vec excess = {0};
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        const Complex mean = phasors_load(&self->mean, k);
        const Complex residual = minus(phasors_load(frame, k), mean);
        const Vec error = complex_power(residual);
        const Complex unit = complex_scaled(residual, 1.0F / vec_sqrt(error + tiny));
        const Complex bias = towards(phasors_load(&self->bias, k), unit, vec_all(rate));
        phasors_store(&self->bias, k, bias);
        const IntVec number = (IntVec){VEC_NEXT} + (int32_t)k;
        const Vec steady_error = where(complex_power(bias) > 0.7F, error);
        excess += vec_select((number % 2 != 0) & (number % 3 != 0),
                             steady_error - 0.5F * complex_power(mean), -0.01F * error);
    }
    return vec_total(excess)[0] > 0;
}

/// A line far above its neighbours is more likely a held note than hum, unless it is one of the
/// first six, on which no tempered note lies.
static void choose_cancelled(TacetHarmonics* self, float phase_variance) {
    float powers[TACET_HUM_HARMONICS + 4] = {0};
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        vec_store(powers + 2 + k, complex_power(phasors_load(&self->mean, k)) + tiny);
    }
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        const Vec number = harmonic_numbers(k);
        const Vec power = vec_load(powers + k + 2);
        const Vec neighbours = vec_load(powers + k) + vec_load(powers + k + 1) +
                               vec_load(powers + k + 3) + vec_load(powers + k + 4);
        const Vec likely =
            vec_select(number > 6, vec_min(4.0F * neighbours / power, vec_all(1)), vec_all(1));
        const Vec doubt = vec_min(1.6F * vec_load(self->variance + k) / power, vec_all(1));
        const Vec in_phase = vec_max(1.0F - 0.5F * number * number * phase_variance, vec_all(0));
        const Vec share =
            where(number <= (float)self->count, likely * (1.0F - doubt * doubt) * in_phase);
        phasors_store(&self->cancelled, k, complex_scaled(phasors_load(&self->mean, k), share));
    }
}

static void update(TacetHarmonics* self, const TacetPhasors* frame, float phase_variance) {
    float noise[TACET_HUM_HARMONICS];
    estimate_noise(self, frame, noise);
    const bool has_changed = follow_bias(self, frame);
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        const Vec number = harmonic_numbers(k);
        const Complex heard = phasors_load(frame, k);
        Complex mean = phasors_load(&self->mean, k);
        const Vec power = complex_power(mean);
        const Vec error = complex_power(minus(heard, mean));
        const Vec blur = number * number * phase_variance;

        // A steady residual reopens the estimate, unless it is so large that it may be a voice.
        const Vec bias = vec_max(complex_power(phasors_load(&self->bias, k)) - 0.3F, vec_all(0));
        const Vec change = has_changed ? error : where(error < power, error);
        const Vec prior =
            forgetting * vec_load(self->variance + k) + wander * power + 0.05F * bias * change;
        const Vec spread = overlap * vec_load(noise + k) + blur * power;
        const Vec gain = prior / (prior + spread);
        const Vec variance = gain * spread + tiny;
        mean = towards(mean, heard, gain);
        phasors_store(&self->mean, k, mean);
        vec_store(self->variance + k, variance);
        vec_store(self->noise + k, vec_load(noise + k));
    }
    choose_cancelled(self, phase_variance);
}

const TacetHarmonicKernels TACET_FOR_CPU(tacet_harmonics) = {compare, update};
