#include "train/meter_loss.h"

#include <math.h>

enum { HOP = TACET_EXAMPLE_HOP, WINDOW_HOPS = 4, SUMS = 16 };

/// The analysis window's share of power in each hop, newest first.
static const float window_shares[WINDOW_HOPS] = {0.235F, 0.43F, 0.26F, 0.075F};

static const float voice_threshold = 2e-3F;
/// Powers below these are all the same to the meters.
static const float least_speech = 0.1F;
static const float least_noise = 1e-4F;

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
static float judge_power(float guess, float truth, float least, float weight, float* slope) {
    const float far_off = 6;
    const float ratio = (truth + least) / (guess + least);
    *slope = weight * (1 - fminf(ratio, far_off)) * guess / (guess + least);
    const float growth = ratio < far_off ? ratio : far_off * (1 + logf(ratio / far_off));
    return weight * (growth - logf(ratio) - 1);
}

double tacet_judge_meters(const TacetExample* example, const TacetStft* stft, TacetHopTape* hops) {
    const float voice_weight = example->heed_speech / TACET_EXAMPLE_HOPS;
    // The true powers are of all the bins, so they judge only a network that heard them all.
    const float power_weight = example->bins == tacet_stft_bins(stft) ? 0.8F * voice_weight : 0;
    Powers recent[WINDOW_HOPS] = {0};
    double loss = 0;
    for (size_t hop = 0; hop < TACET_EXAMPLE_HOPS; ++hop) {
        recent[hop % WINDOW_HOPS] = hop_powers(example->clean + hop * HOP,
                                               example->samples + TACET_EXAMPLE_LEAD + hop * HOP);
        Powers truth = {0};
        for (size_t age = 0; age < WINDOW_HOPS; ++age) {
            const Powers* then = &recent[(hop + WINDOW_HOPS - age) % WINDOW_HOPS];
            truth.speech += window_shares[age] * then->speech;
            truth.noise += window_shares[age] * then->noise;
        }
        TacetHopTape* tape = &hops[hop];
        const TacetVerdict* verdict = &tape->verdict;
        const float voice = truth.speech / (truth.speech + voice_threshold);
        tape->voice_slope = voice_weight * (verdict->voice - voice);
        loss -= (double)(voice_weight * (voice * logf(verdict->voice + 1e-7F) +
                                         (1 - voice) * logf(1 - verdict->voice + 1e-7F)));
        loss += (double)judge_power(stft->bin_hz * verdict->speech_power, truth.speech,
                                    least_speech, power_weight, &tape->speech_slope);
        loss += (double)judge_power(stft->bin_hz * verdict->noise_power, truth.noise, least_noise,
                                    power_weight, &tape->noise_slope);
    }
    return loss;
}
