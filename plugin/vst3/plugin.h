/// A VST3 plugin, as its files share it. One object is the component, processor and controller.
#ifndef TACET_VST3_PLUGIN_H
#define TACET_VST3_PLUGIN_H

#include "api.h"
#include "core/core.h"

typedef struct {
    const struct v3_component* component;
    const struct v3_audio_processor* processor;
    const struct v3_process_context_requirements* requirements;
    const struct v3_edit_controller* controller;
    atomic_uint references;
    Core core;
    /// The controller's values. Hosts send them late, for display, so they never reach the sound.
    Parameters shown;
    struct v3_component_handler** handler;
    atomic_size_t latency;      ///< For the settings that last changed, in either half.
    atomic_size_t told_latency; ///< What the host last read or was told of; 0 before that.
    size_t sounding_latency;    ///< The processor's own.
    bool host_is_ardour;
} Plugin;

extern const struct v3_audio_processor processor_functions;
extern const struct v3_process_context_requirements requirements_functions;
extern const struct v3_edit_controller controller_functions;

/// Returns a plugin with one reference, or NULL.
Plugin* plugin_new(unsigned channels);

v3_result plugin_query(Plugin* self, const v3_tuid iid, void** out);
uint32_t plugin_ref(Plugin* self);
uint32_t plugin_unref(Plugin* self);

#define DEFINE_PLUGIN_UNKNOWN(member)                                                              \
    DEFINE_UNKNOWN(Plugin, member, plugin_query, plugin_ref, plugin_unref)

/// Tells the host if `latency` is not what it knows.
void plugin_report_latency(Plugin* self);

/// [main] Takes the latency from the controller's values, and tells the host what has changed.
void plugin_report_changes(Plugin* self);

/// Convert between our values and the host's, which run from 0 to 1.
double to_normalised(Parameter parameter, float value);
float from_normalised(Parameter parameter, double normalised);

/// Our strings for the host are all ASCII. `wide` holds `size` characters.
void widen(int16_t* wide, size_t size, const char* text);
Words narrow(const int16_t* wide);

/// Returns a view with one reference, or NULL.
struct v3_plugin_view** view_new(Plugin* plugin);

#endif
