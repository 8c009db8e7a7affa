/// The loss on what the network reports beside its gains: voice, speech power and noise power.
#ifndef TACET_TRAIN_METER_LOSS_H
#define TACET_TRAIN_METER_LOSS_H

#include "train/backward.h"
#include "train/mixer.h"

/// Returns the loss, and writes the three gradients into the tape of each of the example's hops.
double tacet_judge_meters(const TacetExample* example, const TacetStft* stft, TacetHopTape* hops);

#endif
