/// A user's speech and noise, as one stretch of each that can be mixed at any SNR.
#ifndef TACET_SWEEP_MATERIAL_H
#define TACET_SWEEP_MATERIAL_H

#include "cli/options.h"
#include "measure/trial.h"

#include <glib.h>

enum { MATERIAL_RATE = 48000 };

typedef struct {
    size_t frames;
    float* speech;
    float* noise;
    float* noisy;
} Material;

/// Joins pieces of the files and folders named, chosen by the seed and matched in level. It goes
/// round them again if they run out. Returns NULL on failure.
Material* material_load(Words speech, Words noise, double seconds, uint64_t seed, GError** error);

/// Returns mono audio at that SNR, which lasts until the next call.
TrialAudio material_mix(Material* self, double snr_db);

/// NULL is allowed.
void material_free(Material* self);

#endif
