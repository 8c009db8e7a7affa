/// All that a plugin does, in no format's terms. The formats' folders only translate to and from
/// it.
///
/// [audio] calls never allocate or wait, and must not overlap each other. [any] calls do neither,
/// on any thread at any time. [setup] calls may overlap audio unless they say otherwise.
#ifndef TACET_CORE_CORE_H
#define TACET_CORE_CORE_H

#include "crossfade.h"
#include "model_loader.h"
#include "monitor.h"
#include "parameters.h"

typedef struct {
    unsigned channels;
    double rate_hz; ///< 0 until core_prepare.
    _Atomic float values[PARAMETER_COUNT];
    atomic_bool values_changed;
    atomic_bool unsaved;
    Learner learner; ///< Its denoiser is the one that is playing.
    Monitor monitor;
    ModelLoader loader;

    TacetDenoiser* builtin;
    LoadedModel* own;
    LoadedModel* replaced; ///< An earlier `own` that may still be fading out.
    Crossfade fade;
    bool started; ///< Audio has passed since the last reset.
} Core;

/// [setup] Is cheap, since hosts make a plugin just to list its parameters.
void core_init(Core* self, unsigned channels);
void core_destroy(Core* self);

/// [setup] Makes the denoisers; audio must not be running. Parameters, profiles and the model stay.
/// On failure the core is as it was.
TacetStatus core_prepare(Core* self, double rate_hz);

/// [any] Takes any float.
void core_set(Core* self, Parameter parameter, float value);

/// [any] The same where sessions come by state_load, so that a change is somebody's doing: Learn
/// then starts even if no audio has run with it off.
void core_edit(Core* self, Parameter parameter, float value);

/// [audio] Sets a parameter from a port, which may be NULL, if that has moved since `*seen`.
static inline void core_follow_port(Core* self, Parameters* seen, Parameter parameter,
                                    const float* port) {
    if (port && *port != seen->values[parameter]) {
        seen->values[parameter] = *port;
        core_set(self, parameter, *port);
    }
}

/// [any]
Parameters core_parameters(const Core* self);

/// [any] Returns the latency that these settings give, in frames; 0 before core_prepare.
size_t core_latency(const Core* self, const Parameters* parameters);

/// [audio] Forgets the audio heard so far. Like core_process, it needs a prepared core.
void core_reset(Core* self);

/// [audio] Cleans frames `from` to `to` of each buffer; there may be none. Any output may be any
/// input.
void core_process(Core* self, const float* const* in, float* const* out, size_t from, size_t to);

/// [setup] As loader_open, and marks the state as unsaved.
bool core_load_model(Core* self, const char* path, TacetTextError* error);

/// [any] Returns true once after a profile is learned or a model loaded.
bool core_take_unsaved(Core* self);

#endif
