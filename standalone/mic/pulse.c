#include "cli/messages.h"
#include "live/clock.h"
#include "live/worker.h"
#include "mic/pactl.h"
#include "mic/servers.h"
#include "mic/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ALSA_DEVICE "pulse"

enum { BUFFER_MS = 30, RATE_HZ = 48000, READ_BYTES = 4096 };

static const double retry_seconds = 0.5;
static const char server_gone[] = "PulseAudio has gone";

typedef struct {
    Mic* mic;
    Worker worker;
    int events;
    GString* unread;
    unsigned source;
    unsigned microphone;
    bool is_recorded;
    bool has_run;
    double refresh_at; ///< 0 while nothing has changed.
    const char* problem;
} Pulse;

typedef struct {
    pid_t process;
    int lifeline;
} Janitor;

/// Starts a process that unloads the modules once this one and its worker have ended, however they
/// end. Any sooner, and the server would move the worker's sound to the speakers.
static Janitor janitor_start(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return (Janitor){-1, -1};
    }
    const pid_t process = fork();
    if (process == 0) {
        setsid();
        close(ends[1]);
        char byte = 0;
        while (read(ends[0], &byte, 1) < 0 && errno == EINTR) {
        }
        pactl_unload();
        _exit(EXIT_DONE);
    }
    close(ends[0]);
    return (Janitor){process, ends[1]};
}

static void start_worker(Pulse* self, const Candidate* microphone) {
    const unsigned channel = self->mic->request->channel;
    if (channel > microphone->channels) {
        self->problem = MIC_NO_SUCH_CHANNEL;
        return;
    }
    self->worker.setup.route.source_channels = channel > 0 ? microphone->channels : 0;
    setenv("PULSE_SOURCE", microphone->name, 1);
    setenv("PULSE_SINK", PACTL_SINK, 1);
    worker_start(&self->worker, ORDER_PAUSE);
}

static void refresh(Pulse* self) {
    g_autoptr(GPtrArray) sources = pactl_sources(&self->source);
    self->refresh_at = 0;
    if (!sources || self->source == PACTL_NO_SOURCE) {
        self->problem = sources ? "something else has removed the source" : server_gone;
        return;
    }
    const Candidate* microphone = mic_find(self->mic, sources);
    const unsigned number = microphone ? microphone->number : PACTL_NO_SOURCE;
    if (number != self->microphone) {
        worker_kill(&self->worker);
        self->microphone = number;
    }
    if (microphone && self->worker.process == 0) {
        start_worker(self, microphone);
    }
    self->is_recorded = pactl_is_recorded(self->source);
}

static bool is_removal(const char* events, unsigned source) {
    g_autofree char* line = g_strdup_printf("'remove' on source #%u\n", source);
    return strstr(events, line) != NULL;
}

static void read_events(Pulse* self) {
    char bytes[READ_BYTES];
    const ssize_t count = read(self->events, bytes, sizeof bytes);
    if (count == 0) {
        self->problem = server_gone;
    }
    if (count <= 0) {
        return;
    }
    const char* text = g_string_append_len(self->unread, bytes, count)->str;
    const char* last = strrchr(text, '\n');
    g_autofree char* events = g_strndup(text, last ? (size_t)(last - text) + 1 : 0);
    g_string_erase(self->unread, 0, (gssize)strlen(events));
    // The server is moving the streams to other devices, so there is no time to ask it anything.
    if (is_removal(events, self->microphone) || is_removal(events, self->source)) {
        worker_kill(&self->worker);
    }
    if (strstr(events, "'new' on source #") || strstr(events, "'remove' on source #")) {
        refresh(self);
    } else if (strstr(events, " on source-output #")) {
        self->is_recorded = pactl_is_recorded(self->source);
    }
}

static Activity tend_worker(Pulse* self) {
    if (self->worker.process == 0) {
        return ACTIVITY_WAITING;
    }
    const StreamState state = worker_check(&self->worker);
    const StreamLink* link = self->worker.link;
    if (state == STREAM_STARTING) {
        return ACTIVITY_STARTING;
    }
    if (!self->has_run &&
        (state != STREAM_READY || strcmp(link->route.input.name, ALSA_DEVICE) != 0)) {
        self->problem = state == STREAM_REFUSED
                            ? link->problem
                            : "cannot reach PulseAudio through ALSA, whose '" ALSA_DEVICE
                              "' plugin is needed (Debian: libasound2-plugins)";
        return ACTIVITY_WAITING;
    }
    if (state != STREAM_READY) {
        console_say(&self->mic->console, "Starting again: %s", link->problem);
        self->refresh_at = clock_seconds() + retry_seconds;
        return ACTIVITY_WAITING;
    }
    if (!self->has_run) {
        self->has_run = true;
        mic_announce(self->mic, " and two buffers");
    }
    const bool is_wanted = self->is_recorded || instance_is_watched(&self->mic->instance);
    worker_order(&self->worker, is_wanted ? ORDER_RUN : ORDER_PAUSE);
    return is_wanted ? ACTIVITY_RUNNING : ACTIVITY_IDLE;
}

static void follow_server(Pulse* self) {
    refresh(self);
    // pactl does not say when it has begun to listen, so look once more after it surely has.
    self->refresh_at = clock_seconds() + 1;
    while (!self->problem && mic_wait(self->mic, self->events)) {
        read_events(self);
        if (self->refresh_at > 0 && clock_seconds() >= self->refresh_at && !self->problem) {
            refresh(self);
        }
        panel_set_activity(self->mic->instance.panel, tend_worker(self));
    }
    worker_stop(&self->worker);
}

static const char* offer(Mic* mic) {
    const MicRequest* request = mic->request;
    const RouteRequest route = {.input = ALSA_DEVICE,
                                .output = ALSA_DEVICE,
                                .needs_playback = true,
                                .rate_hz = RATE_HZ,
                                .channels = 1,
                                .first_channel = MAX(request->channel, 1) - 1,
                                .buffer_ms =
                                    request->buffer_ms > 0 ? request->buffer_ms : BUFFER_MS};
    g_autoptr(GString) unread = g_string_new(NULL);
    Pulse self = {mic, .unread = unread, .microphone = PACTL_NO_SOURCE};
    self.worker.setup = (StreamSetup){&request->settings, route, mic->instance.panel,
                                      .is_verbose = request->is_verbose};
    const GPid listener = tool_start((const char*[]){"pactl", "subscribe", NULL}, &self.events);
    if (listener == 0) {
        return "cannot run pactl";
    }
    g_unix_set_fd_nonblocking(self.events, TRUE, NULL);
    follow_server(&self);
    kill(listener, SIGKILL);
    waitpid(listener, NULL, 0);
    close(self.events);
    return self.problem;
}

static int serve(Mic* mic) {
    pactl_unload();
    const Janitor janitor = janitor_start();
    if (janitor.process < 0) {
        return mic_fail(mic, "cannot start a process");
    }
    const char* problem =
        pactl_load() ? offer(mic) : "PulseAudio refuses to load a null sink and a source";
    close(janitor.lifeline);
    waitpid(janitor.process, NULL, 0);
    return problem ? mic_fail(mic, problem) : EXIT_DONE;
}

static GPtrArray* list(void) {
    unsigned own = 0;
    return pactl_sources(&own);
}

const Server pulse_server = {list, serve};
