// What is not hum is left alone, and no hum is subtracted where there is none.
#include "base/random.h"
#include "rig.h"
#include "support/signals.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

static const double silent_db = -300;
static const Tone mains = {.hz = 50, .level_db = -32, .harmonics = 39, .tilt = 1};

/// Pitches of bass notes and voices, each with the mains frequency that it is near.
static const double pitches[][2] = {{49, 50}, {49.5, 50}, {51.91, 50}, {58.27, 60}, {61.74, 60},
                                    {98, 50}, {100, 50},  {120, 60},   {120.3, 60}, {150, 50}};
enum { PITCHES = sizeof pitches / sizeof *pitches };

/// Takes over `in`, and returns the estimate's level between two samples.
static double estimate_db(Take take, float* in, bool primed, size_t from, size_t to) {
    float* estimate = estimate_hum(take, in, primed);
    const double level_db = signal_level_db(estimate + from, to - from);
    free(estimate);
    free(in);
    return level_db;
}

static void assert_no_hum(Take take, float* in) {
    assert_at_most(estimate_db(take, in, true, 0, take.count), silent_db);
}

TEST(speech_noise_and_silence_hold_no_hum) {
    const Take take = take_of(REAL_SPEECH_RATE, 11);
    assert_no_hum(take, signal_speech(take.count, take.rate_hz, 1));
    assert_no_hum(take, signal_real_speech(take.count));
    assert_no_hum(take, signal_noise(take.count, -30, 2));
    assert_no_hum(take, signal_new(take.count));
}

TEST(a_held_note_or_a_steady_voice_is_not_hum) {
    const Take take = take_of(8000, 12);
    for (size_t i = 0; i < 2 * (size_t)PITCHES; ++i) {
        float* in = tone_new(take, (Tone){pitches[i / 2][0], -20, i % 2 ? 20 : 1, 1, 0, i});
        add_noise(take, in, -60);
        assert_no_hum(take, in);
    }
}

static void assert_chord_is_no_hum(double root_hz, uint64_t seed) {
    const Take take = take_of(8000, 4);
    const uint64_t steps[] = {0, 12, 19, 27 + seed % 2, 31, 34 + seed % 3};
    float* in = signal_noise(take.count, -70, seed);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; ++i) {
        add_tone(take, in, (Tone){root_hz * exp2((double)steps[i] / 12), -30, 10, 1, 0, seed + i});
    }
    assert_no_hum(take, in);
}

TEST(held_chords_are_not_hum) {
    TacetRandom random = {7};
    for (uint64_t semitone = 0; semitone < 24; ++semitone) {
        const double low_e_hz = (double)tacet_random_between(&random, 41.0F, 41.5F);
        assert_chord_is_no_hum(low_e_hz * exp2((double)semitone / 12), semitone);
    }
    // Roots that are out of tune towards the mains.
    for (uint64_t seed = 0; seed < 24; ++seed) {
        const double distance_hz = (double)tacet_random_between(&random, 0.45F, 1);
        assert_chord_is_no_hum((seed & 4U ? 50 : 60) + (seed & 8U ? 1 : -1) * distance_hz, seed);
    }
}

/// The change in the level of `note` when `error` is added to it.
static double change_db(const float* note, const float* error, size_t count) {
    double power = 0;
    double product = 0;
    for (size_t i = 0; i < count; ++i) {
        power += (double)(note[i] * note[i]);
        product += (double)(note[i] * error[i]);
    }
    return 20 * log10(1 + product / power);
}

TEST(a_note_over_hum_keeps_its_level) {
    const Take take = take_of(8000, 7);
    const size_t second = take_index(take, 1);
    for (size_t i = 0; i < PITCHES; ++i) {
        float* note = tone_new(take, (Tone){pitches[i][0], -26, 20, 1, 0, i + 1});
        memset(note, 0, 2 * second * sizeof *note);
        Tone tone = mains;
        tone.hz = pitches[i][1];
        float* error = tone_new(take, tone);
        float* in = signal_noise(take.count, -70, 4);
        add_signal(in, note, take.count);
        add_signal(in, error, take.count);
        float* estimate = estimate_hum(take, in, i % 2);
        assert_at_least(attenuation_db(take, error, estimate, 2, 7), 10);
        for (size_t at = 0; at < take.count; ++at) {
            error[at] -= estimate[at];
        }
        for (size_t at = 2 * second; at < take.count; at += second) {
            assert_between(change_db(note + at, error + at, second), -0.5, 0.5);
        }
        free(estimate);
        free(in);
        free(error);
        free(note);
    }
}

TEST(a_steady_voice_that_begins_with_the_hum_is_kept) {
    const Take take = take_of(8000, 6);
    for (uint64_t seed = 0; seed < 4; ++seed) {
        Tone tone = mains;
        tone.hz = seed % 2 ? 50 : 60;
        float* in = tone_new(take, (Tone){2 * tone.hz, seed < 2 ? -26 : -12, 20, 1, 0, seed + 1});
        add_tone(take, in, tone);
        add_noise(take, in, -70);
        assert_no_hum(take, in);
    }
}

TEST(the_estimate_ends_with_the_hum) {
    const Take take = take_of(16000, 3);
    const size_t end = take_index(take, 2);
    for (int muted = 0; muted < 2; ++muted) {
        float* in = tone_new(take, mains);
        memset(in + end, 0, (take.count - end) * sizeof *in);
        if (!muted) {
            add_noise(take, in, -70);
        }
        const size_t from = muted ? end : take_index(take, 2.07);
        assert_at_most(estimate_db(take, in, false, from, take.count), silent_db);
    }
}

TEST(priming_subtracts_nothing_before_the_hum_begins) {
    const Take take = take_of(16000, 3);
    const size_t start = take_index(take, 1);
    float* in = tone_new(take, mains);
    memset(in, 0, start * sizeof *in);
    add_noise(take, in, -70);
    assert_at_most(estimate_db(take, in, true, 0, start), silent_db);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speech_noise_and_silence_hold_no_hum),
        cmocka_unit_test(a_held_note_or_a_steady_voice_is_not_hum),
        cmocka_unit_test(held_chords_are_not_hum),
        cmocka_unit_test(a_note_over_hum_keeps_its_level),
        cmocka_unit_test(a_steady_voice_that_begins_with_the_hum_is_kept),
        cmocka_unit_test(the_estimate_ends_with_the_hum),
        cmocka_unit_test(priming_subtracts_nothing_before_the_hum_begins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
