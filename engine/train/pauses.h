/// Turns stretches of an example down, and puts pauses in its speech.
#ifndef TACET_TRAIN_PAUSES_H
#define TACET_TRAIN_PAUSES_H

#include "train/mixer.h"

/// Scales a stretch, with a short fade at each end that lies inside the example.
void tacet_scale_stretch(float* samples, size_t start, size_t length, float gain);

/// A pause begins and ends between words if it can, so that they keep their soft edges. Returns
/// where it ends.
size_t tacet_mute_wanted(TacetExample* self, size_t start, size_t length);

/// Most recordings have had their breaths cut out, so some pauses end or begin with a made-up one.
void tacet_add_pause(TacetExample* self, TacetDraw* draw, size_t start, size_t length);

#endif
