/// The blind SNR estimate: speech power over noise power in the last two seconds or so, from the
/// network's split of each hop's power. The speech power is held through pauses.
#ifndef TACET_DSP_SNR_H
#define TACET_DSP_SNR_H

/// Zeroed, it has heard nothing.
typedef struct {
    float speech;
    float speech_weight; ///< What `speech` would be had every power been 1.
    float noise;
    float noise_weight;
    float sudden_noise; ///< Over the last 50 ms.
    unsigned talk_hops; ///< Until a gap between words counts as a pause.
} TacetSnr;

/// Takes one hop that is not digital silence.
void tacet_snr_update(TacetSnr* self, float voice, float speech_power, float noise_power);

/// Within the range of the `snr` meter.
float tacet_snr_db(const TacetSnr* self);

/// The same, except that it answers at once to a large rise in noise.
float tacet_snr_wary_db(const TacetSnr* self);

#endif
