#include "live/server/pulse.h"
#include "live/clock.h"
#include "mic/callers.h"
#include "mic/pipe_module.h"
#include "mic/sources.h"

#include <unistd.h>

// A chunk is within PIPE_BUF, so the pipe takes all of it or none.
enum { CHUNK = 512, BUFFER_MS = 10, BACKLOG_MS = 500, SILENCE_US = 20000 };

static const double retry_seconds = 0.5;

/// Used under the lock of libpulse's loop, whose thread carries the audio.
typedef struct {
    Mic* mic;
    PulseServer* pulse;
    PipeModule module;
    Callers callers;
    bool is_in_use; ///< A program records. Otherwise the server leaves the pipe unread.
    pa_stream* capture;
    unsigned microphone; ///< The number of the source that `capture` is on.
    unsigned channels;
    bool has_audio; ///< From `capture`.
    double retry_at;
    pa_time_event* timer;
    pa_usec_t silent_since; ///< 0 while the timer rests.
    float inputs[PA_CHANNELS_MAX][CHUNK];
    float output[CHUNK];
} PipeSource;

static bool send_output(PipeSource* self, size_t count) {
    return !self->is_in_use || write(self->module.pipe, self->output, count * sizeof(float)) > 0;
}

static bool clean_chunk(PipeSource* self, const float* frames, size_t count) {
    const unsigned channel = self->mic->request->channel;
    const float* inputs[PA_CHANNELS_MAX] = {0};
    for (unsigned input = 0; input < (channel > 0 ? 1 : self->channels); ++input) {
        const float* samples = frames + (channel > 0 ? channel - 1 : input);
        for (size_t index = 0; index < count; ++index) {
            self->inputs[input][index] = samples[index * self->channels];
        }
        inputs[input] = self->inputs[input];
    }
    processor_run(self->mic->processor, inputs, (float* const[]){self->output}, 1, count);
    return send_output(self, count);
}

static void on_audio(pa_stream* stream, G_GNUC_UNUSED size_t ready, void* data) {
    PipeSource* self = data;
    Panel* panel = self->mic->panel;
    const void* bytes = NULL;
    size_t size = 0;
    bool is_whole = true;
    while (pa.stream_peek(stream, &bytes, &size) == 0 && size > 0) {
        const size_t count = bytes ? size / (self->channels * sizeof(float)) : 0;
        is_whole &= bytes != NULL;
        for (size_t done = 0; done < count; done += CHUNK) {
            is_whole &= clean_chunk(self, (const float*)bytes + done * self->channels,
                                    MIN(count - done, CHUNK));
        }
        pa.stream_drop(stream);
    }
    self->has_audio = true;
    panel->dropouts += !is_whole;
}

// A pipe source has no clock, so without this a program would wait instead of hearing silence.
static void on_timer(G_GNUC_UNUSED pa_mainloop_api* api, pa_time_event* timer,
                     G_GNUC_UNUSED const struct timeval* time, void* data) {
    PipeSource* self = data;
    if (!self->is_in_use || self->has_audio) {
        self->silent_since = 0;
        return;
    }
    const pa_usec_t now = pa.rtclock_now();
    const pa_usec_t elapsed_ms = (now - self->silent_since) / PA_USEC_PER_MSEC;
    const size_t count = (size_t)MIN(elapsed_ms, BACKLOG_MS) * MIC_RATE_HZ / 1000;
    memset(self->output, 0, sizeof self->output);
    for (size_t done = 0; done < count; done += CHUNK) {
        send_output(self, MIN(count - done, CHUNK));
    }
    self->silent_since += elapsed_ms * PA_USEC_PER_MSEC;
    pa.context_rttime_restart(self->pulse->context, timer, now + SILENCE_US);
}

static void close_capture(PipeSource* self) {
    if (self->capture) {
        pa.stream_set_read_callback(self->capture, NULL, NULL);
        pa.stream_disconnect(self->capture);
        pa.stream_unref(self->capture);
        self->capture = NULL;
        self->has_audio = false;
        processor_rewind(self->mic->processor);
    }
}

// The server ends a stream that it may not move, where it would have given it another source.
static void open_capture(PipeSource* self, const Candidate* microphone) {
    const MicRequest* request = self->mic->request;
    const double buffer_ms = request->buffer_ms > 0 ? request->buffer_ms : BUFFER_MS;
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, MIC_RATE_HZ, (uint8_t)microphone->channels};
    const uint32_t frame_bytes = microphone->channels * (uint32_t)sizeof(float);
    const pa_buffer_attr buffer = {
        .maxlength = frame_bytes * (uint32_t)((buffer_ms + BACKLOG_MS) * MIC_RATE_HZ / 1000),
        .fragsize = frame_bytes * (uint32_t)(buffer_ms * MIC_RATE_HZ / 1000)};
    const int flags = PA_STREAM_DONT_MOVE | PA_STREAM_ADJUST_LATENCY | PA_STREAM_NO_REMAP_CHANNELS |
                      PA_STREAM_NO_REMIX_CHANNELS;
    pa_channel_map map;
    pa.channel_map_init_extend(&map, format.channels, PA_CHANNEL_MAP_DEFAULT);
    self->microphone = microphone->number;
    self->channels = microphone->channels;
    self->mic->panel->device_ms = (float)buffer_ms;
    processor_set_inputs(self->mic->processor, request->channel > 0 ? 1 : self->channels);
    self->capture = pa.stream_new(self->pulse->context, "Noise reduction", &format, &map);
    if (self->capture) {
        pa.stream_set_read_callback(self->capture, on_audio, self);
        pa.stream_connect_record(self->capture, microphone->name, &buffer,
                                 (pa_stream_flags_t)flags);
    }
}

static void follow_microphone(PipeSource* self) {
    const Candidate* microphone = self->mic->microphone;
    const bool is_wanted =
        microphone && (self->is_in_use || instance_is_watched(self->mic->instance));
    const pa_stream_state_t state =
        self->capture ? pa.stream_get_state(self->capture) : PA_STREAM_TERMINATED;
    if (self->capture && !PA_STREAM_IS_GOOD(state)) {
        self->retry_at = self->has_audio ? 0 : clock_seconds() + retry_seconds;
        close_capture(self);
    } else if (state == PA_STREAM_READY && (!is_wanted || microphone->number != self->microphone)) {
        close_capture(self);
    }
    if (is_wanted && !self->capture && clock_seconds() >= self->retry_at) {
        open_capture(self, microphone);
    }
    panel_set_state(self->mic->panel, !microphone || (is_wanted && !self->capture) ? RUN_WAITING
                                      : is_wanted                                  ? RUN_ACTIVE
                                                                                   : RUN_IDLE);
}

static void follow_listeners(PipeSource* self, bool is_in_use) {
    // What one program left unread must not reach the next.
    while (self->is_in_use && !is_in_use &&
           read(self->module.pipe, self->output, sizeof self->output) > 0) {
    }
    self->is_in_use = is_in_use;
}

static void keep_time(PipeSource* self) {
    if (self->is_in_use && !self->has_audio && self->silent_since == 0) {
        self->silent_since = pa.rtclock_now();
        pa.context_rttime_restart(self->pulse->context, self->timer,
                                  self->silent_since + SILENCE_US);
    }
}

static const char* step(PipeSource* self) {
    Mic* mic = self->mic;
    const Candidate* source = candidates_named(self->pulse->known->sources, MIC_SOURCE);
    if (!source) {
        return MIC_SOURCE_REMOVED;
    }
    if (mic->microphone && mic->request->channel > mic->microphone->channels) {
        return MIC_NO_SUCH_CHANNEL;
    }
    pa.threaded_mainloop_lock(self->pulse->loop);
    callers_follow(&self->callers, self->pulse, source);
    follow_listeners(self, source->is_in_use);
    follow_microphone(self);
    keep_time(self);
    pa.threaded_mainloop_unlock(self->pulse->loop);
    if (mic->microphone) {
        mic_announce(mic, " and one buffer");
    }
    return NULL;
}

static const char* serve(PipeSource* self) {
    pa_threaded_mainloop* loop = self->pulse->loop;
    pa.threaded_mainloop_lock(loop);
    self->timer = pa.context_rttime_new(self->pulse->context, PA_USEC_INVALID, on_timer, self);
    pa.threaded_mainloop_unlock(loop);
    const char* problem = NULL;
    while (!problem && mic_wait(self->mic)) {
        problem = step(self);
    }
    pa.threaded_mainloop_lock(loop);
    close_capture(self);
    pa.threaded_mainloop_get_api(loop)->time_free(self->timer);
    pa.threaded_mainloop_unlock(loop);
    return problem;
}

const char* pulse_offer(Mic* mic) {
    g_autofree PipeSource* self = g_new0(PipeSource, 1);
    self->mic = mic;
    self->pulse = (PulseServer*)mic->server;
    const char* problem = pipe_module_load(&self->module, mic);
    problem = problem ? problem : serve(self);
    callers_clear(&self->callers);
    pipe_module_unload(&self->module);
    return problem;
}
