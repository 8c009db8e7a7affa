/// A CLAP plugin, as its files share it.
#ifndef TACET_CLAP_PLUGIN_H
#define TACET_CLAP_PLUGIN_H

#include "core/core.h"
#ifdef HAS_WINDOW
#include "ui/core_editor.h"
#endif

#include <clap/ext/gui.h>
#include <clap/ext/params.h>
#include <clap/ext/timer-support.h>
#include <clap/plugin.h>

/// What the window has done to a parameter, which the host must hear from the audio thread.
typedef struct {
    atomic_bool held, changed;
    bool host_sees_held;
} Edit;

typedef struct {
    clap_plugin_t clap;
    const clap_host_t* host;
    Core core;
    bool active;
    atomic_size_t latency;        ///< As the host was last told.
    atomic_bool awaiting_restart; ///< For the latency to change.
    atomic_bool unsaved;
    atomic_bool edited; ///< One of `edits` is new.
    Edit edits[PARAMETER_COUNT];
#ifdef HAS_WINDOW
    CoreEditor window;
    clap_id timer;
#endif
} Plugin;

extern const clap_plugin_params_t params_extension;
extern const clap_plugin_gui_t gui_extension;
extern const clap_plugin_timer_support_t timer_extension;

/// Returns the host's side of an extension, or NULL.
const void* host_extension(const Plugin* self, const char* id);

/// [audio] Applies an event, if it sets one of our parameters.
void params_receive(Plugin* self, const clap_event_header_t* event);

/// [audio] Tells the host of the window's edits.
void params_send(Plugin* self, const clap_output_events_t* out);

/// [any] Asks for the main thread if the latency or the state has changed.
void plugin_report_changes(Plugin* self);

/// [main] Tells the host if there is a new profile or model to save.
void plugin_mark_dirty(Plugin* self);

#endif
