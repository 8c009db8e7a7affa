/// Links two channels' filters as far as what they keep is the same sound. A stereo pair then keeps
/// its image, two separate microphones stay separate, and no channel can mute the other.
#ifndef TACET_DSP_LINK_H
#define TACET_DSP_LINK_H

#include "dsp/filter.h"

/// Running means over the bands that are single bins. Zeroed, it has heard nothing.
typedef struct {
    TACET_ALIGNED float cross_re[TACET_FIRST_PAIR];
    float cross_im[TACET_FIRST_PAIR];
    float power;
    float strength; ///< From 0, separate, to 1, the same filter.
} TacetLink;

typedef struct {
    /// Takes a frame that lasts `hops`, and moves both filters towards a common one: by `most` of
    /// the strength.
    void (*apply)(TacetLink* self, const TacetBins* const* spectra, unsigned hops, float most,
                  TacetFilter* const* filters);
} TacetLinkKernel;

TACET_DECLARE_FOR_CPUS(TacetLinkKernel, tacet_link);

#endif
