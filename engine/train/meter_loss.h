/// The losses of the outputs that are not gains. Each writes its gradients into the frames.
#ifndef TACET_TRAIN_METER_LOSS_H
#define TACET_TRAIN_METER_LOSS_H

#include "train/backward.h"
#include "train/mixer.h"

/// For the probability of a voice, and the powers of speech and noise.
double tacet_meter_loss(const TacetExample* example, const TacetStft* stft, TacetFrameTape* frames,
                        size_t count);

/// For the probability of music.
double tacet_detection_loss(const TacetExample* example, TacetFrameTape* frames, size_t count);

#endif
