/// A noise profile: the spectrum of a steady noise, in hertz, so that it serves any sample rate.
#ifndef TACET_PROFILE_H
#define TACET_PROFILE_H

#include <tacet/status.h>

#include <stdbool.h>
#include <stddef.h>

#define TACET_PROFILE_MAX_POINTS 128
#define TACET_PROFILE_MIN_DB (-300.0F)
#define TACET_PROFILE_MAX_DB 120.0F
#define TACET_PROFILE_MAX_CHANNELS 2

/// No text that tacet_profile_write makes is larger than this, with its terminator.
#define TACET_PROFILE_MAX_TEXT 10240

/// A plain value: copy it freely.
typedef struct {
    unsigned count;                     ///< Points in use; 0 means no profile.
    float hz[TACET_PROFILE_MAX_POINTS]; ///< Rising, from 0 up.
    float db[TACET_PROFILE_MAX_POINTS]; ///< Power density in dB per hertz; full scale is 1.0.
} TacetProfile;

/// What a profile file holds: one profile for each channel.
typedef struct {
    unsigned count; ///< From 1 to TACET_PROFILE_MAX_CHANNELS.
    TacetProfile channels[TACET_PROFILE_MAX_CHANNELS];
} TacetProfileSet;

/// [audio] Tells whether the points are few enough, rising and within range. No points is valid.
TACET_API bool tacet_profile_is_valid(const TacetProfile* self) TACET_REALTIME;

/// [setup] Writes valid profiles into `text`, which holds TACET_PROFILE_MAX_TEXT, and returns the
/// length. The text is the same in every locale, and parses back to exactly the same numbers.
TACET_API size_t tacet_profile_write(const TacetProfileSet* profiles, char* text);

/// [setup] Reads `size` bytes of text, which need no terminator, into valid profiles. On failure
/// `*profiles` is untouched and `*error` says why.
TACET_API TacetStatus tacet_profile_parse(const char* text, size_t size, TacetProfileSet* profiles,
                                          TacetTextError* error);

#endif
