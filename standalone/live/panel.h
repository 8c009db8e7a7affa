/// What the audio callback and the person at the controls tell each other.
///
/// A panel holds no pointers and no locks, so that threads and processes can share it.
#ifndef TACET_LIVE_PANEL_H
#define TACET_LIVE_PANEL_H

#include "cli/settings.h"

#include <stdatomic.h>

#define PANEL_SILENCE_DB (-120.0F)

typedef enum {
    RUN_STARTING,
    RUN_ACTIVE,
    RUN_IDLE,    ///< No program is listening.
    RUN_WAITING, ///< The device is away.
} RunState;

typedef struct {
    // From the keys.
    _Atomic float controls[TACET_CONTROL_COUNT];
    atomic_bool monitor;

    // From the callback.
    _Atomic float meters[TACET_METER_COUNT];
    _Atomic float input_db;
    _Atomic float output_db;
    _Atomic float load; ///< The share of real time spent in the callback.
    _Atomic float worst_ms;
    _Atomic float block_ms;
    atomic_uint fixed_latency; ///< In frames, of a model that the control cannot change.
    _Atomic uint64_t frames;   ///< Cleaned so far.
    atomic_uint profiles_learned;
    TacetProfileSet learned; ///< Read only by the next processor, once this one has ended.

    // From whatever carries the audio.
    _Atomic RunState state;
    _Atomic float device_ms;
    atomic_uint rate_hz;
    atomic_uint dropouts;
    _Atomic uint64_t frames_lost; ///< To a recording that could not keep up.
    atomic_bool can_monitor;
    atomic_bool is_unverified; ///< The source may not be the microphone, so nothing is played.
    bool has_fixed_model;
    bool has_loaded_profile;
    bool is_recording;
    bool is_virtual; ///< The output is a microphone for other programs.
} Panel;

void panel_init(Panel* self, const Settings* settings);

/// Sets a control to the nearest legal value. Listen stays off on a virtual microphone.
void panel_set(Panel* self, TacetControl control, float value);

/// Records what the audio is doing. Unless it runs, the level meters fall to silence.
void panel_set_state(Panel* self, RunState state);

/// Returns the delay of the model that is chosen, whether or not audio is running.
double panel_engine_ms(const Panel* self);

/// Returns the length of the audio cleaned so far.
double panel_seconds(const Panel* self);

#endif
