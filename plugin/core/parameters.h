/// What a plugin lets its host set: the engine's controls, and then the plugins' own switch.
#ifndef TACET_CORE_PARAMETERS_H
#define TACET_CORE_PARAMETERS_H

#include <tacet/controls.h>

#define PLUGIN_VENDOR "Tacet"
#define PLUGIN_MONO_NAME "Tacet Noise Reducer Mono"
#define PLUGIN_STEREO_NAME "Tacet Noise Reducer Stereo"
#define PLUGIN_DESCRIPTION "Removes background noise from speech, and hiss from music"

/// A TacetControl, or PARAMETER_OWN_MODEL.
typedef unsigned Parameter;

enum { PARAMETER_OWN_MODEL = TACET_CONTROL_COUNT, PARAMETER_COUNT };

typedef struct {
    float values[PARAMETER_COUNT];
} Parameters;

typedef struct {
    char text[64];
} Words;

const TacetValueInfo* parameter_info(Parameter parameter);

/// Returns the nearest legal value to any float.
float parameter_clamp(Parameter parameter, float value);

Parameters parameters_default(void);

/// Counts the parameters of the plugin with this many channels.
unsigned parameter_count(unsigned channels);

/// Lists them in the order in which hosts should show them.
Parameter parameter_at(unsigned channels, unsigned index);

/// Returns the name for a host's own list, which marks the guard and its simulator as advanced.
Words parameter_name(Parameter parameter);

/// The steps in which hosts and the window offer `fault_rate`; it takes any value.
enum { FAULT_STEP_COUNT = 16 };
extern const float fault_steps[FAULT_STEP_COUNT];

unsigned nearest_fault_step(float rate);

#endif
