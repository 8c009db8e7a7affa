/// The blind SNR estimate: speech power over noise power in the last two seconds or so, from the
/// network's split of each hop's power. The speech power is held through pauses.
#ifndef TACET_DSP_SNR_H
#define TACET_DSP_SNR_H

#include <stdbool.h>

enum { TACET_SNR_BLOCKS = 20 };

/// A mean over the last two seconds of what it was given, which then forgets even a huge value.
typedef struct {
    float blocks[TACET_SNR_BLOCKS];
    float total;  ///< Of the whole blocks.
    float newest; ///< The block being filled.
    unsigned whole_blocks;
    unsigned clock;
} TacetRecentMean;

/// Zeroed, it has heard nothing.
typedef struct {
    TacetRecentMean speech;
    TacetRecentMean noise;
    float sudden_noise; ///< Over the last 50 ms.
    float burst;        ///< Noise power that counts slowly, and not at all once a voice is heard.
    float gap_power;    ///< The speech power in a gap, which counts only if speech follows soon.
    unsigned gap_hops;
    unsigned sure_hops; ///< For how long the voice has been clear.
    bool is_talking;
} TacetSnr;

/// Takes one hop that is not digital silence.
void tacet_snr_update(TacetSnr* self, float voice, float speech_power, float noise_power);

/// Within the range of the `snr` meter. `other_noise` is power that the network did not hear.
float tacet_snr_db(const TacetSnr* self, float other_noise);

/// The same without other noise, except that it answers at once to a large rise in noise.
float tacet_snr_wary_db(const TacetSnr* self);

#endif
