#include "live/processor.h"

#include "live/clock.h"
#include "live/downmix.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    CHUNK = 512,
    HISTORY = 8192, ///< Holds a chunk and the longest latency.
    READINGS_PER_SECOND = 50,
    FADES_PER_SECOND = 100,
    HOPS_PER_SECOND = 200,
    RING_SECONDS = 8,
};

static const float level_fall_db_per_second = 40;
static const float load_smoothing = 0.05F;

/// What has happened since the panel was last told.
typedef struct {
    size_t frames;
    float input_peak;
    float output_peak;
    double busy_seconds;
    double worst_seconds;
} MeterWindow;

struct Processor {
    ProcessorSetup setup;
    TacetDenoiser* denoiser;
    TacetControls controls;
    /// Whether `listen` is mixed here, for the ears alone, so that it cannot spoil a recording.
    bool spares_recording;
    float clean_gain;
    float raw_gain;
    uint64_t position; ///< Input frames taken.
    uint64_t recorded; ///< The next of them to record.
    uint64_t frames;   ///< Recorded, by this processor and those before it.
    uint64_t frame_limit;
    size_t record_latency; ///< The engine's, except while the recording fades out.
    float record_gain;     ///< Of the cleaned side. Below 0 it is silent for a while yet.
    float record_step;
    MeterWindow window;
    Downmix downmix;
    float mixed[CHUNK];
    float history[TACET_MAX_CHANNELS][HISTORY]; ///< The input, at its position modulo the size.
    float raw[TACET_MAX_CHANNELS][CHUNK];
    float clean[TACET_MAX_CHANNELS][CHUNK];
    float interleaved[2 * TACET_MAX_CHANNELS * CHUNK];
};

static void set_control(Processor* self, TacetControl control, float value) {
    Panel* panel = self->setup.panel;
    if (control == TACET_LEARN && value == 0) {
        panel->profiles_learned += tacet_denoiser_finish_learning(self->denoiser, &panel->learned);
    } else if (control != TACET_LISTEN || !self->spares_recording) {
        tacet_denoiser_set(self->denoiser, control, value);
    }
    self->controls.values[control] = value;
}

static void follow_controls(Processor* self) {
    const Panel* panel = self->setup.panel;
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const float value = atomic_load_explicit(&panel->controls[control], memory_order_relaxed);
        if (value != self->controls.values[control]) {
            set_control(self, control, value);
        }
    }
}

static void restore_learned(Processor* self) {
    const TacetProfileSet* learned = &self->setup.panel->learned;
    for (unsigned channel = 0; channel < learned->count; ++channel) {
        if (tacet_profile_is_valid(&learned->channels[channel])) {
            tacet_denoiser_set_profile(self->denoiser, channel, &learned->channels[channel]);
        }
    }
}

TacetStatus processor_new(const ProcessorSetup* setup, Processor** out) {
    const Settings* settings = setup->settings;
    TacetSetup engine = settings_setup(settings, setup->rate_hz, setup->channels);
    engine.offline = false;
    engine.model = setup->panel->has_fixed_model ? engine.model : NULL;
    TacetDenoiser* denoiser = NULL;
    const TacetStatus status = settings_new_denoiser(settings, &engine, &denoiser);
    *out = NULL;
    if (status != TACET_OK) {
        return status;
    }
    Processor* self = g_new0(Processor, 1);
    self->setup = *setup;
    self->denoiser = denoiser;
    self->controls = settings->controls;
    self->spares_recording = setup->ring && settings->controls.values[TACET_LISTEN] == 0;
    g_assert(TACET_MAX_LATENCY_SECONDS * setup->rate_hz + CHUNK <= HISTORY);
    self->record_gain = 1;
    self->frames = setup->panel->frames;
    self->frame_limit =
        setup->seconds > 0 ? (uint64_t)llround(setup->seconds * setup->rate_hz) : UINT64_MAX;
    if (setup->ring) {
        ring_prepare(setup->ring, 2 * (size_t)setup->channels,
                     RING_SECONDS * (size_t)setup->rate_hz);
    }
    restore_learned(self);
    processor_set_inputs(self, setup->mixed_inputs);
    setup->panel->fixed_latency = (unsigned)tacet_denoiser_latency(denoiser);
    setup->panel->rate_hz = setup->rate_hz;
    *out = self;
    return TACET_OK;
}

void processor_set_inputs(Processor* self, unsigned mixed_inputs) {
    downmix_init(&self->downmix, mixed_inputs, self->setup.rate_hz);
}

void processor_free(Processor* self) {
    if (self) {
        tacet_denoiser_free(self->denoiser);
        g_free(self);
    }
}

// Magnitudes order as their bits do, and integers vectorise where floats, with their NaN, cannot.
static float raise_peak(float peak, const float* samples, size_t count) {
    int32_t highest = 0;
    memcpy(&highest, &peak, sizeof highest);
    for (size_t index = 0; index < count; ++index) {
        int32_t bits = 0;
        memcpy(&bits, &samples[index], sizeof bits);
        highest = MAX(highest, bits & INT32_MAX);
    }
    memcpy(&peak, &highest, sizeof peak);
    return peak;
}

/// Adds the input to the history, and fills `raw` with it as late as the engine's output is.
static void delay_input(Processor* self, const float* const* in, size_t count, size_t latency) {
    for (unsigned channel = 0; channel < self->setup.channels; ++channel) {
        float* history = self->history[channel];
        for (size_t index = 0; index < count; ++index) {
            const float sample = in[channel][index];
            history[(self->position + index) % HISTORY] = isfinite(sample) ? sample : 0;
            self->raw[channel][index] = history[(self->position + index - latency) % HISTORY];
        }
    }
}

/// Records the next frames. Their cleaned side is `clean` from frame `first`, or else silence.
static void record(Processor* self, size_t count, bool has_clean, size_t first) {
    const size_t channels = self->setup.channels;
    const size_t kept = (size_t)MIN(count, self->frame_limit - self->frames);
    for (size_t channel = 0; self->setup.ring && channel < channels; ++channel) {
        float* frame = self->interleaved + channel;
        for (size_t index = 0; index < kept; ++index, frame += 2 * channels) {
            const float gain = self->record_gain + self->record_step * (float)index;
            frame[0] = has_clean ? CLAMP(gain, 0, 1) * self->clean[channel][first + index] : 0;
            frame[channels] = self->history[channel][(self->recorded + index) % HISTORY];
        }
    }
    const size_t taken =
        self->setup.ring ? ring_push(self->setup.ring, self->interleaved, kept) : kept;
    if (taken < kept) {
        self->setup.panel->frames_lost += kept - taken;
    }
    self->recorded += count;
    self->frames += kept;
}

/// When the latency shrinks, some frames never come out of the engine. The recording fades out
/// before that gap, and waits a hop after it for the engine's own change to end.
static void follow_latency(Processor* self, size_t latency) {
    const bool shrinks = latency < self->record_latency;
    const bool is_fading_out = shrinks && self->record_gain > 0;
    self->record_step =
        (is_fading_out ? -1.0F : 1.0F) * HOPS_PER_SECOND / (float)self->setup.rate_hz;
    if (!is_fading_out) {
        self->record_gain = shrinks ? -1 : self->record_gain;
        self->record_latency = latency;
    }
}

/// Records each input frame once, beside its cleaned self, however the latency changes. When it
/// grows, the engine gives some frames again, and they are skipped.
static void record_chunk(Processor* self, size_t count) {
    const size_t latency = self->record_latency;
    while (self->recorded + latency < self->position) {
        record(self, (size_t)MIN(self->position - latency - self->recorded, CHUNK), false, 0);
    }
    const size_t skipped = (size_t)MIN(self->recorded + latency - self->position, count);
    record(self, count - skipped, true, skipped);
    self->record_gain = fminf(self->record_gain + self->record_step * (float)(count - skipped), 1);
}

static float approach(float value, float target, float step) {
    return CLAMP(target, value - step, value + step);
}

/// Turns `clean` into what is to be heard.
static void mix_playback(Processor* self, size_t count) {
    const Panel* panel = self->setup.panel;
    const bool is_on = panel->monitor && !panel->is_unverified;
    const bool wants_removed = self->spares_recording && self->controls.values[TACET_LISTEN] > 0;
    const float raw_target = is_on && wants_removed ? 1 : 0;
    const float clean_target = is_on ? 1 - 2 * raw_target : 0;
    if (clean_target == 1 && self->clean_gain == 1 && self->raw_gain == 0) {
        return;
    }
    const float step = FADES_PER_SECOND / (float)self->setup.rate_hz;
    for (size_t index = 0; index < count; ++index) {
        self->clean_gain = approach(self->clean_gain, clean_target, 2 * step);
        self->raw_gain = approach(self->raw_gain, raw_target, step);
        for (unsigned channel = 0; channel < self->setup.channels; ++channel) {
            self->clean[channel][index] = self->clean_gain * self->clean[channel][index] +
                                          self->raw_gain * self->raw[channel][index];
        }
    }
}

static void play(Processor* self, float* const* out, unsigned outputs, size_t offset,
                 size_t count) {
    mix_playback(self, count);
    if (outputs < self->setup.channels) {
        for (size_t index = 0; index < count; ++index) {
            self->clean[0][index] = 0.5F * (self->clean[0][index] + self->clean[1][index]);
        }
    }
    for (unsigned output = 0; output < outputs; ++output) {
        memcpy(out[output] + offset, self->clean[output % self->setup.channels],
               count * sizeof(float));
    }
}

static void clean_chunk(Processor* self, const float* const* in, size_t count) {
    tacet_denoiser_process(self->denoiser, in, (float* const[]){self->clean[0], self->clean[1]},
                           count);
    MeterWindow* window = &self->window;
    for (unsigned channel = 0; channel < self->setup.channels; ++channel) {
        window->input_peak = raise_peak(window->input_peak, in[channel], count);
        window->output_peak = raise_peak(window->output_peak, self->clean[channel], count);
    }
    const size_t latency = tacet_denoiser_latency(self->denoiser);
    if (self->setup.ring) {
        delay_input(self, in, count, latency);
    }
    follow_latency(self, latency);
    record_chunk(self, count);
    self->position += count;
}

static void publish_level(_Atomic float* level_db, float peak, float fall_db) {
    const float peak_db = isfinite(peak) ? 20 * log10f(peak + 1e-9F) : 0;
    *level_db = fmaxf(fmaxf(peak_db, *level_db - fall_db), PANEL_SILENCE_DB);
}

static void publish(Processor* self, size_t block) {
    Panel* panel = self->setup.panel;
    const MeterWindow* window = &self->window;
    const float rate_hz = (float)self->setup.rate_hz;
    const float seconds = (float)window->frames / rate_hz;
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        atomic_store_explicit(&panel->meters[meter], tacet_denoiser_meter(self->denoiser, meter),
                              memory_order_relaxed);
    }
    const float fall_db = level_fall_db_per_second * seconds;
    publish_level(&panel->input_db, window->input_peak, fall_db);
    publish_level(&panel->output_db, window->output_peak, fall_db);
    const float load = panel->load;
    panel->load = load + load_smoothing * ((float)window->busy_seconds / seconds - load);
    panel->worst_ms = fmaxf(panel->worst_ms, 1000 * (float)window->worst_seconds);
    panel->block_ms = fmaxf(panel->block_ms, 1000 * (float)block / rate_hz);
    self->window = (MeterWindow){0};
}

void processor_run(Processor* self, const float* const* in, float* const* out, unsigned outputs,
                   size_t count) {
    const double start = clock_seconds();
    follow_controls(self);
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t chunk = MIN(count - done, CHUNK);
        const float* channels[] = {in[0] + done, in[self->setup.channels - 1] + done};
        if (self->downmix.channels > 1) {
            downmix_run(&self->downmix, in, done, self->mixed, chunk);
            channels[0] = self->mixed;
        }
        clean_chunk(self, channels, chunk);
        if (outputs > 0) {
            play(self, out, outputs, done, chunk);
        }
    }
    atomic_store_explicit(&self->setup.panel->frames, self->frames, memory_order_release);

    MeterWindow* window = &self->window;
    const double spent = clock_seconds() - start;
    window->frames += count;
    window->busy_seconds += spent;
    window->worst_seconds = MAX(window->worst_seconds, spent);
    if (window->frames * READINGS_PER_SECOND >= self->setup.rate_hz) {
        publish(self, count);
    }
}

void processor_rewind(Processor* self) {
    tacet_denoiser_rewind(self->denoiser);
}
