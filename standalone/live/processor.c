#include "live/processor.h"

#include "live/clock.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    CHUNK = 512,
    MAX_LATENCY = TACET_MAX_RATE / 100,
    READINGS_PER_SECOND = 50,
    FADES_PER_SECOND = 100,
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
} Tally;

struct Processor {
    ProcessorSetup setup;
    TacetDenoiser* denoiser;
    TacetControls controls;
    /// Whether `listen` is mixed here, for the ears alone, so that it cannot spoil a recording.
    bool spares_recording;
    float clean_gain;
    float raw_gain;
    size_t latency;
    size_t lead_in; ///< Frames still to come from before the input began.
    uint64_t frames;
    uint64_t frame_limit;
    unsigned profiles_learned;
    Tally tally;
    size_t line_position;
    float line[TACET_MAX_CHANNELS][MAX_LATENCY];
    float raw[TACET_MAX_CHANNELS][CHUNK];
    float clean[TACET_MAX_CHANNELS][CHUNK];
    float interleaved[2 * TACET_MAX_CHANNELS * CHUNK];
};

static void follow_controls(Processor* self) {
    const Panel* panel = self->setup.panel;
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const float value = atomic_load_explicit(&panel->controls[control], memory_order_relaxed);
        if (value != self->controls.values[control]) {
            self->controls.values[control] = value;
            if (control != TACET_LISTEN || !self->spares_recording) {
                tacet_denoiser_set(self->denoiser, control, value);
            }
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
    engine.model = settings->weights_path ? engine.model : NULL;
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
    self->latency = tacet_denoiser_latency(denoiser);
    g_assert(self->latency > 0 && self->latency <= MAX_LATENCY);
    self->lead_in = self->latency;
    self->frames = setup->panel->frames;
    self->frame_limit =
        setup->seconds > 0 ? (uint64_t)llround(setup->seconds * setup->rate_hz) : UINT64_MAX;
    if (setup->ring) {
        ring_prepare(setup->ring, 2 * (size_t)setup->channels,
                     RING_SECONDS * (size_t)setup->rate_hz);
    }
    restore_learned(self);
    setup->panel->rate_hz = setup->rate_hz;
    setup->panel->engine_ms = 1000.0F * (float)self->latency / (float)setup->rate_hz;
    *out = self;
    return TACET_OK;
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

/// Fills `raw` with the input, as late as the engine's output is.
static void delay_input(Processor* self, const float* const* in, size_t count) {
    for (size_t done = 0; done < count;) {
        const size_t run = MIN(count - done, self->latency - self->line_position);
        for (unsigned channel = 0; channel < self->setup.channels; ++channel) {
            float* line = self->line[channel] + self->line_position;
            memcpy(self->raw[channel] + done, line, run * sizeof(float));
            for (size_t index = 0; index < run; ++index) {
                const float sample = in[channel][done + index];
                line[index] = isfinite(sample) ? sample : 0;
            }
        }
        self->line_position = (self->line_position + run) % self->latency;
        done += run;
    }
}

static void record(Processor* self, size_t first, size_t count) {
    const size_t channels = self->setup.channels;
    for (size_t channel = 0; channel < channels; ++channel) {
        float* frame = self->interleaved + channel;
        for (size_t index = first; index < first + count; ++index, frame += 2 * channels) {
            frame[0] = self->clean[channel][index];
            frame[channels] = self->raw[channel][index];
        }
    }
    const size_t taken = ring_push(self->setup.ring, self->interleaved, count);
    if (taken < count) {
        self->setup.panel->frames_lost += count - taken;
    }
}

static float approach(float value, float target, float step) {
    return CLAMP(target, value - step, value + step);
}

/// Turns `clean` into what is to be heard.
static void mix_playback(Processor* self, size_t count) {
    const bool is_on = atomic_load_explicit(&self->setup.panel->monitor, memory_order_relaxed);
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
    Tally* tally = &self->tally;
    for (unsigned channel = 0; channel < self->setup.channels; ++channel) {
        tally->input_peak = raise_peak(tally->input_peak, in[channel], count);
        tally->output_peak = raise_peak(tally->output_peak, self->clean[channel], count);
    }
    const size_t skipped = MIN(count, self->lead_in);
    const size_t kept = (size_t)MIN(count - skipped, self->frame_limit - self->frames);
    self->lead_in -= skipped;
    self->frames += kept;
    if (self->setup.ring) {
        delay_input(self, in, count);
        record(self, skipped, kept);
    }
}

static void publish_level(_Atomic float* level_db, float peak, float fall_db) {
    const float peak_db = isfinite(peak) ? 20 * log10f(peak + 1e-9F) : 0;
    *level_db = fmaxf(fmaxf(peak_db, *level_db - fall_db), PANEL_SILENCE_DB);
}

static void publish_profile(Processor* self) {
    Panel* panel = self->setup.panel;
    const unsigned learned = tacet_denoiser_profiles_learned(self->denoiser);
    if (learned != self->profiles_learned) {
        self->profiles_learned = learned;
        for (unsigned channel = 0; channel < self->setup.channels; ++channel) {
            tacet_denoiser_get_profile(self->denoiser, channel, &panel->learned.channels[channel]);
        }
        panel->learned.count = self->setup.channels;
        ++panel->profiles_learned;
    }
}

static void publish(Processor* self, size_t block) {
    Panel* panel = self->setup.panel;
    const Tally* tally = &self->tally;
    const float rate_hz = (float)self->setup.rate_hz;
    const float seconds = (float)tally->frames / rate_hz;
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        atomic_store_explicit(&panel->meters[meter], tacet_denoiser_meter(self->denoiser, meter),
                              memory_order_relaxed);
    }
    const float fall_db = level_fall_db_per_second * seconds;
    publish_level(&panel->input_db, tally->input_peak, fall_db);
    publish_level(&panel->output_db, tally->output_peak, fall_db);
    const float load = panel->load;
    panel->load = load + load_smoothing * ((float)tally->busy_seconds / seconds - load);
    panel->worst_ms = fmaxf(panel->worst_ms, 1000 * (float)tally->worst_seconds);
    panel->block_ms = fmaxf(panel->block_ms, 1000 * (float)block / rate_hz);
    publish_profile(self);
    self->tally = (Tally){0};
}

void processor_run(Processor* self, const float* const* in, float* const* out, unsigned outputs,
                   size_t count) {
    const double start = clock_seconds();
    follow_controls(self);
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t chunk = MIN(count - done, CHUNK);
        clean_chunk(self, (const float* const[]){in[0] + done, in[self->setup.channels - 1] + done},
                    chunk);
        if (outputs > 0) {
            play(self, out, outputs, done, chunk);
        }
    }
    atomic_store_explicit(&self->setup.panel->frames, self->frames, memory_order_release);

    Tally* tally = &self->tally;
    const double spent = clock_seconds() - start;
    tally->frames += count;
    tally->busy_seconds += spent;
    tally->worst_seconds = MAX(tally->worst_seconds, spent);
    if (tally->frames * READINGS_PER_SECOND >= self->setup.rate_hz) {
        publish(self, count);
    }
}

void processor_rewind(Processor* self) {
    tacet_denoiser_rewind(self->denoiser);
}
