#include "mic/pipe_module.h"

#include "cli/messages.h"
#include "live/backend.h"
#include "live/process.h"
#include "live/server/pulse.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MODULE "module-pipe-source"
#define SOURCE_ARGUMENT "source_name=" MIC_SOURCE " "

enum { ANSWER_SECONDS = 30, PIPE_BYTES = 1 << 18 };

static const double cleanup_seconds = 1;
static const char no_answer[] = "PulseAudio does not answer";

static bool round_trip(Server* server, Console* console) {
    server->calls->refresh(server);
    return server_catch_up(server, console, ANSWER_SECONDS);
}

static void on_module(pa_context* context, const pa_module_info* info, G_GNUC_UNUSED int is_end,
                      void* mark) {
    if (info && info->argument && g_str_equal(info->name, MODULE) && strstr(info->argument, mark)) {
        libpulse_detach(pa.context_unload_module(context, info->index, NULL, NULL));
    }
}

/// Finds modules by their arguments, since a restarted server gives old numbers to others. `mark`
/// must outlast the connection.
static bool unload(Server* server, Console* console, const char* mark) {
    PulseServer* pulse = (PulseServer*)server;
    pa.threaded_mainloop_lock(pulse->loop);
    libpulse_detach(pa.context_get_module_info_list(pulse->context, on_module, (void*)mark));
    pa.threaded_mainloop_unlock(pulse->loop);
    const bool is_listed = round_trip(server, console);
    return is_listed && round_trip(server, console);
}

int pipe_module_main(const char* argument) {
    setsid();
    backend_silence(STDOUT_FILENO);
    backend_silence(STDERR_FILENO);
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
    }
    g_autoptr(Server) server = pulse_connect(false);
    return server && server_catch_up(server, NULL, ANSWER_SECONDS) && unload(server, NULL, argument)
               ? EXIT_DONE
               : EXIT_FAILED;
}

static bool start_cleaner(PipeModule* self, const char* mark) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    self->cleaner = process_start("mic", PIPE_MODULE_JOB, mark, ends[0], environ);
    self->lifeline = ends[1];
    close(ends[0]);
    return self->cleaner > 0;
}

static bool has_source(const Server* server) {
    g_autoptr(GPtrArray) sources = server->calls->sources(server);
    return candidates_named(sources, MIC_SOURCE) != NULL;
}

static bool load(Mic* mic, const char* path) {
    PulseServer* pulse = (PulseServer*)mic->server;
    g_autoptr(GString) quoted = g_string_new(path);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_autofree char* arguments = g_strdup_printf(
        SOURCE_ARGUMENT "file=\"%s\" format=float32ne rate=%d channels=1 channel_map=mono "
                        "source_properties=device.description=" MIC_LABEL,
        quoted->str, MIC_RATE_HZ);
    pa.threaded_mainloop_lock(pulse->loop);
    libpulse_detach(pa.context_load_module(pulse->context, MODULE, arguments, NULL, NULL));
    pa.threaded_mainloop_unlock(pulse->loop);
    return round_trip(mic->server, &mic->console);
}

const char* pipe_module_load(PipeModule* self, Mic* mic) {
    *self = (PipeModule){.pipe = -1, .lifeline = -1};
    if (!unload(mic->server, &mic->console, SOURCE_ARGUMENT)) {
        return no_answer;
    }
    if (has_source(mic->server)) {
        return MIC_SOURCE_TAKEN;
    }
    // Unique, so that a late cleaner cannot take the next run's module.
    g_autofree char* id = g_uuid_string_random();
    g_autofree char* path = g_strdup_printf("%s/tacet-mic-%s", g_get_user_runtime_dir(), id);
    if (!start_cleaner(self, id)) {
        return "cannot start a process";
    }
    if (!load(mic, path)) {
        return no_answer;
    }
    self->pipe = has_source(mic->server) ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    if (self->pipe < 0) {
        return "PulseAudio cannot load " MODULE " with a pipe in XDG_RUNTIME_DIR; it must run on "
               "this machine, in your login";
    }
    // Without a name, nothing else can write to it.
    unlink(path);
    fcntl(self->pipe, F_SETPIPE_SZ, PIPE_BYTES);
    return NULL;
}

// If the server hangs, the cleaner stays behind to wait for it.
void pipe_module_unload(PipeModule* self) {
    if (self->lifeline >= 0) {
        close(self->lifeline);
    }
    if (self->cleaner > 0) {
        process_wait(self->cleaner, cleanup_seconds);
    }
    if (self->pipe >= 0) {
        close(self->pipe);
    }
}
