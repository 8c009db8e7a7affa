#include "dsp/link.h"

#include "dsp/complex.vec.h"

static const float rate_a_hop = 1.0F / TACET_HOPS_A_SECOND;

// The coherence is over the channels' mean power, so it also falls as one grows weaker: to these
// for one source at 15 and 11 dB. A talker's spill into the other microphone is weaker than that.
static const float separate_coherence = 0.35F;
static const float pair_coherence = 0.52F;

static float update_coherence(TacetLink* self, const TacetBins* const* spectra, float rate,
                              TacetFilter* const* filters) {
    Vec shared = vec_all(0);
    Vec power = vec_all(0);
    const float per_power = 1 / (self->power + TACET_TINY);
    for (size_t bin = 0; bin < TACET_FIRST_PAIR; bin += LANES) {
        const Complex left =
            complex_scaled(bins_load(spectra[0], bin), vec_load(filters[0]->gain.at + bin));
        const Complex right =
            complex_scaled(bins_load(spectra[1], bin), vec_load(filters[1]->gain.at + bin));
        const Complex product = complex_times_conjugate(left, right);
        Complex cross = {vec_load(self->cross_re + bin), vec_load(self->cross_im + bin)};
        shared += vec_sqrt(complex_power(complex_scaled(cross, vec_all(per_power))));
        vec_store(self->cross_re + bin, cross.re + rate * (product.re - cross.re));
        vec_store(self->cross_im + bin, cross.im + rate * (product.im - cross.im));
        power += complex_power(left) + complex_power(right);
    }
    const bool is_first = self->power <= 0;
    self->power += rate * (0.5F * vec_total(power)[0] - self->power);
    return is_first ? 1 : vec_total(shared)[0];
}

static inline void move_both(TacetBands* left, TacetBands* right, size_t band, Vec common,
                             float strength) {
    vec_store(left->at + band, common + (1 - strength) * (vec_load(left->at + band) - common));
    vec_store(right->at + band, common + (1 - strength) * (vec_load(right->at + band) - common));
}

static void apply(TacetLink* self, const TacetBins* const* spectra, unsigned hops, float most,
                  TacetFilter* const* filters) {
    const float coherence = update_coherence(self, spectra, rate_a_hop * (float)hops, filters);
    const float along = (coherence - separate_coherence) / (pair_coherence - separate_coherence);
    self->strength = along > 1 ? 1 : along > 0 ? along : 0;
    const float strength = most * self->strength;
    TacetFilter* left = filters[0];
    TacetFilter* right = filters[1];
    for (size_t band = 0; strength > 0 && band < TACET_BANDS; band += LANES) {
        // The larger gain, so that neither voice loses; the smaller comb, as the pitches may
        // differ.
        move_both(&left->gain, &right->gain, band,
                  vec_max(vec_load(left->gain.at + band), vec_load(right->gain.at + band)),
                  strength);
        move_both(&left->comb, &right->comb, band,
                  vec_min(vec_load(left->comb.at + band), vec_load(right->comb.at + band)),
                  strength);
        move_both(
            &left->quadrature, &right->quadrature, band,
            0.5F * (vec_load(left->quadrature.at + band) + vec_load(right->quadrature.at + band)),
            strength);
    }
}

const TacetLinkKernel TACET_FOR_CPU(tacet_link) = {apply};
