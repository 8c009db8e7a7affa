#include "cli/messages.h"
#include "commands.h"
#include "live/process.h"
#include "live/route.h"
#include "mic/chain.h"
#include "mic/pipe_module.h"
#include "mic/remote.h"
#include "mic/service.h"
#include "mic/status.h"

#include <stdio.h>

static const char description[] =
    "Offers a cleaned microphone named '" MIC_LABEL
    "' to other programs, on PipeWire or PulseAudio,\n"
    "until it is stopped. If it is running already, shows its meters and changes its controls.\n";

static const char examples[] = "  tacet mic\n"
                               "  tacet mic --input usb --preset call\n"
                               "  tacet mic --input usb --preset keyboard --install\n"
                               "  tacet mic --reduction 30\n"
                               "  tacet mic --bypass toggle\n";

typedef struct {
    bool list;
    bool print;
    bool install;
    bool uninstall;
    bool status;
    bool json;
    bool stop;
    int bypass; ///< A Bypass, or -1.
    bool quiet;
} Flags;

static int print_list(void) {
    g_autoptr(Server) server = server_open(NULL);
    if (!server) {
        return mic_refuse_no_server();
    }
    g_autoptr(GPtrArray) microphones = server_microphones(server, MIC_SOURCE);
    g_autoptr(GString) text = g_string_new(microphones->len ? "Microphones:" : "Microphones: none");
    candidates_print(microphones, text);
    puts(text->str);
    return EXIT_DONE;
}

/// While Tacet is itself the default source, the default means the microphone that it cleans.
/// Returns that one's name, for the caller to free, or else NULL.
static char* microphone_behind_default(const Server* server) {
    g_autoptr(GPtrArray) sources = server->calls->sources(server);
    const Candidate* usual = candidates_default(sources);
    Instance instance;
    if (!usual || !g_str_equal(usual->name, MIC_SOURCE) ||
        instance_open(&instance, NULL) != INSTANCE_JOINED) {
        return NULL;
    }
    const InstanceInfo info = instance_info(&instance);
    return info.microphone[0] ? g_strdup(info.microphone) : NULL;
}

/// Sets `*name` to the server's name for the microphone, for the caller to free, if there is one.
static int look_up(const MicRequest* request, char** name) {
    g_autoptr(Server) server = server_open(NULL);
    *name = server && !request->input ? microphone_behind_default(server) : NULL;
    if (!server || *name) {
        return EXIT_DONE;
    }
    g_autoptr(GPtrArray) sources = server_microphones(server, MIC_SOURCE);
    g_autoptr(GString) problem = g_string_new(NULL);
    const Candidate* chosen = NULL;
    if (!mic_choose(request, sources, &chosen, problem)) {
        return fail("%s", problem->str);
    }
    *name = chosen ? g_strdup(chosen->name) : NULL;
    return EXIT_DONE;
}

static int configure(const MicRequest* request, const Flags* flags) {
    const char* flag =
        request->channel > 0 ? "--channel" : chain_unsupported_flag(&request->settings);
    if (flags->print && flag) {
        return fail("a filter-chain has no way to take %s; --install can keep it", flag);
    }
    g_autofree char* name = NULL;
    if (look_up(request, &name) != EXIT_DONE) {
        return EXIT_FAILED;
    }
    if (!name && request->input) {
        warning("the microphone could not be looked up, so its name is kept as typed");
        name = g_strdup(request->input);
    }
    if (flags->install) {
        return service_install(request, name);
    }
    g_autofree char* text = chain_file(request, name);
    fputs(text, stdout);
    return EXIT_DONE;
}

static int run(const MicRequest* request, ConsoleMeters meters) {
    Instance instance;
    const InstanceRole role = instance_open(&instance, &request->settings);
    return role == INSTANCE_OWNED    ? mic_run(request, &instance, meters)
           : role == INSTANCE_JOINED ? remote_join(request, &instance, meters)
                                     : EXIT_FAILED;
}

static int talk_to_owner(const MicRequest* request, const Flags* flags) {
    if (remote_has_settings(request)) {
        return refuse_usage("--status, --bypass and --stop take no settings");
    }
    Instance instance;
    const InstanceRole role = instance_open(&instance, NULL);
    if (role == INSTANCE_ABSENT && flags->json) {
        status_print_json(NULL);
    }
    if (role != INSTANCE_JOINED) {
        return role == INSTANCE_ABSENT ? fail("'tacet mic' is not running") : EXIT_FAILED;
    }
    if (flags->status) {
        (flags->json ? status_print_json : status_print)(&instance);
        return EXIT_DONE;
    }
    return flags->stop ? remote_stop(&instance) : remote_bypass(&instance, (Bypass)flags->bypass);
}

// Not refused, so that a service installed with it still gives a microphone.
static void drop_listen(Settings* settings) {
    if (settings->controls.values[TACET_LISTEN] > 0) {
        warning("--listen is ignored, since callers would hear only the noise; "
                "'tacet live --listen --monitor' plays it to you");
        settings->controls.values[TACET_LISTEN] = 0;
        settings->is_flagged[TACET_LISTEN] = false;
    }
}

static int act(const MicRequest* request, const Flags* flags) {
    const int remote = flags->status + flags->stop + (flags->bypass >= 0);
    if (flags->list + flags->print + flags->install + flags->uninstall + remote > 1) {
        return refuse_usage("give only one of --list, --print-config, --install, --uninstall, "
                            "--status, --bypass and --stop");
    }
    if (flags->json && !flags->status) {
        return refuse_usage("--json is a form of --status; give both");
    }
    if (remote) {
        return talk_to_owner(request, flags);
    }
    if (flags->list) {
        return print_list();
    }
    if (flags->uninstall) {
        return service_uninstall();
    }
    if (flags->print || flags->install) {
        return configure(request, flags);
    }
    return run(request, flags->quiet ? CONSOLE_QUIET : CONSOLE_TERMINAL);
}

int command_mic(int argc, const char** argv) {
    static const char* const bypasses[] = {
        [BYPASS_ON] = "on", [BYPASS_OFF] = "off", [BYPASS_TOGGLE] = "toggle", NULL};
    const char* job = process_argument(PIPE_MODULE_JOB, argc, argv);
    if (job) {
        return pipe_module_main(job);
    }
    MicRequest request = {0};
    Flags flags = {.bypass = -1};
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
        {"status", 0, NULL, "Say what the running one is doing", .flag = &flags.status},
        {"json", 0, NULL, "Give --status as JSON", .flag = &flags.json},
        {"bypass", 0, NULL, "Have the running one pass the microphone on uncleaned",
         .choice = &flags.bypass, .choices = bypasses},
        {"stop", 0, NULL, "End the running one", .flag = &flags.stop},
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
    drop_listen(&request.settings);
    return act(&request, &flags);
}
