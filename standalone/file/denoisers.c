#include "denoisers.h"

#include "audio/error.h"

#include <math.h>

enum { STEPS_PER_SECOND = 50 };

bool denoisers_accepts(const AudioFormat* format, const char* name, GError** error) {
    if (format->rate_hz < TACET_MIN_RATE || format->rate_hz > TACET_MAX_RATE) {
        return audio_fail(error, name, "its sample rate, %d Hz, is outside %d to %d Hz",
                          format->rate_hz, TACET_MIN_RATE, TACET_MAX_RATE);
    }
    return format->channels <= DENOISERS_MAX_CHANNELS ||
           audio_fail(error, name, "it has %u channels, and the limit is %d", format->channels,
                      DENOISERS_MAX_CHANNELS);
}

size_t denoisers_step(const AudioFormat* format) {
    return (size_t)format->rate_hz / STEPS_PER_SECOND;
}

TacetStatus denoisers_init(Denoisers* self, const Request* request, const AudioFormat* format) {
    const Settings* settings = &request->settings;
    const unsigned width = format->channels <= TACET_MAX_CHANNELS ? format->channels : 1;
    *self = (Denoisers){.count = format->channels / width,
                        .channels = format->channels,
                        .step = denoisers_step(format)};
    self->planes = g_new(float, self->step * self->channels);
    TacetSetup setup = settings_setup(settings, format->rate_hz, width);
    setup.offline = !request->stream;
    for (unsigned i = 0; i < self->count; i++) {
        const TacetStatus status = settings_new_denoiser(settings, &setup, &self->denoisers[i]);
        if (status != TACET_OK) {
            return status;
        }
        if (i < settings->profiles.count) {
            tacet_denoiser_set_profile(self->denoisers[i], 0, &settings->profiles.channels[i]);
        }
    }
    return TACET_OK;
}

void denoisers_clear(Denoisers* self) {
    for (unsigned i = 0; i < self->count; i++) {
        tacet_denoiser_free(self->denoisers[i]);
    }
    g_free(self->planes);
}

static inline void split(Denoisers* self, const double* frames, size_t count, size_t channels) {
    for (size_t channel = 0; channel < channels; channel++) {
        float* plane = self->planes + channel * self->step;
        for (size_t i = 0; i < count; i++) {
            plane[i] = (float)frames[i * channels + channel];
        }
    }
}

static void fill_planes(Denoisers* self, const double* frames, size_t count) {
    // A constant stride lets the compiler vectorise the commonest case.
    if (self->channels == 1) {
        split(self, frames, count, 1);
    } else {
        split(self, frames, count, self->channels);
    }
}

void denoisers_show(Denoisers* self, Study study, const double* frames, size_t count) {
    for (size_t done = 0; done < count; done += self->step) {
        const size_t part = MIN(count - done, self->step);
        fill_planes(self, frames + done * self->channels, part);
        for (unsigned i = 0; i < self->count; i++) {
            const float* first = self->planes + i * self->step;
            study(self->denoisers[i], (const float*[]){first, first + self->step}, part);
        }
    }
}

TacetStatus denoisers_prime(Denoisers* self, const double* opening, size_t count) {
    const size_t width = self->channels / self->count;
    g_autofree float* planes = g_new(float, width* count + 1);
    TacetStatus status = TACET_OK;
    for (unsigned i = 0; i < self->count && status == TACET_OK; i++) {
        for (size_t channel = 0; channel < width; channel++) {
            for (size_t frame = 0; frame < count; frame++) {
                planes[channel * count + frame] =
                    (float)opening[frame * self->channels + i + channel];
            }
        }
        status = tacet_denoiser_prime(self->denoisers[i], (const float*[]){planes, planes + count},
                                      count);
    }
    return status;
}

void denoisers_extract(Denoisers* self, const double* frames, size_t count) {
    fill_planes(self, frames, count);
    for (unsigned i = 0; i < self->count; i++) {
        float* first = self->planes + i * self->step;
        float* planes[TACET_MAX_CHANNELS] = {first, first + self->step};
        tacet_denoiser_extract(self->denoisers[i], (const float* const*)planes, planes, count);
    }
}

void denoisers_round(Denoisers* self, unsigned bits, size_t count) {
    const float scale = ldexpf(1.0F, (int)bits - 1);
    for (size_t channel = 0; channel < self->channels; channel++) {
        float* plane = self->planes + channel * self->step;
        for (size_t i = 0; i < count; i++) {
            plane[i] = rintf(plane[i] * scale) / scale;
        }
    }
}

static inline void subtract(const Denoisers* self, const double* delayed, double* out, size_t count,
                            size_t channels) {
    for (size_t channel = 0; channel < channels; channel++) {
        const float* plane = self->planes + channel * self->step;
        for (size_t i = 0; i < count; i++) {
            out[i * channels + channel] = delayed[i * channels + channel] - (double)plane[i];
        }
    }
}

void denoisers_subtract(const Denoisers* self, const double* delayed, double* out, size_t count) {
    if (self->channels == 1) {
        subtract(self, delayed, out, count, 1);
    } else {
        subtract(self, delayed, out, count, self->channels);
    }
}

Meters denoisers_meters(const Denoisers* self) {
    Meters meters = {0};
    for (unsigned i = 0; i < self->count; i++) {
        for (int meter = 0; meter < TACET_METER_COUNT; meter++) {
            meters.values[meter] +=
                tacet_denoiser_meter(self->denoisers[i], (TacetMeter)meter) / (float)self->count;
        }
    }
    return meters;
}
