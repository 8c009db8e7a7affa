#include "dsp/pitch.h"

#include <math.h>

void tacet_pitch_table_init(TacetPitchTable* self, const TacetStft* stft) {
    const float hop_phase = 2 * (float)M_PI * (float)stft->hop / (float)stft->fft.size;
    for (size_t shift = 0; shift < TACET_PITCH_SHIFTS; ++shift) {
        const float hops = ((float)shift + 0.5F) / (2 * TACET_PITCH_SHIFTS);
        // The two lowest bins hold DC and rumble, and keep weights of zero.
        for (size_t bin = 2; bin < TACET_PITCH_BINS; ++bin) {
            self->cosine[bin][shift] = cosf(hop_phase * hops * (float)bin);
            self->sine[bin][shift] = sinf(hop_phase * hops * (float)bin);
        }
    }
    for (size_t lag = 0; lag < TACET_PITCH_LAGS; ++lag) {
        const float hops = 0.5F + ((float)lag + 0.5F) / (2 * TACET_PITCH_SHIFTS);
        const float offset = hops - roundf(hops);
        self->preference[lag] = (1 + 0.35F * offset * offset) * (1.05F - 0.05F * hops);
    }
}
