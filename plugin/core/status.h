/// What the core tells a window. Plain values, so that they can pass between threads by copying.
#ifndef TACET_CORE_STATUS_H
#define TACET_CORE_STATUS_H

#include <tacet/denoiser.h>

enum { MODEL_PATH_BYTES = 1024, MESSAGE_BYTES = 240 };

typedef enum { PROFILE_NONE, PROFILE_LEARNING, PROFILE_HELD, PROFILE_TOO_SHORT } ProfileStatus;

#define PROFILE_STATUS_HELP "Whether a noise profile is held; it is saved with the session"

enum { CURVE_MAX_POINTS = 128 };

_Static_assert(TACET_SPECTRUM_BANDS <= CURVE_MAX_POINTS &&
                   TACET_PROFILE_MAX_POINTS <= CURVE_MAX_POINTS,
               "every curve fits");

typedef enum { CURVE_INPUT, CURVE_OUTPUT, CURVE_PROFILE, CURVE_COUNT } CurveKind;

typedef enum { SIDE_INPUT, SIDE_OUTPUT, SIDE_COUNT } Side;

typedef struct {
    float meters[TACET_METER_COUNT];
    ProfileStatus profile_status;
    float peaks[SIDE_COUNT]; ///< The largest sample of any channel since the last snapshot.
    TacetSpectrum spectrum;
    TacetProfile profile; ///< The first channel's that has one.
} Snapshot;

typedef struct {
    unsigned revision;           ///< Counts changes, from 0.
    char path[MODEL_PATH_BYTES]; ///< Where the user's model came from; empty if none can play.
    char message[MESSAGE_BYTES]; ///< Why the last model was refused; empty if it was not.
} ModelStatus;

/// Returns the last part of a path, which may come from a session saved on any system.
const char* path_name(const char* path);

#endif
