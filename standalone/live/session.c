#include "live/session.h"

#include "cli/messages.h"
#include "live/clock.h"
#include "live/console.h"
#include "live/display.h"
#include "live/pin.h"
#include "live/worker.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// A recording lags by the time between checks of its source, which a pipe's reader would notice.
enum { PIPE_TICK_MS = 20 };

static const double retry_seconds = 0.5;
static const double stuck_seconds = 3;
static const double last_check_seconds = 2;

typedef struct {
    const LiveRequest* request;
    Worker worker;
    Panel* panel;
    Console console;
    Pin pin;
    Recorder* recorder;
    uint64_t frames_asked;    ///< In the ring when the server was last asked about their source.
    uint64_t frames_verified; ///< Known to be from the microphone.
    double ask_at;
    bool has_run;
    char* failure;
    double retry_at;
    double waited_seconds;
    unsigned cause_hash; ///< Of the last reason given for waiting.
} Session;

static void describe_route(const Session* self) {
    const Route* route = &self->worker.link->route;
    const Console* console = &self->console;
    g_autofree char* source =
        self->pin.label ? g_strdup_printf(" (%s)", self->pin.label) : g_strdup("");
    console_say(console, "Cleaning '%s'%s at %u Hz, %s.", route->input.name, source, route->rate_hz,
                self->request->stream.route.channels == 1 ? "mono" : "stereo");
    if (!self->panel->can_monitor) {
        console_say(console, "There is no output to play it on.");
    } else if (self->panel->monitor) {
        console_say(console, "Playing on '%s'.", route->output.name);
    } else {
        console_say(console,
                    "Playback is muted, so that speakers cannot howl. With headphones, %s.",
                    console->has_display ? "press p" : "give --monitor, or press p in a terminal");
    }
}

static void on_ready(Session* self) {
    const Route* route = &self->worker.link->route;
    panel_set_state(self->panel, RUN_ACTIVE);
    self->cause_hash = 0;
    if (self->has_run) {
        console_say(&self->console, "'%s' is back.",
                    self->pin.label ? self->pin.label : route->input.name);
        return;
    }
    self->has_run = true;
    describe_route(self);
    if (self->panel->is_recording) {
        g_autoptr(GError) error = NULL;
        self->recorder =
            recorder_start(&self->request->recording, self->worker.ring, route->rate_hz, &error);
        self->failure = error ? g_strdup(error->message) : NULL;
    }
}

/// Lets the audio so far be recorded, up to that count of the ring's frames, and played.
static void accept_audio(Session* self, uint64_t frames) {
    if (self->panel->state != RUN_ACTIVE) {
        on_ready(self);
    }
    self->panel->is_unverified = false;
    self->frames_verified = frames;
    if (self->recorder) {
        recorder_release(self->recorder, frames);
    }
}

/// Ends the worker, and forgets whatever it brought that may not be from the microphone.
static void end_stream(Session* self) {
    Ring* ring = self->worker.ring;
    worker_kill(&self->worker);
    if (ring->written > self->frames_verified) {
        ring->written = self->frames_verified;
        self->panel->frames = self->frames_verified + self->panel->frames_lost;
    }
}

static void on_absent(Session* self, const char* problem, bool may_return) {
    end_stream(self);
    if (!may_return || !self->request->reconnects) {
        self->failure = g_strdup(problem);
        return;
    }
    if (g_str_hash(problem) != self->cause_hash) {
        self->cause_hash = g_str_hash(problem);
        console_say(&self->console, "Waiting: %s", problem);
    }
    panel_set_state(self->panel, RUN_WAITING);
    self->retry_at = clock_seconds() + retry_seconds;
}

static void on_source_lost(Session* self) {
    g_autofree char* problem =
        g_strdup_printf(self->has_run ? "'%s' stopped sending audio: %s" : "cannot use '%s': %s",
                        self->worker.link->route.input.name, self->pin.problem);
    on_absent(self, problem, true);
}

static void start_stream(Session* self) {
    self->retry_at = 0;
    if (pin_is_available(&self->pin, &self->console)) {
        g_auto(GStrv) environment = pin_begin_stream(&self->pin);
        worker_start(&self->worker, environment);
    } else {
        on_source_lost(self);
    }
}

static void on_source_moved(Session* self) {
    end_stream(self);
    if (self->panel->state == RUN_ACTIVE) {
        ++self->panel->dropouts;
        console_say(&self->console, "The sound server switched sources; going back to '%s'.",
                    self->pin.label);
    }
    start_stream(self);
}

static void ask_source(Session* self) {
    self->frames_asked = self->worker.ring->written;
    // The answer ends a wait, and must not bring the next question at once.
    self->ask_at = clock_seconds() + self->console.tick_ms / 2000.0;
    pin_ask(&self->pin, &self->console);
}

static void follow_source(Session* self, PinState source) {
    if (source == PIN_LOST) {
        on_source_lost(self);
    } else if (source == PIN_MOVED) {
        on_source_moved(self);
    } else if (source == PIN_HELD) {
        accept_audio(self, self->frames_asked);
    }
}

static void supervise(Session* self) {
    const PinState source = pin_check(&self->pin);
    if (self->retry_at > 0) {
        if (clock_seconds() >= self->retry_at) {
            start_stream(self);
        }
        return;
    }
    const StreamLink* link = self->worker.link;
    const StreamState state = worker_check(&self->worker);
    if (state == STREAM_READY && !route_is_served(&link->route)) {
        accept_audio(self, UINT64_MAX);
    } else if (state == STREAM_READY) {
        follow_source(self, source);
        if (source <= PIN_HELD && link->heartbeats > 0 && clock_seconds() >= self->ask_at &&
            !pin_is_asking(&self->pin)) {
            ask_source(self);
        }
    } else if (state != STREAM_STARTING) {
        on_absent(self, link->problem, state == STREAM_ABSENT);
    }
}

/// Verifies the last of the audio while its stream is still there to ask about.
static void finish_stream(Session* self) {
    if (self->recorder && self->worker.process > 0 && self->pin.has_asked) {
        ask_source(self);
        if (pin_is_asking(&self->pin)) {
            server_catch_up(self->pin.server, NULL, last_check_seconds);
        }
        const PinState source = pin_check(&self->pin);
        if (source == PIN_HELD) {
            accept_audio(self, self->frames_asked);
        } else if (source == PIN_LOST) {
            on_source_lost(self);
        }
    }
    worker_stop(&self->worker);
    end_stream(self);
}

// Time spent waiting counts, so that --seconds ends a run whose device never comes.
static bool is_time_up(const Session* self) {
    const double left = self->request->stream.seconds - panel_seconds(self->panel);
    const unsigned rate_hz = self->panel->rate_hz;
    const bool is_complete = self->has_run && left * rate_hz < 1;
    return self->request->stream.seconds > 0 && (is_complete || left < self->waited_seconds);
}

static void serve(Session* self) {
    start_stream(self);
    while (!self->failure && !is_time_up(self) &&
           !(self->recorder && recorder_has_ended(self->recorder))) {
        const double before = clock_seconds();
        if (!console_wait(&self->console, pin_descriptor(&self->pin))) {
            break;
        }
        supervise(self);
        if (self->panel->state == RUN_WAITING) {
            self->waited_seconds += clock_seconds() - before;
        }
    }
    finish_stream(self);
}

/// Waits for as long as a slow reader takes, unless the user has asked to stop and nothing moves.
static bool drain(Session* self) {
    const Ring* ring = self->worker.ring;
    uint64_t read = ring->read;
    double moved_at = clock_seconds();
    recorder_finish(self->recorder);
    while (!recorder_has_ended(self->recorder)) {
        console_wait(&self->console, recorder_descriptor(self->recorder));
        if (ring->read != read) {
            read = ring->read;
            moved_at = clock_seconds();
        } else if (self->console.was_stopped && clock_seconds() - moved_at > stuck_seconds) {
            return false;
        }
    }
    return true;
}

static int finish_recording(Session* self) {
    const Ring* ring = self->worker.ring;
    if (!drain(self)) {
        // The thread is stuck in a write, so it cannot be joined.
        _exit(fail("the recording is not being taken; %.0f frames are lost",
                   (double)(self->panel->frames_lost + ring->written - ring->read)));
    }
    g_autoptr(GError) error = NULL;
    if (!recorder_free(self->recorder, &error)) {
        return fail("%s; the recording ends there", error->message);
    }
    const double lost = (double)self->panel->frames_lost;
    if (lost > 0) {
        return fail("the recording could not keep up, and lacks %.0f frames (%.1f s)", lost,
                    lost / self->panel->rate_hz);
    }
    for (Track track = 0; track < TRACK_COUNT; ++track) {
        const char* path = self->request->recording.paths[track];
        if (path && strcmp(path, "-") != 0) {
            console_say(&self->console, "Saved %s.", path);
        }
    }
    return EXIT_DONE;
}

static int conclude(Session* self) {
    console_hide(&self->console);
    int status = EXIT_DONE;
    if (self->failure) {
        status = fail("%s", self->failure);
    } else if (!self->console.was_stopped && self->waited_seconds > 0 &&
               self->panel->state == RUN_WAITING) {
        status = fail("the time ran out while the device was away");
    }
    if (self->recorder) {
        const int recorded = finish_recording(self);
        status = MAX(status, recorded);
    }
    if (self->has_run) {
        g_autoptr(GString) summary = g_string_new(NULL);
        display_summary(self->panel, summary);
        console_say(&self->console, "%s", summary->str);
    }
    return status;
}

int session_run(const LiveRequest* request) {
    const Recording* recording = &request->recording;
    Session self = {request};
    if (!worker_init(&self.worker, &request->stream)) {
        return fail("cannot share memory with the audio process: %s", strerror(errno));
    }
    self.panel = self.worker.panel;
    self.panel->monitor = request->stream.route.needs_playback;
    self.panel->is_recording = recording->paths[TRACK_CLEAN] || recording->paths[TRACK_RAW];
    self.console = console_open(self.panel, request->is_quiet ? CONSOLE_QUIET : CONSOLE_ALWAYS);
    if (recording_has_reader(recording)) {
        self.console.tick_ms = PIPE_TICK_MS;
    }
    serve(&self);
    const int status = conclude(&self);
    pin_clear(&self.pin);
    g_free(self.failure);
    return status;
}
