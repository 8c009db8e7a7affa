#include "hum/tracker.h"

#include <math.h>
#include <string.h>

static const double lock_range_hz = 0.26;
static const double hold_range_hz = 0.5;

// Evidence, to which a harmonic adds up to 4 in a frame.
static const float proof = 40;
static const float line_proof = 70;
static const float most_harm = 30;

// Frames are 20 ms apart.
enum { SETTLING_FRAMES = 5, COVERED_FRAMES = 10, LINE_FRAMES = 40, MOST_FRAMES = 1000 };

void tacet_hum_tracker_init(TacetHumTracker* self, double rate_hz, TacetCpu cpu) {
    *self = (TacetHumTracker){
        .rate_hz = rate_hz,
        .sinusoids = TACET_CHOOSE(tacet_sinusoids, cpu),
        .run = TACET_CHOOSE(tacet_harmonics, cpu),
    };
}

void tacet_hum_tracker_start(TacetHumTracker* self, TacetHumCandidate candidate) {
    self->stage = TACET_HUM_TRIAL;
    self->nominal_hz = (double)candidate.nominal_hz;
    const double longest_cycle = self->rate_hz / (self->nominal_hz - hold_range_hz);
    self->frame_length =
        TACET_HUM_BLOCK * (size_t)ceil(TACET_HUM_FRAME_CYCLES * longest_cycle / TACET_HUM_BLOCK);
    self->frames = self->steady_frames = self->covered_frames = 0;
    self->slip_hz = 0;
    self->harm = 0;
    self->harmonics = (TacetHarmonics){
        .bias_rate = 0.3F,
        .count = (size_t)fmin(longest_cycle / 2 - 1.5, TACET_HUM_HARMONICS),
    };
    for (size_t k = 0; k < TACET_HUM_HARMONICS; ++k) {
        self->harmonics.variance[k] = 1e30F;
    }
    tacet_mains_phase_start(&self->mains, self->nominal_hz + (double)candidate.offset_hz,
                            (double)candidate.doubt_hz);
}

double tacet_hum_tracker_offset_hz(const TacetHumTracker* self) {
    return self->mains.speed / (2 * M_PI) - self->nominal_hz;
}

TacetOscillator tacet_hum_tracker_oscillator(const TacetHumTracker* self, double offset) {
    const double step = self->mains.speed / self->rate_hz;
    const double middle = ((double)self->frame_length - 1) / 2;
    return (TacetOscillator){self->mains.phase + step * (offset - middle), step};
}

static void count_frame(unsigned* count, bool condition) {
    *count += condition && *count < MOST_FRAMES;
}

static float power_at(const TacetPhasors* phasors, size_t index) {
    return phasors->re[index] * phasors->re[index] + phasors->im[index] * phasors->im[index];
}

static float total_power(const TacetPhasors* phasors) {
    float total = 0;
    for (size_t k = 0; k < TACET_HUM_HARMONICS; ++k) {
        total += power_at(phasors, k);
    }
    return total;
}

/// The evidence from the lower harmonics that is left when the best single note is taken out: a
/// note at some multiple of the mains frequency explains every multiple of that harmonic.
static float evidence_beyond_a_note(const TacetHarmonics* harmonics, size_t lowest_note) {
    enum { COUNT = 24 };
    float capped[COUNT + 1];
    float total = 0;
    for (size_t number = 1; number <= COUNT; ++number) {
        capped[number] = fminf(harmonics->evidence[number - 1], proof / 2);
        total += capped[number];
    }
    float best_note = 0;
    for (size_t note = lowest_note; note <= COUNT; ++note) {
        float sum = 0;
        for (size_t number = note; number <= COUNT; number += note) {
            sum += capped[number];
        }
        best_note = fmaxf(best_note, sum);
    }
    return total - best_note;
}

/// Whether some other sound is about as loud as the candidate, or has risen well above the
/// background. It is measured away from the second and third harmonics' multiples, so that a note
/// there does not cover itself.
static bool is_covered(TacetHumTracker* self, const TacetPhasors* frame) {
    float other = 0;
    for (size_t number = 5; number <= TACET_HUM_HARMONICS; ++number) {
        other += number % 2 != 0 && number % 3 != 0 ? power_at(frame, number - 1) : 0;
    }
    self->background = self->steady_frames > 1 ? fminf(self->background, other) : other;
    const float power = total_power(&self->harmonics.mean);
    return other > 0.15F * power || other > fmaxf(0.01F * power, 10 * self->background);
}

/// Then the even harmonics may be a steady voice, even if the odd ones are hum.
static bool is_mostly_even(const TacetPhasors* phasors) {
    float odd = 0;
    for (size_t number = 1; number <= TACET_HUM_HARMONICS; number += 2) {
        odd += power_at(phasors, number - 1);
    }
    return odd < 0.25F * total_power(phasors);
}

/// Chance lines among the high harmonics can hold the tracker in range while the fundamental is
/// not.
static bool is_in_lock_range(const TacetHumTracker* self) {
    const double offset_hz = tacet_hum_tracker_offset_hz(self);
    const double slip_hz = self->harmonics.evidence[0] > proof / 8 ? self->slip_hz : 0;
    return fmax(fabs(offset_hz), fabs(offset_hz + slip_hz)) <= lock_range_hz;
}

/// Odd and even harmonics together are soon enough. A lone fundamental must last. What a steady
/// voice could have made must last too, and be heard again after another sound has covered it.
static bool is_proven(TacetHumTracker* self, const TacetPhasors* frame, float frame_evidence) {
    const TacetHarmonics* harmonics = &self->harmonics;
    const float* evidence = harmonics->evidence;
    const bool in_range = is_in_lock_range(self);
    const bool may_be_a_voice = is_mostly_even(&harmonics->mean);
    if (in_range && !may_be_a_voice && evidence_beyond_a_note(harmonics, 2) > proof) {
        return true;
    }
    const bool has_fundamental = evidence[0] > line_proof;
    const bool has_line =
        has_fundamental || evidence[1] > line_proof || evidence_beyond_a_note(harmonics, 3) > proof;
    if (!in_range || !has_line) {
        self->steady_frames = self->covered_frames = 0;
        return false;
    }
    count_frame(&self->steady_frames, true);
    count_frame(&self->covered_frames, is_covered(self, frame));
    return self->steady_frames >= LINE_FRAMES && frame_evidence > 2 &&
           ((has_fundamental && !may_be_a_voice) || self->covered_frames >= COVERED_FRAMES);
}

static bool has_faded(const TacetHumTracker* self) {
    float best = 0;
    for (size_t k = 0; k < TACET_HUM_HARMONICS; ++k) {
        best = fmaxf(best, self->harmonics.evidence[k]);
    }
    return best < 1 || self->mains.variance > 1;
}

static void update_harmonics(TacetHumTracker* self, const TacetPhasors* frame, double seconds) {
    const TacetPhasors* mean = &self->harmonics.mean;
    const float re = mean->re[0];
    const float im = mean->im[0];
    self->run->update(&self->harmonics, frame, (float)self->mains.variance);
    if (self->stage == TACET_HUM_TRIAL && self->frames > 0) {
        const float rotation =
            atan2f(mean->im[0] * re - mean->re[0] * im, mean->re[0] * re + mean->im[0] * im);
        self->slip_hz += 0.1 * ((double)rotation / (2 * M_PI * seconds) - self->slip_hz);
    }
}

void tacet_hum_tracker_update(TacetHumTracker* self, const float* samples, double advance) {
    TacetMainsPhase* mains = &self->mains;
    if (self->frames > 0) {
        tacet_mains_phase_predict(mains, advance / self->rate_hz);
    }
    const TacetOscillator centre = {mains->phase, mains->speed / self->rate_hz};
    TacetPhasors frame;
    self->sinusoids->analyse(samples, self->frame_length, centre, &frame);
    if (!(total_power(&frame) < 1e24F)) {
        return; // Not audio: the estimate coasts over it.
    }
    const TacetHumFit fit = self->run->compare(&self->harmonics, &frame, (float)mains->variance);
    if (fit.phase_precision > 1e-3F) {
        tacet_mains_phase_correct(mains, (double)fit.phase_error, 1 / (double)fit.phase_precision);
        self->sinusoids->rotate(&frame, centre.phase - mains->phase);
    }
    update_harmonics(self, &frame, advance / self->rate_hz);
    count_frame(&self->frames, true);
    if (self->frames <= SETTLING_FRAMES) {
        // Over so short a time, any note near a harmonic is predicted well.
        memset(self->harmonics.evidence, 0, sizeof self->harmonics.evidence);
    }
    self->harm = fmaxf(self->harm - fit.evidence, 0);

    const bool in_range = fabs(tacet_hum_tracker_offset_hz(self)) < hold_range_hz;
    if (!in_range || self->harm > most_harm ||
        (self->stage == TACET_HUM_LOCKED && has_faded(self))) {
        self->stage = TACET_HUM_ABSENT;
    } else if (self->stage == TACET_HUM_TRIAL && is_proven(self, &frame, fit.evidence)) {
        self->stage = TACET_HUM_LOCKED;
    }
}
