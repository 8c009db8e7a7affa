// In a recording the detector runs seconds ahead of the cleaning, on features of its own. Music is
// then kept from its first note, and a short false alarm changes nothing.
#include "base/denormals.h"
#include "denoiser_state.h"

#include <string.h>

typedef struct {
    TACET_ALIGNED float history[TACET_HISTORY]; ///< The newest hop starts at the denoiser's `kept`.
    float dry[TACET_HOP_ROOM];
    TacetFrame frame;
    TacetFeatures features;
    TacetNetworkInput input;
    TacetInference detector;
    TacetHum hum;
    TacetDc dc;
    TacetMusicTrack track;
} Channel;

struct TacetLookAhead {
    size_t filled; ///< Samples in the newest hop.
    uint64_t hops_seen;
    Channel channels[];
};

TacetStatus tacet_look_ahead_start(TacetDenoiser* self) {
    tacet_free(self->ahead);
    self->ahead = tacet_allocate(1, sizeof *self->ahead + self->channel_count * sizeof(Channel));
    for (size_t i = 0; self->ahead && i < self->channel_count; ++i) {
        self->ahead->channels[i].hum = self->hums[i];
    }
    self->looks_ahead = self->ahead != NULL;
    return self->ahead ? TACET_OK : TACET_NO_MEMORY;
}

static void detect(TacetDenoiser* self, size_t index, bool is_due) {
    Channel* channel = &self->ahead->channels[index];
    TacetAnalyser* analyser = &self->analysers[TACET_SHORT_TRANSFORM];
    float* newest = channel->history + self->kept;
    TACET_ALIGNED float cancelled[TACET_HOP_ROOM];
    const bool has_sound =
        tacet_denoiser_split_dc(self, &channel->dc, channel->dry, 1, newest, cancelled);
    if (tacet_hum_estimate(&channel->hum, channel->dry, cancelled)) {
        self->samples->add(newest, cancelled, -1, self->hop, newest);
    }
    if (has_sound) {
        tacet_stft_analyse(&analyser->stft, newest + self->hop, tacet_stft_bins(&analyser->stft),
                           &channel->frame.now);
        analyser->features->track(&channel->features, &analyser->pitch_table, &channel->frame.now);
    }
    TacetRunner runner;
    if (is_due && has_sound && tacet_denoiser_runner(self, TACET_DETECTOR_SLOT, &runner)) {
        const TacetFeatureInput audio = {newest + self->hop, &channel->frame,
                                         tacet_denoiser_profile(self, index, TACET_SHORT_TRANSFORM),
                                         TACET_DETECTOR_HOPS};
        analyser->features->write(&channel->features, &analyser->stft, &audio, &channel->input);
        analyser->network->forward(&runner, &channel->input, &analyser->workspace,
                                   &channel->detector.state, &channel->detector.output);
    }
    if (is_due) {
        tacet_music_track_add(&channel->track, has_sound, channel->detector.output.presence);
    }
    memmove(channel->history, channel->history + self->hop, self->kept * sizeof(float));
}

void tacet_denoiser_look_ahead(TacetDenoiser* self, const float* const* in, size_t count) {
    TacetLookAhead* ahead = self->ahead;
    const TacetFloatMode mode = tacet_flush_denormals();
    for (size_t done = 0; self->looks_ahead && done < count;) {
        const size_t room = self->hop - ahead->filled;
        const size_t part = count - done < room ? count - done : room;
        ahead->hops_seen += part == room;
        for (size_t i = 0; i < self->channel_count; ++i) {
            memcpy(ahead->channels[i].dry + ahead->filled, in[i] + done, part * sizeof(float));
            if (part == room) {
                detect(self, i, ahead->hops_seen % TACET_DETECTOR_HOPS == 0);
            }
        }
        ahead->filled = (ahead->filled + part) % self->hop;
        done += part;
    }
    tacet_float_mode_set(mode);
}

void tacet_look_ahead_decide(TacetDenoiser* self) {
    for (size_t i = 0; i < self->channel_count; ++i) {
        self->looks_ahead = tacet_music_follow_track(&self->states[i].music.decision,
                                                     &self->ahead->channels[i].track);
    }
}
