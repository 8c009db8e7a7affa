#include "dsp/complex.vec.h"
#include "train/envelope.vec.h"
#include "train/loudness.vec.h"
#include "train/soft_speech.vec.h"

// The five terms' weights.
static const float spectral_weight = 1.1F;
static const double error_weight = 1.2;
static const float loudness_weight = 4;
static const float envelope_weight = 22;
static const float soft_speech_weight = 16;

static const float complex_share = 0.06F; ///< Of the spectral term; the rest heeds magnitude alone.
static const float loss_of_speech = 2.2F; ///< How much more a bin that is too quiet counts.
static const float loss_of_other = 1.3F;  ///< The same for music, and where echo is to go.
static const double least_error =
    3e-4; ///< Error more than 35 dB under the sound earns little more.
static const float compression = 0.3F;
static const float faintest_power = 1e-9F;

static inline Complex loss_bins_load(const TacetLossBins* bins, size_t bin) {
    return (Complex){vec_load(bins->re + bin), vec_load(bins->im + bin)};
}

static void analyse(TacetLoss* self, const float* samples, size_t bins_used, TacetLossBins* bins,
                    float* band_power) {
    self->fft.run->forward(&self->fft, samples, self->window, TACET_LOSS_BINS, &self->bins);
    TACET_ALIGNED float power[TACET_LOSS_BINS] = {0};
    for (size_t bin = 0; bin < bins_used; bin += LANES) {
        const Complex value = bins_load(&self->bins, bin);
        vec_store(bins->re + bin, value.re);
        vec_store(bins->im + bin, value.im);
        vec_store(power + bin, complex_power(value));
    }
    for (size_t band = 0; band < TACET_LOSS_BANDS; ++band) {
        float sum = 0;
        for (size_t bin = self->band_start[band]; bin < self->band_end[band]; ++bin) {
            sum += power[bin];
        }
        band_power[band] = sum;
    }
}

static void analyse_noise(TacetLoss* self, const TacetExample* example, size_t frame,
                          size_t bins_used) {
    const size_t start = frame * TACET_LOSS_HOP;
    TACET_ALIGNED float noise[TACET_LOSS_SIZE];
    for (size_t i = 0; i < TACET_LOSS_SIZE; i += LANES) {
        vec_store(noise + i, vec_load(example->samples + TACET_EXAMPLE_LEAD + start + i) -
                                 vec_load(example->clean + start + i));
    }
    TacetLossBins bins;
    analyse(self, noise, bins_used, &bins, self->noise_power.at[frame]);
}

static float error_power(const TacetLoss* self, size_t frame, size_t bins_used) {
    Vec sum = vec_all(0);
    for (size_t bin = 0; bin < bins_used; bin += LANES) {
        const Complex clean = loss_bins_load(&self->clean[frame], bin);
        const Complex output = loss_bins_load(&self->output[frame], bin);
        sum += complex_power((Complex){output.re - clean.re, output.im - clean.im});
    }
    return vec_total(sum)[0];
}

/// What compression multiplies a bin of this power by.
static inline Vec compressor(Vec power) {
    return vec_exp2(0.5F * (compression - 1) * vec_log2(power));
}

/// Returns the frame's compressed error, and writes the gradient of all the terms for each bin.
static float gradient_of_frame(TacetLoss* self, size_t frame, size_t bins_used, float weight,
                               float too_quiet, float error_gradient) {
    TACET_ALIGNED float power_gradient[TACET_LOSS_BINS] = {0};
    for (size_t band = 0; band < TACET_LOSS_BANDS; ++band) {
        for (size_t bin = self->band_start[band]; bin < self->band_end[band]; ++bin) {
            power_gradient[bin] += 2 * self->power_gradient.at[frame][band];
        }
    }
    Vec loss = vec_all(0);
    for (size_t bin = 0; bin < bins_used; bin += LANES) {
        const Complex clean = loss_bins_load(&self->clean[frame], bin);
        const Complex output = loss_bins_load(&self->output[frame], bin);
        const Vec clean_power = complex_power(clean) + faintest_power;
        const Vec power = complex_power(output) + faintest_power;
        const Vec clean_factor = compressor(clean_power);
        const Vec factor = compressor(power);
        const Vec size = factor * vec_sqrt(power);
        const Vec excess = size - clean_factor * vec_sqrt(clean_power);
        const Complex miss = {factor * output.re - clean_factor * clean.re,
                              factor * output.im - clean_factor * clean.im};
        const Vec importance = weight * vec_load(self->importance + bin);
        const Vec for_size = importance * (1 - complex_share) *
                             vec_select(excess < 0, vec_all(too_quiet), vec_all(1));
        const Vec for_miss = importance * complex_share;
        loss += for_size * excess * excess + for_miss * complex_power(miss);

        const Vec along =
            for_miss * (compression - 1) * factor * (miss.re * output.re + miss.im * output.im);
        const Vec outward = 2.0F * (for_size * excess * compression * size + along) / power +
                            vec_load(power_gradient + bin);
        const Vec direct = 2.0F * for_miss * factor;
        bins_store(
            &self->bins, bin,
            (Complex){
                outward * output.re + direct * miss.re + error_gradient * (output.re - clean.re),
                outward * output.im + direct * miss.im + error_gradient * (output.im - clean.im)});
    }
    return vec_total(loss)[0];
}

static double evaluate(TacetLoss* self, const TacetExample* example, const float* output,
                       float* gradient) {
    const size_t bins_used =
        (size_t)(example->top_hz * TACET_LOSS_SIZE / TACET_TRAINING_RATE) / 16 * 16;
    double error = 0;
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        const size_t start = frame * TACET_LOSS_HOP;
        analyse(self, example->clean + start, bins_used, &self->clean[frame],
                self->clean_power.at[frame]);
        analyse(self, output + start, bins_used, &self->output[frame],
                self->output_power.at[frame]);
        analyse_noise(self, example, frame, bins_used);
        error += (double)error_power(self, frame, bins_used) / TACET_LOSS_FRAMES;
    }
    double loss = error_weight * log(1 + error / least_error);
    const float error_gradient =
        (float)(2 * error_weight / ((error + least_error) * TACET_LOSS_FRAMES));

    memset(&self->power_gradient, 0, sizeof self->power_gradient);
    loss += add_loudness_term(self, example->speech_weight * loudness_weight) +
            add_envelope_term(self, example->speech_weight * envelope_weight) +
            add_soft_speech_term(self, example->speech_weight * soft_speech_weight);

    const float too_quiet = example->limits.echo_floor < 1 || example->speech_weight < 1
                                ? loss_of_other
                                : loss_of_speech;
    memset(gradient, 0, TACET_EXAMPLE_SAMPLES * sizeof *gradient);
    memset(&self->bins, 0, sizeof self->bins);
    for (size_t frame = 0; frame < TACET_LOSS_FRAMES; ++frame) {
        loss += (double)gradient_of_frame(
            self, frame, bins_used, spectral_weight / TACET_LOSS_FRAMES, too_quiet, error_gradient);
        self->bins.re[0] *= 2; // The inverse counts every other bin twice.
        const float* samples = self->fft.run->inverse(&self->fft, &self->bins);
        for (size_t i = 0; i < TACET_LOSS_SIZE; i += LANES) {
            float* at = gradient + frame * TACET_LOSS_HOP + i;
            vec_store(at, vec_load(at) + vec_load(samples + i) * vec_load(self->window + i));
        }
    }
    return loss;
}

const TacetLossKernel TACET_FOR_CPU(tacet_loss) = {evaluate};
