/// Makes the loops that mixtures are drawn from: recorded or made-up sound, with its speed, tone
/// and room changed at random.
#ifndef TACET_TRAIN_AUGMENTER_H
#define TACET_TRAIN_AUGMENTER_H

#include "train/loop.h"

/// A loop of what the network should keep. With its echo it has unit power.
typedef struct {
    TacetLoop loop;
    TacetLoop late_echo; ///< The part of `loop` that `dereverb` removes, if `has_echo`.
    float top_hz;        ///< The recording held nothing above this.
    bool has_echo;
} TacetWantedLoop;

void tacet_augmenter_wanted(TacetAugmenter* self, TacetDraw* draw, TacetWantedLoop* wanted);

void tacet_augmenter_noise(TacetAugmenter* self, TacetDraw* draw, TacetLoop* loop);

/// The corpus must hold music.
void tacet_augmenter_music(TacetAugmenter* self, TacetDraw* draw, TacetLoop* loop);

#endif
