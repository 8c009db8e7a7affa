#include "mic/remote.h"

#include "cli/messages.h"
#include "live/clock.h"
#include "mic/chain.h"

#include <stdio.h>

enum { STOP_SECONDS = 15, STOP_CHECK_US = 10000 };

static bool is_given(const Settings* settings, TacetControl control) {
    return settings->is_flagged[control] ||
           (settings->preset_name && tacet_control_info(control)->in_presets);
}

static bool has_controls(const Settings* settings) {
    bool has_any = false;
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        has_any |= is_given(settings, control);
    }
    return has_any;
}

/// Returns a flag in the request that cannot change while it runs, or NULL.
static const char* fixed_flag(const MicRequest* request) {
    return request->input           ? "--input"
           : request->channel > 0   ? "--channel"
           : request->buffer_ms > 0 ? "--buffer"
                                    : chain_unsupported_flag(&request->settings);
}

bool remote_has_settings(const MicRequest* request) {
    return fixed_flag(request) || has_controls(&request->settings);
}

static int pass_controls(const Settings* settings, Panel* panel) {
    const double old_ms = panel_engine_ms(panel);
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        if (is_given(settings, control)) {
            panel_set(panel, control, settings->controls.values[control]);
        }
    }
    fputs("Changed the controls of the 'tacet mic' that is running.\n", stderr);
    if (panel_engine_ms(panel) != old_ms) {
        fprintf(stderr, "Its model now adds %.1f ms.\n", panel_engine_ms(panel));
    }
    if (panel->controls[TACET_ENABLED] == 0) {
        fputs("It is bypassed; 'tacet mic --bypass off' ends that.\n", stderr);
    }
    return EXIT_DONE;
}

static int show(Instance* instance, ConsoleMeters meters) {
    Console console = console_open(instance->panel, meters);
    if (!console.has_display) {
        return fail("'tacet mic' is running already");
    }
    console_say(&console, "This shows the 'tacet mic' that is running; q leaves it running.");
    while (instance_has_owner(instance) && console_wait(&console, -1)) {
        if (console.has_display) {
            instance_watch(instance);
        }
    }
    console_hide(&console);
    return console.was_stopped ? EXIT_DONE : fail("that 'tacet mic' has ended");
}

int remote_join(const MicRequest* request, Instance* instance, ConsoleMeters meters) {
    const Settings* settings = &request->settings;
    const char* flag = settings->is_flagged[TACET_MODEL] && instance->panel->has_fixed_model
                           ? "--model"
                           : fixed_flag(request);
    if (flag) {
        return fail("'tacet mic' is running already, and only a new one can take %s", flag);
    }
    return has_controls(settings) ? pass_controls(settings, instance->panel)
                                  : show(instance, meters);
}

// Two presses of a hotkey at once must still toggle twice.
int remote_bypass(Instance* instance, Bypass bypass) {
    _Atomic float* enabled = &instance->panel->controls[TACET_ENABLED];
    float old = *enabled;
    bool is_on = false;
    do {
        is_on = bypass == BYPASS_ON || (bypass == BYPASS_TOGGLE && old > 0);
    } while (!atomic_compare_exchange_weak(enabled, &old, is_on ? 0.0F : 1.0F));
    puts(is_on ? "Bypass on" : "Bypass off");
    return EXIT_DONE;
}

// A new owner clears the request.
int remote_stop(Instance* instance) {
    instance_request_stop(instance);
    const double deadline = clock_seconds() + STOP_SECONDS;
    while (instance_has_owner(instance) && instance_should_stop(instance)) {
        if (clock_seconds() > deadline) {
            return fail("'tacet mic' does not answer; if it is suspended, it ends when resumed");
        }
        g_usleep(STOP_CHECK_US);
    }
    return EXIT_DONE;
}
