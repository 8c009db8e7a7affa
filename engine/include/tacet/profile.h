/// A noise profile: the spectrum of a steady noise, in hertz, so that it serves any sample rate.
#ifndef TACET_PROFILE_H
#define TACET_PROFILE_H

#include <tacet/status.h>

#include <stddef.h>

#define TACET_PROFILE_MAX_POINTS 128
#define TACET_PROFILE_MIN_DB (-300.0F)
#define TACET_PROFILE_MAX_DB 120.0F

/// A plain value: copy it freely.
typedef struct {
    unsigned count;                     ///< Points in use; 0 means no profile.
    float hz[TACET_PROFILE_MAX_POINTS]; ///< Rising, from 0 up.
    float db[TACET_PROFILE_MAX_POINTS]; ///< Power density in dB per hertz; full scale is 1.0.
} TacetProfile;

#endif
