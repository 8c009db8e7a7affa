/// What a lossy codec does to a mixture: a transform's bins are rounded, which adds noise that
/// follows the sound and leaves holes that come and go.
#ifndef TACET_TRAIN_CODEC_H
#define TACET_TRAIN_CODEC_H

#include "train/mixer.h"

/// Codes a finished example in frames of the transform's size. No gain mends the damage to the
/// wanted sound, so the targets take their share of it. `snr_db` is about that of the strong bands.
void tacet_add_codec(TacetExample* self, TacetDraw* draw, TacetFft* fft, float snr_db);

#endif
