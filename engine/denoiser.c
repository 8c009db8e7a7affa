// The signal path, from the bottom of this file up:
//
//   samples -> less DC and hum -> transform -> filter -> inverse transform -> what is removed
//      `-> delay -> less all that is removed -> samples
#include "base/denormals.h"
#include "denoiser_state.h"
#include "dsp/glide.h"

#include <math.h>
#include <string.h>

// How far each control may move in a hop.
static const float decibel_step = 1.5F;
static const float fade_step = 0.25F;
static const float blend_step = 0.05F;

/// Bands differ from one transform to the other, so all that is known by band is lost. One gain for
/// them all stands in until the new model runs.
static void change_transform(TacetDenoiser* self, TacetTransform transform) {
    self->transform = transform;
    self->frame_hops = 0;
    self->link = (TacetLink){.strength = self->link.strength};
    for (size_t i = 0; self->started && i < self->channel_count; ++i) {
        TacetChannel* channel = &self->channels[i];
        memset(channel->overlap, 0, sizeof channel->overlap);
        memset(channel->filtered_out, 0, sizeof channel->filtered_out);
        memset(&channel->frame, 0, sizeof channel->frame);
        TacetChannelState* state = &self->states[i];
        memset(&state->estimator, 0, sizeof state->estimator);
        memset(&state->steady, 0, sizeof state->steady);
        memset(&state->music.detector.state, 0, sizeof state->music.detector.state);
        state->estimator.inference.has_output = true;
        for (size_t band = 0; band < TACET_BANDS; ++band) {
            state->estimator.inference.output.gains.gain.at[band] = sqrtf(state->share_left);
        }
    }
    memset(&self->scratch, 0, sizeof self->scratch);
}

/// Follows the `model` control. A change of latency waits for the sound to fade out.
static void follow_model(TacetDenoiser* self) {
    const TacetModel* model = tacet_denoiser_chosen(self);
    const bool keeps_transform = model->shape.transform == self->transform;
    if (model == self->model || !(keeps_transform || self->is_faded_out || !self->started)) {
        return;
    }
    if (!keeps_transform) {
        change_transform(self, model->shape.transform);
    }
    // One model's integrators mean nothing to another. The smoothed logits do, and stay.
    for (size_t i = 0; i < self->channel_count; ++i) {
        TacetNetworkState* state = &self->states[i].estimator.inference.state;
        state->networks = state->phase = 0;
    }
    self->controller = (TacetController){0};
    self->budget = 0;
    self->model = model;
}

static void glide_depth(float* depth_db, float* floor, float target_db, bool at_once) {
    if (at_once || *depth_db != target_db) {
        *depth_db = at_once ? target_db : tacet_glide(*depth_db, target_db, decibel_step);
        *floor = powf(10, -*depth_db / 20);
    }
}

static void glide_controls(TacetDenoiser* self) {
    const float* values = self->controls.values;
    const float haste = self->started ? 1 : INFINITY;
    TacetGlides* glides = &self->glides;
    glide_depth(&glides->reduction_db, &glides->floor, values[TACET_REDUCTION], !self->started);
    glide_depth(&glides->dereverb_db, &glides->echo_floor, values[TACET_DEREVERB], !self->started);
    const bool active =
        tacet_denoiser_is_on(self, TACET_ENABLED) &&
        !(self->started && tacet_guard_state(self->guard, TACET_MAIN_SLOT) == TACET_WEIGHTS_BROKEN);
    glides->gate_db = tacet_glide(glides->gate_db, values[TACET_GATE], haste * decibel_step);
    glides->keep_music =
        tacet_glide(glides->keep_music, values[TACET_KEEP_MUSIC], haste * blend_step);
    glides->link = tacet_glide(glides->link, values[TACET_LINK], haste * blend_step);
    glides->wet = tacet_glide(glides->wet, active, haste * fade_step);
    glides->listen = tacet_glide(glides->listen, values[TACET_ENABLED] * values[TACET_LISTEN],
                                 haste * fade_step);
}

/// Takes the DC and the hum out of the newest hop. Hum goes as deep as other noise, and DC, which
/// nobody hears, much deeper.
static void cancel_steady_tones(TacetDenoiser* self, size_t index) {
    TacetChannel* channel = &self->channels[index];
    TacetChannelState* state = &self->states[index];
    TacetDelayedHop* newest = &channel->delay[self->slot];
    const TacetSampleKernels* samples = self->samples;
    const float floor = self->glides.floor;
    float* history = channel->history + self->newest;
    channel->has_sound =
        tacet_denoiser_split_dc(self, &state->dc, newest->dry, 1 - floor * floor * floor * floor,
                                history, newest->cancelled);

    float hum_power = 0;
    TACET_ALIGNED float hum[TACET_HOP_ROOM];
    if (!self->is_warming_up && tacet_hum_estimate(&self->hums[index], newest->dry, hum)) {
        const TacetMoments level = samples->admit(hum, self->hop);
        hum_power = level.variance + level.mean * level.mean;
        const float left = floor * (state->estimator.inference.has_output ? state->gate_gain : 1);
        samples->add(history, hum, -1, self->hop, history);
        samples->add(newest->cancelled, hum, 1 - left, self->hop, newest->cancelled);
    }
    state->hum_power += channel->has_sound ? 0.05F * (hum_power - state->hum_power) : 0;
}

/// A profile is learned with the short transform, which covers every frequency.
static void learn(TacetDenoiser* self, size_t index) {
    TacetAnalyser* analyser = &self->analysers[TACET_SHORT_TRANSFORM];
    const TacetBins* spectrum = &self->channels[index].frame.now;
    if (self->transform != TACET_SHORT_TRANSFORM) {
        memset(&self->scratch, 0, sizeof self->scratch);
        tacet_stft_analyse(&analyser->stft, tacet_denoiser_frame_end(self, index),
                           tacet_stft_bins(&analyser->stft), &self->scratch);
        spectrum = &self->scratch;
    }
    TacetBands power = {0};
    analyser->features->add_power(spectrum, 1, &power);
    tacet_noise_profile_add(&self->profiles[index], &power);
}

static void analyse(TacetDenoiser* self, size_t index) {
    TacetChannel* channel = &self->channels[index];
    TacetStft* stft = &self->analysers[self->transform].stft;
    cancel_steady_tones(self, index);
    tacet_stft_analyse(stft, tacet_denoiser_frame_end(self, index), tacet_stft_bins(stft),
                       &channel->frame.now);
    if (channel->has_sound && tacet_denoiser_is_on(self, TACET_LEARN)) {
        learn(self, index);
    }
}

/// What `mix` fades between.
typedef struct {
    float wet;
    float listen;
    float level;
} Mix;

/// Fades between bypass, the cleaned sound, what is removed and silence.
static void mix(const TacetDenoiser* self, TacetChannel* channel, const float* dry, Mix from,
                Mix to) {
    if (from.wet * to.wet * from.level * to.level == 1 && from.listen + to.listen == 0) {
        self->samples->add(dry, channel->removed, -1, self->hop, channel->output);
        return;
    }
    for (int i = 0; i < (int)self->hop; ++i) {
        const float along = (float)(i + 1) / (float)self->hop;
        const float listen = from.listen + along * (to.listen - from.listen);
        const float level = from.level + along * (to.level - from.level);
        const float removed = channel->removed[i] * (from.wet + along * (to.wet - from.wet));
        channel->removed[i] = removed;
        channel->output[i] = level * ((1 - listen) * (dry[i] - removed) + listen * removed);
    }
}

static void synthesise(TacetDenoiser* self, size_t index, Mix from, Mix to) {
    TacetChannel* channel = &self->channels[index];
    TacetStft* stft = &self->analysers[self->transform].stft;
    if (self->frame_hops == 0) {
        self->filter->remove(stft, &channel->frame, &self->states[index].filter, &self->scratch,
                             channel->overlap, channel->filtered_out);
    }
    const TacetDelayedHop* delayed =
        &channel->delay[(self->slot + TACET_DELAY_HOPS + 1 - 2 * (size_t)stft->stride) %
                        TACET_DELAY_HOPS];
    self->samples->add(delayed->cancelled, channel->filtered_out + self->frame_hops * self->hop, 1,
                       self->hop, channel->removed);
    mix(self, channel, delayed->dry, from, to);
}

static void begin_next_hop(TacetDenoiser* self) {
    self->filled = 0;
    self->slot = (self->slot + 1) % TACET_DELAY_HOPS;
    self->newest += self->hop;
    if (self->newest == self->kept + TACET_SLIDE_HOPS * self->hop) {
        for (size_t i = 0; i < self->channel_count; ++i) {
            float* history = self->channels[i].history;
            memmove(history, history + self->newest - self->kept, self->kept * sizeof *history);
        }
        self->newest = self->kept;
    }
}

static Mix mix_now(const TacetDenoiser* self) {
    return (Mix){self->glides.wet, self->glides.listen, self->is_faded_out ? 0 : 1};
}

static void run_hop(TacetDenoiser* self) {
    const TacetFloatMode mode = tacet_flush_denormals();
    const Mix before = mix_now(self);
    follow_model(self);
    self->is_faded_out = tacet_denoiser_chosen(self)->shape.transform != self->transform;
    glide_controls(self);
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        analyse(self, channel);
    }
    tacet_denoiser_prepare_weights(self);
    self->frame_hops = (self->frame_hops + 1) % self->analysers[self->transform].stft.stride;
    tacet_denoiser_design_filters(self, self->frame_hops == 0);
    for (size_t i = 0; i < self->channel_count; ++i) {
        synthesise(self, i, self->started ? before : mix_now(self), mix_now(self));
    }
    self->started = true;
    tacet_float_mode_set(mode);
}

/// Returns how many of the frames to take next. The first sound starts a hop, so that the result
/// does not depend on how much silence a host has run before it.
static size_t await_sound(TacetDenoiser* self, const float* const* in, size_t from, size_t count) {
    const float* last = in[self->channel_count - 1];
    size_t zeros = 0;
    while (zeros < count && in[0][from + zeros] == 0 && last[from + zeros] == 0) {
        ++zeros;
    }
    if (zeros == 0) {
        self->has_heard = true;
        self->filled = 0;
        self->frame_hops = 0;
        for (size_t i = 0; i < self->channel_count; ++i) {
            self->states[i].gate = (TacetGate){0};
        }
    }
    return zeros;
}

static void stream(TacetDenoiser* self, const float* const* in, float* const* out, size_t count,
                   bool removed) {
    for (size_t done = 0; done < count;) {
        const size_t room = self->hop - self->filled;
        const size_t most = count - done < room ? count - done : room;
        const size_t part = self->has_heard ? most : await_sound(self, in, done, most);
        // Every input is read before any output is written, since they may share buffers.
        for (size_t i = 0; i < self->channel_count; ++i) {
            memcpy(self->channels[i].delay[self->slot].dry + self->filled, in[i] + done,
                   part * sizeof(float));
        }
        for (size_t i = 0; out && i < self->channel_count; ++i) {
            const float* ready = removed ? self->channels[i].removed : self->channels[i].output;
            memcpy(out[i] + done, ready + self->filled, part * sizeof(float));
        }
        done += part;
        self->filled += part;
        if (part == room) {
            run_hop(self);
            begin_next_hop(self);
        }
    }
}

void tacet_denoiser_process(TacetDenoiser* self, const float* const* in, float* const* out,
                            size_t count) {
    stream(self, in, out, count, false);
}

void tacet_denoiser_extract(TacetDenoiser* self, const float* const* in, float* const* removed,
                            size_t count) {
    stream(self, in, removed, count, true);
}
