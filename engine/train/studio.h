/// Makes the loops that mixtures are drawn from: recorded or made-up sound, with its speed, tone
/// and room changed at random.
#ifndef TACET_TRAIN_STUDIO_H
#define TACET_TRAIN_STUDIO_H

#include "base/memory.h"
#include "train/corpus.h"

enum { TACET_LOOP_SAMPLES = 3 << 16 }; ///< 4.1 s

/// Sound of unit power whose end runs on into its start.
typedef struct {
    TACET_ALIGNED float samples[TACET_LOOP_SAMPLES];
    float top_hz; ///< The recording held nothing above this.
    bool is_hum;
} TacetLoop;

/// Plans and room to work in, for one thread.
typedef struct TacetStudio TacetStudio;

/// Returns NULL when out of memory.
TacetStudio* tacet_studio_new(void);

/// NULL is allowed.
void tacet_studio_free(TacetStudio* self);

/// Makes a loop of the sound that the network should keep.
void tacet_studio_wanted(TacetStudio* self, TacetDraw* draw, TacetLoop* loop);

void tacet_studio_noise(TacetStudio* self, TacetDraw* draw, TacetLoop* loop);

#endif
