#include "sweep/material.h"

#include "audio/clip.h"
#include "audio/error.h"
#include "audio/listing.h"

#include <math.h>

// A piece must be long enough for the denoiser to settle on it.
enum { MIN_PIECE_FRAMES = 6 * MATERIAL_RATE };
static const double piece_level = 0.05;

/// Copies part of the clip at a standard level. Returns its frames, or 0 if it is silent.
static size_t take_piece(const AudioClip* clip, size_t wanted, GRand* random, float* out) {
    const size_t count = MIN(wanted, clip->frames);
    const float* piece =
        clip->samples + (size_t)(g_rand_double(random) * (double)(clip->frames - count));
    const double energy = energy_of(piece, count);
    if (energy <= 0) {
        return 0;
    }
    const double gain = piece_level * sqrt((double)count / energy);
    for (size_t i = 0; i < count; ++i) {
        out[i] = (float)((double)piece[i] * gain);
    }
    return count;
}

static bool fill(float* out, size_t frames, Words paths, GRand* random, GError** error) {
    g_autoptr(GPtrArray) files = audio_list(paths.items, error);
    if (!files) {
        return false;
    }
    size_t done = 0;
    const size_t share = MAX(MIN_PIECE_FRAMES, frames / MAX(files->len, 1) + 1);
    while (done < frames && files->len > 0) {
        const unsigned index = (unsigned)g_rand_int_range(random, 0, (int)files->len);
        g_autoptr(AudioClip) clip =
            audio_clip_load(files->pdata[index], MATERIAL_RATE, true, error);
        if (!clip) {
            return false;
        }
        g_ptr_array_remove_index_fast(files, index);
        done += take_piece(clip, MIN(share, frames - done), random, out + done);
    }
    if (done == 0) {
        return audio_fail(error, paths.items[0], "no sound found there");
    }
    for (size_t i = done; i < frames; ++i) {
        out[i] = out[i - done];
    }
    return true;
}

Material* material_load(Words speech, Words noise, double seconds, uint64_t seed, GError** error) {
    const size_t frames = (size_t)(seconds * MATERIAL_RATE);
    Material* self = g_new(Material, 1);
    *self = (Material){frames, g_new0(float, frames), g_new0(float, frames), g_new0(float, frames)};
    const guint32 halves[] = {(guint32)seed, (guint32)(seed >> 32U)};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(halves, G_N_ELEMENTS(halves));
    if (!fill(self->speech, frames, speech, random, error) ||
        !fill(self->noise, frames, noise, random, error)) {
        g_clear_pointer(&self, material_free);
    }
    return self;
}

TrialAudio material_mix(Material* self, double snr_db) {
    mix_at_snr(self->speech, self->noise, snr_db, self->noisy, self->frames);
    return (TrialAudio){1, self->frames, MATERIAL_RATE, {self->speech}, {self->noisy}};
}

void material_free(Material* self) {
    if (self) {
        g_free(self->speech);
        g_free(self->noise);
        g_free(self->noisy);
        g_free(self);
    }
}
