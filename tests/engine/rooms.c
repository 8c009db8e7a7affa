// `dereverb`, in a made-up room.
#include "base/random.h"
#include "rig.h"

enum { COUNT = 4 * RATE, REFLECTIONS = 600, EARLY = RATE / 20 };

typedef struct {
    float* whole;
    float* early; ///< The first 50 ms of the response.
} Room;

/// Sparse reflections that fall by 60 dB in 0.8 s.
static Room speech_in_a_room(void) {
    float* speech = signal_real_speech(COUNT);
    const Room room = {signal_real_speech(COUNT), signal_real_speech(COUNT)};
    TacetRandom random = {1};
    for (size_t reflection = 0; reflection < REFLECTIONS; ++reflection) {
        const size_t delay = SECONDS(0.005) + tacet_random_below(&random, SECONDS(0.6));
        const float gain =
            0.15F * tacet_random_normal(&random) * powf(10, -3 * (float)delay / (0.8F * RATE));
        for (size_t i = delay; i < COUNT; ++i) {
            room.whole[i] += gain * speech[i - delay];
            room.early[i] += delay < EARLY ? gain * speech[i - delay] : 0;
        }
    }
    free(speech);
    return room;
}

static float* clean_at(TacetModelKind model, float reduction, float dereverb, const float* in) {
    TacetDenoiser* denoiser = denoiser_with(TACET_MODEL, (float)model);
    tacet_denoiser_set(denoiser, TACET_REDUCTION, reduction);
    tacet_denoiser_set(denoiser, TACET_DEREVERB, dereverb);
    return clean_with(denoiser, in, COUNT);
}

TEST(late_echo_goes_only_when_asked_and_even_with_no_reduction) {
    const Room room = speech_in_a_room();
    const double before_db = signal_snr_db(room.early, room.whole, COUNT);
    for (TacetModelKind model = TACET_MODEL_DEEP; model < TACET_MODEL_COUNT; model += 2) {
        float* dried = clean_at(model, 0, 30, room.whole);
        float* kept = clean_at(model, 22, 0, room.whole);
        assert_at_least(signal_snr_db(room.early, dried, COUNT), before_db + 1);
        assert_at_least(signal_snr_db(room.whole, kept, COUNT), 18);
        free(dried);
        free(kept);
    }
    free(room.whole);
    free(room.early);
}

TEST(alone_it_leaves_noise_and_dry_speech) {
    float* inputs[] = {signal_noise(COUNT, -40, 1), signal_real_speech(COUNT)};
    for (size_t i = 0; i < COUNT_OF(inputs); ++i) {
        float* out = clean_at(TACET_MODEL_DEEP, 0, 30, inputs[i]);
        assert_between(drop_db(inputs[i], out, SECONDS(1), SECONDS(2.9)), 0, 1);
        free(out);
        free(inputs[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_echo_goes_only_when_asked_and_even_with_no_reduction),
        cmocka_unit_test(alone_it_leaves_noise_and_dry_speech),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
