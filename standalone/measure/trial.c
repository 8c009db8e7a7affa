#include "measure/trial.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

// Long enough that reading the clock costs little, and short enough to follow the meter.
enum { BLOCK_FRAMES = 4096 };

void comparison_add(Comparison* self, const float* clean, const float* other, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        const double wanted = (double)clean[i];
        const double got = (double)other[i];
        self->clean += wanted * wanted;
        self->product += wanted * got;
        self->error += (got - wanted) * (got - wanted);
    }
}

/// Stays within 200 dB either way, so that a perfect or a silent result is still a number.
static double ratio_db(double over, double under) {
    return over > 0 ? fmax(-200, fmin(200, 10 * log10(over / fmax(under, 0)))) : -200;
}

double comparison_error_db(const Comparison* self) {
    return ratio_db(self->error, self->clean);
}

double comparison_si_sdr_db(const Comparison* self) {
    const double scale = self->product / self->clean;
    const double distortion = self->error - self->clean * (scale - 1) * (scale - 1);
    return ratio_db(scale * self->product, distortion);
}

double energy_of(const float* samples, size_t count) {
    Comparison sums = {0};
    comparison_add(&sums, samples, samples, count);
    return sums.clean;
}

void mix_at_snr(const float* speech, const float* noise, double snr_db, float* out, size_t count) {
    const double ratio = energy_of(speech, count) / energy_of(noise, count);
    const float gain = (float)(sqrt(ratio) * pow(10, -snr_db / 20));
    for (size_t i = 0; i < count; ++i) {
        out[i] = speech[i] + gain * noise[i];
    }
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void score_block(Trial* trial, const TrialAudio* audio, unsigned channel, size_t start,
                        const float* cleaned, size_t count) {
    const float* clean = audio->clean[channel] + start;
    comparison_add(&trial->before, clean, audio->noisy[channel] + start, count);
    comparison_add(&trial->after, clean, cleaned, count);
    if (audio->cleaned[channel]) {
        memcpy(audio->cleaned[channel] + start, cleaned, count * sizeof *cleaned);
    }
}

Trial trial_run(TacetDenoiser* denoiser, const TrialAudio* audio) {
    const size_t latency = tacet_denoiser_latency(denoiser);
    const size_t total = audio->frames + latency;
    Trial trial = {0};
    for (size_t start = 0; start < total; start += BLOCK_FRAMES) {
        const size_t count = MIN(BLOCK_FRAMES, total - start);
        float blocks[TACET_MAX_CHANNELS][BLOCK_FRAMES] = {0};
        for (unsigned channel = 0; channel < audio->channels && start < audio->frames; ++channel) {
            memcpy(blocks[channel], audio->noisy[channel] + start,
                   MIN(count, audio->frames - start) * sizeof(float));
        }
        const double began = cpu_seconds();
        tacet_denoiser_process(denoiser, (const float*[]){blocks[0], blocks[1]},
                               (float*[]){blocks[0], blocks[1]}, count);
        trial.cpu += (cpu_seconds() - began) * audio->rate_hz / (double)total;
        trial.connections += (double)tacet_denoiser_meter(denoiser, TACET_METER_CONNECTIONS) *
                             (double)count / (double)total;
        const size_t skip = latency - MIN(latency, start);
        for (unsigned channel = 0; channel < audio->channels && skip < count; ++channel) {
            score_block(&trial, audio, channel, start + skip - latency, blocks[channel] + skip,
                        count - skip);
        }
    }
    return trial;
}
