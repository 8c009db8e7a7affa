#include "train/meter_loss.h"

#include <math.h>

enum { HOP = TACET_EXAMPLE_HOP, WINDOW_HOPS = 6, SUMS = 16 };

/// Each analysis window's share of power in each hop, newest first.
static const float window_shares[TACET_TRANSFORMS][WINDOW_HOPS] = {
    {0.235F, 0.43F, 0.26F, 0.075F}, {0.03F, 0.16F, 0.29F, 0.29F, 0.18F, 0.05F}};

static const float voice_threshold = 2e-3F;
/// Powers below these are all the same to the meters.
static const float least_speech = 0.1F;
static const float least_noise = 1e-4F;
/// To miss music that plays alone destroys the whole sound, so in doubt it is kept.
static const float solo_weight = 4;

typedef struct {
    float speech;
    float noise;
} Powers;

static Powers hop_powers(const float* clean, const float* noisy) {
    float speech[SUMS] = {0};
    float noise[SUMS] = {0};
    for (size_t start = 0; start < HOP; start += SUMS) {
        for (size_t i = 0; i < SUMS; ++i) {
            const float difference = noisy[start + i] - clean[start + i];
            speech[i] += clean[start + i] * clean[start + i];
            noise[i] += difference * difference;
        }
    }
    Powers powers = {0};
    for (size_t i = 0; i < SUMS; ++i) {
        powers.speech += speech[i] / HOP;
        powers.noise += noise[i] / HOP;
    }
    return powers;
}

/// The Itakura-Saito divergence, whose best guess is the mean power. Far off, it grows only with
/// the logarithm, so that one surprise does not swamp a batch.
static float power_loss(float guess, float truth, float least, float weight, float* gradient) {
    const float far_off = 6;
    const float ratio = (truth + least) / (guess + least);
    *gradient = weight * (1 - fminf(ratio, far_off)) * guess / (guess + least);
    const float growth = ratio < far_off ? ratio : far_off * (1 + logf(ratio / far_off));
    return weight * (growth - logf(ratio) - 1);
}

static float cross_entropy(TacetFrameTape* frame, float truth, float weight) {
    const float guess = frame->output.presence;
    frame->presence_gradient = weight * (guess - truth);
    return -weight * (truth * logf(guess + 1e-7F) + (1 - truth) * logf(1 - guess + 1e-7F));
}

double tacet_meter_loss(const TacetExample* example, const TacetStft* stft, TacetFrameTape* frames,
                        size_t count) {
    const float voice_weight = example->speech_weight / (float)count;
    // The true powers are of all the bins, so they count only where the network heard them all.
    const float power_weight = example->bins == tacet_stft_bins(stft) ? 0.8F * voice_weight : 0;
    Powers powers[WINDOW_HOPS + TACET_EXAMPLE_HOPS] = {0};
    for (size_t hop = 0; hop < TACET_EXAMPLE_HOPS; ++hop) {
        powers[WINDOW_HOPS + hop] = hop_powers(example->wanted + hop * HOP,
                                               example->samples + TACET_EXAMPLE_LEAD + hop * HOP);
    }
    double loss = 0;
    for (TacetFrameTape* frame = frames; frame < frames + count; ++frame) {
        Powers truth = {0};
        for (size_t age = 0; age < WINDOW_HOPS; ++age) {
            const Powers* then = &powers[WINDOW_HOPS + frame->hop - age];
            truth.speech += window_shares[example->transform][age] * then->speech;
            truth.noise += window_shares[example->transform][age] * then->noise;
        }
        loss += (double)cross_entropy(frame, truth.speech / (truth.speech + voice_threshold),
                                      voice_weight);
        loss += (double)power_loss(stft->bin_hz * frame->output.speech_power, truth.speech,
                                   least_speech, power_weight, &frame->speech_gradient);
        loss += (double)power_loss(stft->bin_hz * frame->output.noise_power, truth.noise,
                                   least_noise, power_weight, &frame->noise_gradient);
    }
    return loss;
}

double tacet_detection_loss(const TacetExample* example, TacetFrameTape* frames, size_t count) {
    double loss = 0;
    for (TacetFrameTape* frame = frames; frame < frames + count; ++frame) {
        const bool plays =
            frame->hop >= example->music_hops[0] && frame->hop < example->music_hops[1];
        const bool is_solo = plays && example->music_is_solo &&
                             frame->hop >= example->music_hops[0] + TACET_HOPS_A_SECOND / 2;
        loss += (double)cross_entropy(frame, plays, (is_solo ? solo_weight : 1) / (float)count);
    }
    return loss;
}
