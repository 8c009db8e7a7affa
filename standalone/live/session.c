#include "live/session.h"

#include "cli/messages.h"
#include "live/clock.h"
#include "live/console.h"
#include "live/display.h"
#include "live/worker.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const double retry_seconds = 0.5;
static const double stuck_seconds = 3;

typedef struct {
    const LiveRequest* request;
    Panel* panel;
    Console console;
    Worker worker;
    Recorder* recorder;
    bool has_run;
    bool was_stopped;
    bool has_failed; ///< The worker's `problem` says why.
    double retry_at;
    double waited_seconds;
    unsigned cause_hash; ///< Of the last reason given for waiting.
} Session;

static void describe_route(const Session* self) {
    const Route* route = &self->worker.link->route;
    const Console* console = &self->console;
    console_say(console, "Cleaning '%s' at %u Hz, %s.", route->input.name, route->rate_hz,
                self->request->route.channels == 1 ? "mono" : "stereo");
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
    panel_set_activity(self->panel, ACTIVITY_RUNNING);
    self->cause_hash = 0;
    if (self->has_run) {
        console_say(&self->console, "'%s' is back.", route->input.name);
        return;
    }
    self->has_run = true;
    describe_route(self);
    if (self->worker.setup.ring) {
        self->recorder =
            recorder_start(&self->request->recording, self->worker.setup.ring, route->rate_hz);
    }
}

static void on_absent(Session* self) {
    const char* problem = self->worker.link->problem;
    if (g_str_hash(problem) != self->cause_hash) {
        self->cause_hash = g_str_hash(problem);
        console_say(&self->console, "Waiting: %s", problem);
    }
    panel_set_activity(self->panel, ACTIVITY_WAITING);
    self->retry_at = clock_seconds() + retry_seconds;
}

static void tend_worker(Session* self) {
    if (self->retry_at > 0) {
        if (clock_seconds() >= self->retry_at) {
            self->retry_at = 0;
            worker_start(&self->worker, ORDER_RUN);
        }
        return;
    }
    const StreamState state = worker_check(&self->worker);
    if (state == STREAM_READY && self->panel->activity != ACTIVITY_RUNNING) {
        on_ready(self);
    } else if (state == STREAM_ABSENT && self->request->reconnects) {
        on_absent(self);
    } else if (state == STREAM_ABSENT || state == STREAM_REFUSED) {
        self->has_failed = true;
    }
}

// Time spent waiting counts, so that --seconds ends a run whose device never comes.
static bool is_time_up(const Session* self) {
    const double left = self->request->seconds - panel_seconds(self->panel);
    const unsigned rate_hz = self->panel->rate_hz;
    const bool is_complete = self->has_run && left * rate_hz < 1;
    return self->request->seconds > 0 && (is_complete || left < self->waited_seconds);
}

static void serve(Session* self) {
    worker_start(&self->worker, ORDER_RUN);
    while (!self->has_failed && !is_time_up(self) &&
           !(self->recorder && recorder_has_ended(self->recorder))) {
        const double before = clock_seconds();
        if (!console_wait(&self->console, -1)) {
            self->was_stopped = true;
            break;
        }
        tend_worker(self);
        if (self->panel->activity == ACTIVITY_WAITING) {
            self->waited_seconds += clock_seconds() - before;
        }
    }
    worker_stop(&self->worker);
}

/// Waits for as long as a slow reader takes, unless the user has asked to stop and nothing moves.
static bool drain(Session* self) {
    const Ring* ring = self->worker.setup.ring;
    uint64_t read = ring->read;
    double moved_at = clock_seconds();
    recorder_finish(self->recorder);
    while (!recorder_has_ended(self->recorder)) {
        self->was_stopped |= !console_wait(&self->console, recorder_descriptor(self->recorder));
        if (ring->read != read) {
            read = ring->read;
            moved_at = clock_seconds();
        } else if (self->was_stopped && clock_seconds() - moved_at > stuck_seconds) {
            return false;
        }
    }
    return true;
}

static int finish_recording(Session* self) {
    const Ring* ring = self->worker.setup.ring;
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
    if (self->has_failed) {
        status = fail("%s", self->worker.link->problem);
    } else if (!self->was_stopped && self->waited_seconds > 0 &&
               self->panel->activity == ACTIVITY_WAITING) {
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
    Panel* panel = worker_share(sizeof *panel);
    panel_init(panel, &request->settings);
    panel->monitor = request->route.needs_playback;
    panel->is_recording = recording->paths[TRACK_CLEAN] || recording->paths[TRACK_RAW];
    Ring* ring = panel->is_recording ? worker_share(sizeof *ring) : NULL;
    Session self = {
        request,
        panel,
        console_open(panel, request->is_quiet ? CONSOLE_QUIET : CONSOLE_ALWAYS),
        {{&request->settings, request->route, panel, ring, request->seconds, request->is_verbose}},
    };
    serve(&self);
    return conclude(&self);
}
