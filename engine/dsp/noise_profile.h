/// One channel's noise profile: learning it, and fitting it to the bands of this sample rate.
#ifndef TACET_DSP_NOISE_PROFILE_H
#define TACET_DSP_NOISE_PROFILE_H

#include "dsp/bands.h"
#include "dsp/stft.h"

#include <tacet/profile.h>

/// Zeroed, it holds no profile.
typedef struct {
    TacetBands densities[TACET_TRANSFORMS]; ///< Zero where the profile says nothing.
    TacetProfile points; ///< As given, so that a visit to a low rate loses nothing.
    double sums[TACET_BANDS];
    size_t hops;
} TacetNoiseProfile;

/// NULL, or an invalid profile, clears it.
void tacet_noise_profile_set(TacetNoiseProfile* self, const TacetProfile* points, double rate_hz);

/// Forgets what was heard, and keeps the profile.
void tacet_noise_profile_begin(TacetNoiseProfile* self);

/// Takes one hop of the short transform.
void tacet_noise_profile_add(TacetNoiseProfile* self, const TacetBands* power);

/// Makes what was heard the profile, and returns true, if it was enough.
bool tacet_noise_profile_finish(TacetNoiseProfile* self, double rate_hz);

/// A power density in a profile's decibels.
float tacet_density_db(float density);

#endif
