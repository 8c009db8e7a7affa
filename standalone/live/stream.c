#include "live/stream.h"

#include "live/clock.h"
#include "live/watchdog.h"

#include <math.h>

enum { TICKS_PER_WINDOW = 5, TICK_US = 1000 * WATCHDOG_WINDOW_MS / TICKS_PER_WINDOW };

static const PaStreamCallbackFlags trouble =
    paInputUnderflow | paInputOverflow | paOutputUnderflow | paOutputOverflow;
// Until the buffers have filled, the flags and times mean nothing.
static const double settling_seconds = 0.1;
static const float speaking_voice = 0.2F;

typedef struct {
    const StreamSetup* setup;
    Panel* panel;
    Ring* ring;
    StreamLink* link;
    Backend backend;
    GString* problem;
    Processor* processor;
    PaStream* stream;
    unsigned outputs;
    double output_seconds; ///< The length of the playback buffer.

    // The callback's, while the stream runs.
    uint64_t frames;
    double started_at;
    bool was_troubled;
    _Atomic float delay_ms; ///< NaN while settling.
    _Atomic float late_ms;

    LatencyWatchdog watchdog;
    unsigned ticks;
    LatencyReading least;
    double total_ms;
} Stream;

static void note_timing(Stream* self, const PaStreamCallbackTimeInfo* time,
                        PaStreamCallbackFlags flags) {
    const double now = clock_seconds();
    const double carried = (double)self->frames / self->link->route.rate_hz;
    self->started_at = self->frames == 0 ? now : self->started_at;
    if (carried < self->output_seconds + settling_seconds) {
        return;
    }
    atomic_store_explicit(&self->late_ms, (float)(1000 * (now - self->started_at - carried)),
                          memory_order_relaxed);
    const bool is_troubled = (flags & trouble) != 0;
    if (is_troubled && !self->was_troubled) {
        ++self->panel->dropouts;
    }
    self->was_troubled = is_troubled;
    const double end = self->outputs > 0 ? time->outputBufferDacTime : time->currentTime;
    atomic_store_explicit(&self->delay_ms, (float)(1000 * (end - time->inputBufferAdcTime)),
                          memory_order_relaxed);
}

static int on_audio(const void* input, void* output, unsigned long count,
                    const PaStreamCallbackTimeInfo* time, PaStreamCallbackFlags flags, void* data) {
    Stream* self = data;
    const float* const* channels = input;
    processor_run(self->processor, channels + self->setup->route.first_channel, output,
                  self->outputs, count);
    note_timing(self, time, flags);
    self->frames += count;
    // Playback can go on calling when the microphone has gone.
    if (!(flags & paInputUnderflow)) {
        atomic_fetch_add_explicit(&self->link->heartbeats, 1, memory_order_relaxed);
    }
    return paContinue;
}

static bool check(Stream* self, PaError error) {
    if (error != paNoError) {
        g_string_printf(self->problem, "cannot open '%s': %s", self->link->route.input.name,
                        self->backend.error_text(error));
    }
    return error == paNoError;
}

static bool start(Stream* self) {
    self->frames = 0;
    self->delay_ms = NAN;
    self->ticks = 0;
    return check(self, self->backend.start_stream(self->stream));
}

static void close_stream(Stream* self) {
    if (self->stream) {
        self->backend.stop_stream(self->stream);
        self->backend.close_stream(self->stream);
        self->stream = NULL;
    }
}

static bool open_stream(Stream* self, bool plays) {
    const Backend* backend = &self->backend;
    const Route* route = &self->link->route;
    PaStreamParameters input;
    PaStreamParameters output;
    route_parameters(backend, &self->setup->route, route, plays, &input, &output);
    self->outputs = plays ? route->outputs : 0;
    // Any fixed block size would make PortAudio add a buffer.
    if (!check(self,
               backend->open_stream(&self->stream, &input, plays ? &output : NULL, route->rate_hz,
                                    paFramesPerBufferUnspecified, paNoFlag, on_audio, self))) {
        self->stream = NULL;
        return false;
    }
    // Ahead of a sound server, a callback that waits for it by spinning would starve it.
    if (route_is_direct(route, plays) && backend->raise_alsa_priority) {
        backend->raise_alsa_priority(self->stream, 1);
    }
    self->output_seconds = backend->stream_info(self->stream)->outputLatency;
    // The input should hold no more than the output does.
    self->watchdog = watchdog_begin(2 * 1000 * self->output_seconds);
    return start(self);
}

// The output is left closed until it is wanted: capture alone catches up after a stall and loses
// nothing. JACK never falls behind, and reopening would undo the user's connections.
static bool follow_playback(Stream* self) {
    const Route* route = &self->link->route;
    Panel* panel = self->panel;
    const bool plays = panel->can_monitor && (panel->monitor || route->host == paJACK);
    if (self->stream && (!plays || self->outputs > 0)) {
        return true;
    }
    close_stream(self);
    if (open_stream(self, plays && route->outputs > 0)) {
        return true;
    }
    // An output that turns out to be busy must not end a recording that never asked for it.
    if (!plays || self->setup->route.needs_playback) {
        return false;
    }
    close_stream(self);
    panel->can_monitor = false;
    panel->monitor = false;
    return open_stream(self, false);
}

static bool watch_delay(Stream* self) {
    const double delay_ms = (double)self->delay_ms;
    if (isnan(delay_ms)) {
        return true;
    }
    LatencyReading* least = &self->least;
    if (self->ticks == 0) {
        *least = (LatencyReading){HUGE_VAL, HUGE_VAL};
        self->total_ms = 0;
    }
    least->delay_ms = fmin(least->delay_ms, delay_ms);
    least->late_ms = fmin(least->late_ms, (double)self->late_ms);
    self->total_ms += delay_ms;
    if (++self->ticks < TICKS_PER_WINDOW) {
        return true;
    }
    self->ticks = 0;
    Panel* panel = self->panel;
    panel->device_ms = (float)fmax(self->total_ms / TICKS_PER_WINDOW, 0);
    least->block_ms = (double)panel->block_ms;
    least->is_speaking = panel->meters[TACET_METER_VOICE] > speaking_voice;
    if (self->outputs == 0 || self->link->route.host == paJACK ||
        !watchdog_wants_restart(&self->watchdog, least)) {
        return true;
    }
    ++panel->dropouts;
    self->backend.stop_stream(self->stream);
    return start(self);
}

static StreamState prepare(Stream* self) {
    const StreamSetup* setup = self->setup;
    Route* route = &self->link->route;
    if (!backend_open(&self->backend, self->problem)) {
        return self->backend.initialize ? STREAM_ABSENT : STREAM_REFUSED;
    }
    const RouteResult result = route_find(&self->backend, &setup->route, route, self->problem);
    if (result != ROUTE_FOUND) {
        return result == ROUTE_ABSENT ? STREAM_ABSENT : STREAM_REFUSED;
    }
    const ProcessorSetup processing = {
        &setup->settings,
        self->panel,
        route->rate_hz,
        setup->route.channels,
        self->ring,
        setup->seconds,
        setup->route.mixes ? (unsigned)route_input_channels(&self->backend, &setup->route, route)
                           : 0};
    self->panel->is_unverified = route_is_served(route);
    const TacetStatus status = processor_new(&processing, &self->processor);
    if (status != TACET_OK) {
        g_string_assign(self->problem, tacet_status_text(status));
        return STREAM_REFUSED;
    }
    self->panel->can_monitor = route->outputs > 0;
    return follow_playback(self) ? STREAM_READY : STREAM_ABSENT;
}

void stream_run(const StreamSetup* setup, Panel* panel, Ring* ring, StreamLink* link) {
    g_autoptr(GString) problem = g_string_new(NULL);
    Stream self = {setup, panel, ring, link, .problem = problem};
    StreamState state = prepare(&self);
    while (state == STREAM_READY && !link->should_stop) {
        link->state = state;
        g_usleep(TICK_US);
        if (!link->should_stop && !(follow_playback(&self) && watch_delay(&self))) {
            state = STREAM_ABSENT;
        }
    }
    g_strlcpy(link->problem, problem->str, sizeof link->problem);
    link->state = state;
    close_stream(&self);
    if (self.processor) {
        self.backend.terminate();
    }
    processor_free(self.processor);
}
