#include "live/downmix.h"
#include "support/signals.h"
#include "support/unit.h"

#include <glib.h>

enum { RATE = 48000, FRAMES = 2 * RATE, SETTLED = RATE / 2, MAX_BLOCK = 700, MAX_INPUTS = 4 };

/// Each input is so much of the voice, and of a noise of its own at the voice's level.
typedef struct {
    unsigned channels;
    float voice[MAX_INPUTS];
    float noise[MAX_INPUTS];
    float offset;
} Inputs;

static float* mix(const Inputs* inputs, const float* voice, guint32 block_seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree float* samples = g_new(float, MAX_INPUTS* FRAMES);
    const double peak = sqrt(3) * pow(10, signal_level_db(voice, FRAMES) / 20);
    const float* in[MAX_INPUTS];
    for (unsigned channel = 0; channel < inputs->channels; ++channel) {
        in[channel] = samples + channel * FRAMES;
        for (size_t index = 0; index < FRAMES; ++index) {
            const float noise = (float)g_rand_double_range(random, -peak, peak);
            samples[channel * FRAMES + index] = inputs->voice[channel] * voice[index] +
                                                inputs->noise[channel] * noise + inputs->offset;
        }
    }
    Downmix downmix;
    downmix_init(&downmix, inputs->channels, RATE);
    float* out = g_new(float, FRAMES);
    g_rand_set_seed(random, block_seed);
    for (size_t done = 0; done < FRAMES;) {
        const size_t wanted = (size_t)g_rand_int_range(random, 0, MAX_BLOCK);
        const size_t count = MIN(wanted, FRAMES - done);
        downmix_run(&downmix, in, done, out + done, count);
        done += count;
    }
    return out;
}

static double voice_gain_db(const Inputs* inputs) {
    g_autofree float* voice = signal_speech(FRAMES, RATE, 1);
    g_autofree float* out = mix(inputs, voice, 0);
    double product = 0;
    double square = 0;
    for (size_t index = SETTLED; index < FRAMES; ++index) {
        product += (double)(out[index] * voice[index]);
        square += (double)(voice[index] * voice[index]);
    }
    return 20 * log10(fabs(product / square));
}

TEST(a_voice_keeps_the_level_of_its_loudest_input) {
    static const Inputs cases[] = {
        {2, {1, 0}},
        {2, {0, 1}},
        {2, {0, 1}, {0.01F, 0.01F}},
        {2, {1, 0}, {0, 3}},
        {2, {1, 0}, .offset = 0.3F},
        {2, {1, 1}, {0.1F, 0.1F}},
        {2, {0.5F, 1}},
        {2, {1, -1}},
        {2, {-0.3F, 1}},
        {4, {0, 0, 1, 0}, {0.01F, 0.01F, 0.01F, 0.01F}},
        {4, {1, 1, 1, 1}},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); ++index) {
        assert_between(voice_gain_db(&cases[index]), -0.5, 0.5);
    }
}

TEST(two_copies_of_a_mono_microphone_give_it_back_exactly) {
    g_autofree float* voice = signal_speech(FRAMES, RATE, 1);
    g_autofree float* out = mix(&(Inputs){2, {1, 1}}, voice, 0);
    for (size_t index = 0; index < FRAMES; ++index) {
        assert_true(out[index] == voice[index]);
    }
}

TEST(blocks_and_wild_samples_leave_no_trace) {
    const Inputs inputs = {2, {1, 0.2F}, {0.1F, 0.5F}};
    g_autofree float* voice = signal_speech(FRAMES, RATE, 1);
    g_autofree float* first = mix(&inputs, voice, 1);
    g_autofree float* second = mix(&inputs, voice, 2);
    assert_memory_equal(first, second, FRAMES * sizeof(float));

    const float* const wild[] = {(const float[]){NAN, INFINITY}, (const float[]){0, -1e30F}};
    Downmix downmix;
    downmix_init(&downmix, 2, RATE);
    downmix_run(&downmix, wild, 0, first, 2);
    downmix_run(&downmix, (const float* const[]){voice, voice}, 0, first, FRAMES);
    assert_between(signal_level_db(first + RATE, RATE) - signal_level_db(voice + RATE, RATE), -1,
                   1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_voice_keeps_the_level_of_its_loudest_input),
        cmocka_unit_test(two_copies_of_a_mono_microphone_give_it_back_exactly),
        cmocka_unit_test(blocks_and_wild_samples_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
