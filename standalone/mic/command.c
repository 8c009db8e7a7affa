#include "cli/messages.h"
#include "commands.h"
#include "live/route.h"
#include "mic/chain.h"
#include "mic/pactl.h"
#include "mic/servers.h"
#include "mic/service.h"

#include <stdio.h>

static const char description[] =
    "Offers a cleaned microphone named '" MIC_LABEL
    "' to other programs, on PipeWire or PulseAudio,\n"
    "until it is stopped. If it is running already, shows its meters and changes its controls.\n";

static const char examples[] = "  tacet mic\n"
                               "  tacet mic --input usb --preset call\n"
                               "  tacet mic --input usb --preset keyboard --install\n"
                               "  tacet mic --reduction 30\n";

static const char no_server[] =
    "a virtual microphone needs PipeWire, or PulseAudio with its pactl, and neither answers.\n"
    "Start one (Debian: pipewire-audio), or use 'tacet live' on ALSA or JACK";

typedef struct {
    bool list;
    bool print;
    bool install;
    bool uninstall;
    bool quiet;
} Flags;

// PipeWire may be running only for video, beside a PulseAudio that has the sound cards.
static const Server* find_server(GPtrArray** microphones) {
#ifdef HAS_PIPEWIRE
    *microphones = pactl_is_pulseaudio() ? NULL : pipewire_server.list();
    if (*microphones) {
        return &pipewire_server;
    }
#endif
    *microphones = pulse_server.list();
    return *microphones ? &pulse_server : NULL;
}

/// Sets `*name` to the server's name for the microphone, or to NULL if it is to be waited for.
static int choose(const MicRequest* request, const GPtrArray* microphones, const char** name) {
    g_autoptr(GString) problem = g_string_new(NULL);
    const Candidate* chosen = NULL;
    const Choice choice =
        candidates_choose(microphones, request->input, "microphone", &chosen, problem);
    *name = chosen ? chosen->name : NULL;
    return chosen || (choice == CHOICE_ABSENT && request->reconnects) ? EXIT_DONE
                                                                      : fail("%s", problem->str);
}

static int print_list(void) {
    g_autoptr(GPtrArray) microphones = NULL;
    if (!find_server(&microphones)) {
        return fail("%s", no_server);
    }
    g_autoptr(GString) text = g_string_new(microphones->len ? "Microphones:" : "Microphones: none");
    candidates_print(microphones, text);
    puts(text->str);
    return EXIT_DONE;
}

static int configure(const MicRequest* request, const Flags* flags) {
    const char* flag =
        request->channel > 0 ? "--channel" : chain_unsupported_flag(&request->settings);
    if (flags->print && flag) {
        return fail("a filter-chain has no way to take %s; --install can keep it", flag);
    }
    g_autoptr(GPtrArray) microphones = NULL;
    const char* name = NULL;
    if (find_server(&microphones) && choose(request, microphones, &name) != EXIT_DONE) {
        return EXIT_FAILED;
    }
    if (!name && request->input) {
        warning("the microphone could not be looked up, so its name is kept as typed");
        name = request->input;
    }
    if (flags->install) {
        return service_install(request, name);
    }
    g_autofree char* text = chain_file(request, name);
    fputs(text, stdout);
    return EXIT_DONE;
}

static bool pass_controls(const Settings* settings, Panel* panel) {
    bool has_any = false;
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        if (settings->is_flagged[control] ||
            (settings->preset_name && tacet_control_info(control)->in_presets)) {
            panel_set(panel, control, settings->controls.values[control]);
            has_any = true;
        }
    }
    return has_any;
}

/// Returns a flag in the request that cannot change while it runs, or NULL.
static const char* fixed_flag(const MicRequest* request, const Panel* panel) {
    if (request->settings.is_flagged[TACET_MODEL] && panel->has_fixed_model) {
        return "--model";
    }
    return request->input           ? "--input"
           : request->channel > 0   ? "--channel"
           : request->buffer_ms > 0 ? "--buffer"
                                    : chain_unsupported_flag(&request->settings);
}

static int join(Mic* mic, ConsoleMeters meters) {
    const MicRequest* request = mic->request;
    Panel* panel = mic->instance.panel;
    const char* flag = fixed_flag(request, panel);
    if (flag) {
        return fail("'tacet mic' is running already, and only a new one can take %s", flag);
    }
    if (pass_controls(&request->settings, panel)) {
        fputs("Changed the controls of the 'tacet mic' that is running.\n", stderr);
        return EXIT_DONE;
    }
    mic->console = console_open(panel, meters);
    if (!mic->console.has_display) {
        return fail("'tacet mic' is running already");
    }
    console_say(&mic->console, "This shows the 'tacet mic' that is running; q leaves it running.");
    while (mic_wait(mic, -1)) {
        if (!instance_has_owner(&mic->instance)) {
            return mic_fail(mic, "that 'tacet mic' has ended");
        }
    }
    console_hide(&mic->console);
    return EXIT_DONE;
}

static int run(const MicRequest* request, ConsoleMeters meters) {
    g_autoptr(GPtrArray) microphones = NULL;
    const Server* server = find_server(&microphones);
    if (!server) {
        return fail("%s", no_server);
    }
    Mic mic = {request};
    if (!instance_open(&mic.instance, &request->settings)) {
        return EXIT_FAILED;
    }
    if (!mic.instance.is_owner) {
        return join(&mic, meters);
    }
    const char* name = NULL;
    if (choose(request, microphones, &name) != EXIT_DONE) {
        return EXIT_FAILED;
    }
    mic.microphone = g_strdup(name);
    mic.console = console_open(mic.instance.panel, meters);
    const int status = server->serve(&mic);
    console_hide(&mic.console);
    g_free(mic.microphone);
    return status;
}

int command_mic(int argc, const char** argv) {
    MicRequest request = {0};
    Flags flags = {0};
    uint64_t channel = 0;
    const Option options[] = {
        {"input", 'i', "MICROPHONE", "A number or part of a name from --list",
         .text = &request.input},
        {"channel", 0, "N", "Take only this channel of it", .whole = &channel, .minimum = 1,
         .maximum = ROUTE_MAX_CHANNEL},
        {"buffer", 0, "MS", "The server's buffers: more gives fewer dropouts and more delay",
         .number = &request.buffer_ms, .minimum = 1, .maximum = ROUTE_MAX_BUFFER_MS},
        {"reconnect", 0, NULL, "Start even if it is not plugged in yet",
         .flag = &request.reconnects},
        {"list", 0, NULL, "List the microphones", .flag = &flags.list},
        {"install", 0, NULL, "Run with these settings now and at every login",
         .flag = &flags.install},
        {"uninstall", 0, NULL, "Undo --install", .flag = &flags.uninstall},
        {"print-config", 0, NULL, "Print a PipeWire configuration with these settings",
         .flag = &flags.print},
        {"quiet", 'q', NULL, "Show no meters", .flag = &flags.quiet},
        {"verbose", 'v', NULL, "Show what the sound system says", .flag = &request.is_verbose},
        {0},
    };
    const Usage usage = {"mic", NULL, description, examples, options};
    settings_parse(&usage, argc, argv, &request.settings);
    request.channel = (unsigned)channel;
    if (flags.list + flags.print + flags.install + flags.uninstall > 1) {
        return refuse_usage("give only one of --list, --print-config, --install and --uninstall");
    }
    if (flags.list) {
        return print_list();
    }
    if (flags.uninstall) {
        return service_uninstall();
    }
    if (flags.print || flags.install) {
        return configure(&request, &flags);
    }
    return run(&request, flags.quiet ? CONSOLE_QUIET : CONSOLE_TERMINAL);
}
