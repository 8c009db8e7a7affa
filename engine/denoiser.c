// The signal path, from the bottom of this file up:
//
//   samples -> transform -> features -> network -> gains -> inverse transform -> samples
//                                        ^   `-> SNR -> budget of connections
//                                        `- weights, checked and repaired by the guard
#include "base/denormals.h"
#include "denoiser_state.h"
#include "dsp/glide.h"

#include <math.h>
#include <string.h>

// How far each control may move in a hop.
static const float decibel_step = 1.5F;
static const float fade_step = 0.25F;

/// Follows the `model` and `link` controls.
static void follow_switches(TacetDenoiser* self) {
    const size_t model = self->model_count > 1 ? (size_t)self->controls.values[TACET_MODEL] : 0;
    if (model != self->model) {
        // One model's memories mean nothing to another. The smoothed gains do, and stay.
        for (size_t i = 0; i < TACET_MAX_CHANNELS; ++i) {
            memset(self->listeners[i].memory.hidden, 0, sizeof self->listeners[i].memory.hidden);
        }
        self->controller = (TacetController){0};
        self->model = model;
    }
    const bool linked = self->channel_count > 1 && tacet_denoiser_is_on(self, TACET_LINK);
    if (self->linked && !linked) {
        self->listeners[1] = self->listeners[0];
    }
    self->linked = linked;
}

static unsigned choose_budget(TacetDenoiser* self, bool has_sound) {
    const TacetModel* model = self->models[self->model];
    if (self->budget_share >= 0) {
        const long budget = lrintf(self->budget_share * (float)tacet_model_full_budget(model));
        return budget > 1 ? (unsigned)budget : 1;
    }
    if (!has_sound && self->controller.budget > 0) {
        return self->controller.budget;
    }
    float snr_db = tacet_snr_wary_db(&self->listeners[0].snr);
    if (tacet_denoiser_listeners(self) > 1) {
        snr_db = fminf(snr_db, tacet_snr_wary_db(&self->listeners[1].snr));
    }
    return tacet_controller_update(&self->controller, model, snr_db,
                                   self->controls.values[TACET_ECONOMY]);
}

static TacetWeightsState prepare_weights(TacetDenoiser* self, bool has_sound) {
    self->budget = choose_budget(self, has_sound);
    const float* values = self->controls.values;
    const TacetGuardRequest request = {
        .model = self->model,
        .effort = tacet_budget_effort(self->budget),
        .mode = (TacetGuardMode)values[TACET_GUARD],
        .fault_kind = (TacetFaultKind)values[TACET_FAULT_KIND],
        .fault_rate = values[TACET_FAULT_RATE],
        .starting = !self->started,
    };
    self->pass.stages = request.effort.stages;
    return tacet_guard_step(self->guard, &request);
}

static void glide_controls(TacetDenoiser* self, bool trusted) {
    const float* values = self->controls.values;
    const float haste = self->started ? 1 : INFINITY;
    TacetGlides* glides = &self->glides;
    if (!self->started || glides->reduction_db != values[TACET_REDUCTION]) {
        glides->reduction_db =
            tacet_glide(glides->reduction_db, values[TACET_REDUCTION], haste * decibel_step);
        glides->floor = powf(10, -glides->reduction_db / 20);
    }
    const bool active = trusted && tacet_denoiser_is_on(self, TACET_ENABLED);
    glides->gate_db = tacet_glide(glides->gate_db, values[TACET_GATE], haste * decibel_step);
    glides->wet = tacet_glide(glides->wet, active, haste * fade_step);
    glides->listen = tacet_glide(glides->listen, values[TACET_ENABLED] * values[TACET_LISTEN],
                                 haste * fade_step);
}

static const float* frame_end(const TacetDenoiser* self, size_t channel) {
    return self->channels[channel].history + self->newest + self->stft.hop;
}

static void analyse(TacetDenoiser* self, size_t index) {
    TacetChannel* channel = &self->channels[index];
    channel->has_sound = self->filter->admit(channel->history + self->newest, self->stft.hop);
    tacet_stft_analyse(&self->stft, frame_end(self, index), tacet_stft_bins(&self->stft),
                       &channel->frame.now);
    if (channel->has_sound && tacet_denoiser_is_on(self, TACET_LEARN)) {
        TacetBands power = {0};
        self->features->add_power(&channel->frame.now, 1, &power);
        tacet_noise_profile_hear(&self->profiles[index], &power);
    }
}

static TacetScene scene_of(TacetDenoiser* self, size_t listener) {
    TacetScene scene = {.channels = self->linked ? 2 : 1};
    bool has_profile = false;
    for (size_t i = 0; i < scene.channels; ++i) {
        scene.ends[i] = frame_end(self, listener + i);
        scene.frames[i] = &self->channels[listener + i].frame;
        has_profile |= self->profiles[listener + i].points.count > 0;
    }
    if (has_profile && tacet_denoiser_is_on(self, TACET_USE_PROFILE)) {
        scene.profile = self->linked ? &self->linked_profile : &self->profiles[listener].density;
    }
    return scene;
}

/// Training audio holds next to nothing in the highest bands, so they follow the one below them.
static void extend_gains(TacetBands* gain) {
    for (size_t band = TACET_AUDIBLE_BANDS; band < TACET_BANDS; ++band) {
        gain->at[band] = gain->at[TACET_AUDIBLE_BANDS - 1];
    }
}

/// Digital silence changes nothing that is known, and untrusted weights change no gain.
static void decide(TacetDenoiser* self, size_t index, bool weights_ready) {
    TacetListener* listener = &self->listeners[index];
    TacetVerdict* verdict = &listener->verdict;
    listener->has_sound =
        self->channels[index].has_sound || (self->linked && self->channels[1].has_sound);
    if (listener->has_sound) {
        const TacetScene scene = scene_of(self, index);
        self->features->update(&listener->features, &self->stft, &self->pitch_table, &scene,
                               &self->pass.features);
        if (weights_ready && self->network->forward(&self->pass, listener->features.tile_power,
                                                    &listener->memory, verdict)) {
            tacet_snr_update(&listener->snr, verdict->voice, verdict->speech_power,
                             verdict->noise_power);
            extend_gains(&verdict->gains.gain);
            listener->has_verdict = true;
        }
    } else {
        verdict->gains.comb = (TacetBands){0}; // The frame a period ago is out of date.
    }
    const float gate = tacet_gate_update(&listener->gate, listener->has_sound ? verdict->voice : 0,
                                         self->glides.gate_db);
    listener->limits =
        listener->has_verdict ? (TacetLimits){self->glides.floor, gate} : (TacetLimits){1, 1};
    TacetBands left;
    const float share = listener->has_sound
                            ? self->filter->power_left(&listener->features.power, &verdict->gains,
                                                       listener->limits, &left)
                            : 1;
    listener->share_left += 0.2F * (share - listener->share_left);
}

/// Fades between bypass, the cleaned sound and what is removed, from `before` to `after`.
static void mix(const TacetDenoiser* self, TacetChannel* channel, TacetGlides before) {
    const TacetGlides after = self->glides;
    const size_t hop = self->stft.hop;
    const float* dry = channel->history + self->newest - hop;
    if (before.wet == 1 && after.wet == 1 && before.listen == 0 && after.listen == 0) {
        self->filter->subtract(dry, channel->removed, hop, channel->output);
        return;
    }
    for (int i = 0; i < (int)hop; ++i) {
        const float along = (float)(i + 1) / (float)hop;
        const float listen = before.listen + along * (after.listen - before.listen);
        const float removed = channel->removed[i] * (before.wet + along * (after.wet - before.wet));
        channel->removed[i] = removed;
        channel->output[i] = (1 - listen) * (dry[i] - removed) + listen * removed;
    }
}

static void synthesise(TacetDenoiser* self, size_t index, TacetGlides before) {
    TacetChannel* channel = &self->channels[index];
    const TacetListener* listener = &self->listeners[self->linked ? 0 : index];
    self->filter->remove(&self->stft, &channel->frame, &listener->verdict.gains, listener->limits,
                         &self->scratch, channel->overlap, channel->removed);
    mix(self, channel, before);
}

static void begin_next_hop(TacetDenoiser* self) {
    self->filled = 0;
    self->newest += self->stft.hop;
    if (self->newest == self->kept + TACET_SLIDE_HOPS * self->stft.hop) {
        for (size_t i = 0; i < self->channel_count; ++i) {
            float* history = self->channels[i].history;
            memmove(history, history + self->newest - self->kept, self->kept * sizeof *history);
        }
        self->newest = self->kept;
    }
}

static void run_hop(TacetDenoiser* self) {
    const TacetFloatMode mode = tacet_flush_denormals();
    follow_switches(self);
    bool has_sound = false;
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        analyse(self, channel);
        has_sound |= self->channels[channel].has_sound;
    }
    const TacetWeightsState weights = prepare_weights(self, has_sound);
    const TacetGlides before = self->glides;
    glide_controls(self, weights != TACET_WEIGHTS_BROKEN);
    for (size_t listener = 0; listener < tacet_denoiser_listeners(self); ++listener) {
        decide(self, listener, weights == TACET_WEIGHTS_READY);
    }
    for (size_t channel = 0; channel < self->channel_count; ++channel) {
        synthesise(self, channel, self->started ? before : self->glides);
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
    }
    return zeros;
}

static void stream(TacetDenoiser* self, const float* const* in, float* const* out, size_t count,
                   bool removed) {
    for (size_t done = 0; done < count;) {
        const size_t room = self->stft.hop - self->filled;
        const size_t most = count - done < room ? count - done : room;
        const size_t part = self->has_heard ? most : await_sound(self, in, done, most);
        // Every input is read before any output is written, since they may share buffers.
        for (size_t i = 0; i < self->channel_count; ++i) {
            memcpy(self->channels[i].history + self->newest + self->filled, in[i] + done,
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
