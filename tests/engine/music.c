// `keep_music`, hum, and priming, which both need in a file.
#include "dsp/music.h"
#include "base/random.h"
#include "rig.h"

#include <sys/param.h>

enum { COUNT = 5 * RATE, BEAT = RATE / 4 };

/// Plucked notes of a pentatonic scale, over a bass that moves once a bar.
static float* tune(void) {
    static const int scale_steps[] = {0, 2, 4, 7, 9, 12, 14, 16};
    float* samples = signal_new(COUNT);
    TacetRandom random = {1};
    for (size_t beat = 0; beat * BEAT < COUNT; ++beat) {
        for (size_t voice = 0; voice < (beat % 4 == 0 ? 3U : 1U); ++voice) {
            const double step = scale_steps[tacet_random_below(&random, COUNT_OF(scale_steps))];
            const double hz = 294 * exp2(step / 12 - (double)voice);
            for (size_t i = 0; i < SECONDS(1.2) && beat * BEAT + i < COUNT; ++i) {
                const double seconds = (double)i / RATE;
                double sum = 0;
                for (int harmonic = 1; harmonic <= 6; ++harmonic) {
                    sum += sin(2 * M_PI * hz * harmonic * seconds) *
                           exp(-(2 + harmonic) * seconds) / harmonic;
                }
                samples[beat * BEAT + i] += (float)(0.08 * fmin(1, seconds / 0.004) * sum);
            }
        }
    }
    return samples;
}

static TacetDenoiser* primed(TacetDenoiser* denoiser, const float* in) {
    assert_int_equal(tacet_denoiser_prime(denoiser, &in, COUNT), TACET_OK);
    return denoiser;
}

TEST(every_model_keeps_music_from_a_files_first_sample_and_a_streams_first_second) {
    float* in = tune();
    for (int model = 0; model < TACET_MODEL_COUNT; ++model) {
        float* file = clean_with(primed(denoiser_with(TACET_MODEL, (float)model), in), in, COUNT);
        float* stream = clean_with(denoiser_with(TACET_MODEL, (float)model), in, COUNT);
        assert_at_least(signal_snr_db(in, file, SECONDS(4.9)), 25);
        assert_at_least(signal_snr_db(in + RATE, stream + RATE, SECONDS(3.9)), 25);
        free(file);
        free(stream);
    }
    free(in);
}

TEST(the_meter_tells_music_from_speech_which_is_cleaned_as_with_the_control_off) {
    float* inputs[] = {noisy_speech(COUNT, 10), tune()};
    for (size_t is_music = 0; is_music < 2; ++is_music) {
        TacetDenoiser* denoiser = denoiser_at(RATE, 1);
        feed(denoiser, inputs[is_music], COUNT);
        assert_float_equal(tacet_denoiser_meter(denoiser, TACET_METER_MUSIC), (float)is_music, 0);
        tacet_denoiser_free(denoiser);
        float* on = clean_with(denoiser_with(TACET_KEEP_MUSIC, 1), inputs[is_music], COUNT);
        float* off = clean_with(denoiser_with(TACET_KEEP_MUSIC, 0), inputs[is_music], COUNT);
        assert_int_equal(signal_snr_db(on, off, COUNT) < 30, is_music);
        free(on);
        free(off);
        free(inputs[is_music]);
    }
}

TEST(dereverb_and_the_gate_leave_kept_music_alone) {
    float* in = tune();
    TacetDenoiser* denoiser = denoiser_with(TACET_DEREVERB, 30);
    tacet_denoiser_set(denoiser, TACET_GATE, 30);
    float* with = clean_with(primed(denoiser, in), in, COUNT);
    float* without = clean_with(primed(denoiser_at(RATE, 1), in), in, COUNT);
    assert_at_least(signal_snr_db(without, with, COUNT), 100);
    free(with);
    free(without);
    free(in);
}

/// Cleans as `tacet file` does, in blocks, with the look-ahead leading by `lead` frames.
static float* clean_recording(const float* in, size_t count, size_t lead, size_t block) {
    TacetDenoiser* denoiser = denoiser_at(RATE, 1);
    size_t shown = tacet_denoiser_priming_frames(denoiser);
    assert_int_equal(tacet_denoiser_prime(denoiser, &in, shown), TACET_OK);
    float* out = signal_new(count);
    for (size_t done = 0; done < count; done += block) {
        const size_t end = MIN(done + block + lead, count);
        if (end > shown) {
            tacet_denoiser_look_ahead(denoiser, (const float*[]){in + shown}, end - shown);
            shown = end;
        }
        run_into(denoiser, in + done, out + done, MIN(block, count - done));
    }
    tacet_denoiser_free(denoiser);
    return out;
}

TEST(a_jingle_in_a_recording_is_kept_from_its_first_note_however_far_the_caller_leads) {
    enum { START = 11 * RATE, WHOLE = START + COUNT, LEAD = TACET_LOOK_AHEAD_SECONDS * RATE };
    float* in = noisy_speech(WHOLE, 30);
    float* jingle = tune();
    memcpy(in + START, jingle, COUNT * sizeof *in);
    float* out = clean_recording(in, WHOLE, LEAD, 997);
    for (size_t at = START; at + BEAT + LAG <= WHOLE; at += BEAT) {
        assert_at_least(signal_snr_db(in + at, out + at + LAG, BEAT), 20);
    }
    float* other = clean_recording(in, WHOLE, 2 * (size_t)LEAD, RATE);
    assert_memory_equal(out, other, WHOLE * sizeof *out);
    free(in);
    free(jingle);
    free(out);
    free(other);
}

TEST(in_a_recording_a_short_alarm_changes_nothing_and_a_long_one_reaches_back) {
    enum { FIRST_STEP = 150, STEPS = 400, HALF_SECOND = 17 };
    for (size_t length = HALF_SECOND; length < 150; length += 100) {
        TacetMusicTrack track = {0};
        for (size_t step = 0; step < STEPS; ++step) {
            const bool fires = step >= FIRST_STEP && step < FIRST_STEP + length;
            tacet_music_track_add(&track, true, fires ? 0.99F : 0.05F);
        }
        TacetMusic music = {0};
        size_t hop = 0;
        for (; tacet_music_follow_track(&music, &track); ++hop) {
            const size_t step = hop / TACET_DETECTOR_HOPS;
            if (length == HALF_SECOND || step < 50 || step > STEPS - 50) {
                assert_float_equal(music.share, 0, 0);
            } else if (step + HALF_SECOND >= FIRST_STEP && step < FIRST_STEP + length) {
                assert_float_equal(music.share, 1, 0);
            }
        }
        assert_int_equal(hop, STEPS * TACET_DETECTOR_HOPS);
    }
}

static double hum_phase(size_t i, int harmonic) {
    return 2 * M_PI * 50.07 * harmonic * (double)i / RATE + harmonic * harmonic;
}

/// The power of the hum's harmonics in `samples` less `speech`.
static double hum_db(const float* samples, const float* speech, size_t first, size_t count) {
    double power = 0;
    for (int harmonic = 1; harmonic <= 9; ++harmonic) {
        double sum = 0;
        for (size_t i = first; i < first + count; ++i) {
            sum += (double)(samples[i] - speech[i]) * sin(hum_phase(i, harmonic));
        }
        power += sum * sum;
    }
    return 10 * log10(power);
}

TEST(hum_goes_from_under_words_by_the_reduction) {
    float* speech = signal_real_speech(COUNT);
    float* in = signal_with_noise(speech, COUNT, 40, 1);
    for (size_t i = 0; i < COUNT; ++i) {
        for (int harmonic = 1; harmonic <= 9; ++harmonic) {
            in[i] += (float)(0.03 / harmonic * sin(hum_phase(i, harmonic)));
        }
    }
    for (int is_file = 0; is_file <= 1; ++is_file) {
        TacetDenoiser* denoiser =
            denoiser_with(TACET_MODEL, is_file ? TACET_MODEL_FINE : TACET_MODEL_DEEP);
        if (!is_file) {
            feed(denoiser, in, COUNT);
            // Cancelled hum is still noise in the input; this is 9 dB under the speech.
            assert_between(tacet_denoiser_meter(denoiser, TACET_METER_SNR), 7, 14);
            tacet_denoiser_reset(denoiser);
        }
        float* out = clean_with(is_file ? primed(denoiser, in) : denoiser, in, COUNT);
        const size_t first = is_file ? 0 : SECONDS(3);
        assert_between(hum_db(in, speech, first, SECONDS(1.9)) -
                           hum_db(out, speech, first, SECONDS(1.9)),
                       19, 25);
        free(out);
    }
    free(speech);
    free(in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_model_keeps_music_from_a_files_first_sample_and_a_streams_first_second),
        cmocka_unit_test(
            the_meter_tells_music_from_speech_which_is_cleaned_as_with_the_control_off),
        cmocka_unit_test(dereverb_and_the_gate_leave_kept_music_alone),
        cmocka_unit_test(
            a_jingle_in_a_recording_is_kept_from_its_first_note_however_far_the_caller_leads),
        cmocka_unit_test(in_a_recording_a_short_alarm_changes_nothing_and_a_long_one_reaches_back),
        cmocka_unit_test(hum_goes_from_under_words_by_the_reduction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
