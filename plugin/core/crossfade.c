#include "crossfade.h"

enum { CHUNK_FRAMES = 256 };

static const double wait_seconds = 0.25;
static const double fade_seconds = 0.05;

Crossfade crossfade_begin(TacetDenoiser* from, unsigned channels, double rate_hz) {
    return (Crossfade){from, channels, (size_t)(fade_seconds * rate_hz),
                       (size_t)((wait_seconds + fade_seconds) * rate_hz)};
}

static void mix(const Crossfade* self, const float* old, float* out, size_t frames) {
    for (size_t frame = 0; frame < frames; ++frame) {
        const float share = (float)(self->frames_left - frame) / (float)self->fade_frames;
        out[frame] = share >= 1 ? old[frame] : out[frame] + share * (old[frame] - out[frame]);
    }
}

void crossfade_process(Crossfade* self, TacetDenoiser* to, const float* const* in,
                       float* const* out, size_t start, size_t end) {
    for (size_t done = start; done < end;) {
        const unsigned last = self->channels - 1;
        const float* const ins[] = {in[0] + done, in[last] + done};
        float* const outs[] = {out[0] + done, out[last] + done};
        if (!self->from) {
            tacet_denoiser_process(to, ins, outs, end - done);
            return;
        }
        size_t part = end - done < CHUNK_FRAMES ? end - done : CHUNK_FRAMES;
        part = part < self->frames_left ? part : self->frames_left;
        float old[TACET_MAX_CHANNELS][CHUNK_FRAMES];
        tacet_denoiser_process(self->from, ins, (float*[]){old[0], old[1]}, part);
        tacet_denoiser_process(to, ins, outs, part);
        for (unsigned channel = 0; channel < self->channels; ++channel) {
            mix(self, old[channel], out[channel] + done, part);
        }
        done += part;
        self->frames_left -= part;
        self->from = self->frames_left > 0 ? self->from : NULL;
    }
}
