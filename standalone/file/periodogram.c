#include "periodogram.h"

#include "cli/messages.h"

#include <glib.h>
#include <math.h>

Periodogram periodogram_make(double frames, unsigned channels) {
    const size_t size = (size_t)1 << lround(log2(frames));
    Periodogram self = {.size = size,
                        .channels = channels,
                        .history = g_new0(float, size),
                        .window = g_new(float, size),
                        .samples = g_new(float, size),
                        .bins = g_new(fftwf_complex, size / 2 + 1)};
    for (size_t i = 0; i < size; i++) {
        const double hann = 1.0 - cos(2.0 * G_PI * (double)i / (double)size);
        self.window[i] = (float)(2.0 * hann / (double)size);
    }
    fftwf_make_planner_thread_safe();
    self.plan = fftwf_plan_dft_r2c_1d((int)size, self.samples, self.bins, FFTW_ESTIMATE);
    need_memory(self.plan);
    return self;
}

void periodogram_clear(Periodogram* self) {
    fftwf_destroy_plan(self->plan);
    g_free(self->history);
    g_free(self->window);
    g_free(self->samples);
    g_free(self->bins);
}

void periodogram_add(Periodogram* self, const double* frames, size_t count) {
    const double share = 1.0 / self->channels;
    for (size_t frame = 0; frame < count; frame++) {
        double sum = 0.0;
        for (size_t channel = 0; channel < self->channels; channel++) {
            sum += frames[frame * self->channels + channel];
        }
        self->history[self->next] = (float)(sum * share);
        self->next = (self->next + 1) & (self->size - 1);
    }
}

const float* periodogram_measure(Periodogram* self) {
    for (size_t i = 0; i < self->size; i++) {
        self->samples[i] = self->window[i] * self->history[(self->next + i) & (self->size - 1)];
    }
    fftwf_execute(self->plan);
    for (size_t bin = 0; bin <= self->size / 2; bin++) {
        const float* parts = self->bins[bin];
        self->samples[bin] = parts[0] * parts[0] + parts[1] * parts[1];
    }
    return self->samples;
}
