#include "take.h"

#include "support/signals.h"
#include "support/unit.h"

#include <stdlib.h>

Take take_noise(double rate_hz, double seconds) {
    Take self = {.rate_hz = rate_hz, .frames = (size_t)(rate_hz * seconds)};
    for (unsigned channel = 0; channel < 2; ++channel) {
        self.in[channel] = signal_noise(self.frames, -40.0 - 12 * channel, 10 + channel);
        self.out[channel] = signal_new(self.frames);
        self.expected[channel] = signal_new(self.frames);
    }
    return self;
}

Take take_speech(double rate_hz, double seconds) {
    Take self = take_noise(rate_hz, seconds);
    for (unsigned channel = 0; channel < 2; ++channel) {
        float* speech = signal_speech(self.frames, rate_hz, 20 + channel);
        for (size_t frame = 0; frame < self.frames; ++frame) {
            self.in[channel][frame] += speech[frame];
        }
        free(speech);
    }
    return self;
}

void take_free(Take* self) {
    for (unsigned channel = 0; channel < 2; ++channel) {
        free(self->in[channel]);
        free(self->out[channel]);
        free(self->expected[channel]);
    }
}

GBytes* take_model_file(TacetModelKind kind) {
    TacetModel* model = NULL;
    assert_int_equal(tacet_model_builtin(kind, &model), TACET_OK);
    void* bytes = g_malloc(TACET_MODEL_MAX_BYTES);
    const size_t size = tacet_model_write(model, bytes);
    tacet_model_free(model);
    return g_bytes_new_take(bytes, size);
}

void take_expect(Take* self, unsigned channels, const TacetControls* controls) {
    take_expect_from(self, channels, controls, NULL);
}

void take_expect_from(Take* self, unsigned channels, const TacetControls* controls, GBytes* file) {
    TacetModel* model = NULL;
    if (file) {
        assert_int_equal(
            tacet_model_parse(g_bytes_get_data(file, NULL), g_bytes_get_size(file), &model),
            TACET_OK);
    }
    const TacetSetup setup = {.rate_hz = self->rate_hz, .channels = channels, .model = model};
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(tacet_denoiser_new(&setup, &denoiser), TACET_OK);
    if (controls) {
        tacet_denoiser_set_all(denoiser, controls);
    }
    tacet_denoiser_process(denoiser, (const float* const*)self->in, self->expected, self->frames);
    tacet_denoiser_free(denoiser);
    tacet_model_free(model);
}

void take_assert_expected(const Take* self, unsigned channels) {
    for (unsigned channel = 0; channel < channels; ++channel) {
        for (size_t frame = 0; frame < self->frames; ++frame) {
            if (self->out[channel][frame] != self->expected[channel][frame]) {
                fail_msg("at %g Hz, frame %zu of channel %u is %.9g, not %.9g", self->rate_hz,
                         frame, channel, (double)self->out[channel][frame],
                         (double)self->expected[channel][frame]);
            }
        }
    }
}

void take_assert_plays(Take* self, Slot* slot, uint64_t seed) {
    slot_render(slot, self->in, self->out, self->frames, seed);
    take_assert_expected(self, slot->channels);
}

void take_teach(Take* self, Slot* slot) {
    slot_poll(slot);
    *slot_port(slot, "learn") = 1;
    slot_render(slot, self->in, self->out, self->frames, 1);
    *slot_port(slot, "learn") = 0;
    slot_poll(slot);
}
