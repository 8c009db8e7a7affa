// The transforms and vector kernels of each instruction set, against plain arithmetic.
#include "base/random.h"
#include "dsp/filter.h"
#include "net/matmul.h"
#include "net/ranking.h"
#include "rig.h"

#define FOR_EACH_CPU(cpu)                                                                          \
    for (TacetCpu cpu = TACET_CPU_BASELINE; tacet_cpu_resolve(&(cpu)) == TACET_OK; ++(cpu))

static const double rates[] = {8000, 11025, 16000, 35000, 42000, 44100, 48000, 96000, 192000};

typedef struct {
    TacetStft stft;
    TacetPitchTable table;
    TacetFeatures features;
    TacetFrame frame;
    TacetBins scratch;
    TacetFilter filter;
    float overlap[TACET_STEP_ROOM];
} Bench;

static Bench* bench_new(TacetTransform transform, double rate_hz, TacetCpu cpu) {
    Bench* self = tacet_allocate(1, sizeof *self);
    assert_true(tacet_stft_init(&self->stft, transform, rate_hz, cpu));
    tacet_pitch_table_init(&self->table, &self->stft);
    return self;
}

static void bench_free(Bench* self) {
    tacet_fft_destroy(&self->stft.fft);
    free(self);
}

static void analyse(Bench* self, const float* end) {
    tacet_stft_analyse(&self->stft, end, tacet_stft_bins(&self->stft), &self->frame.now);
}

TEST(the_transform_is_a_fourier_transform) {
    float* in = signal_noise(TACET_MAX_FFT, 0, 1);
    FOR_EACH_CPU(cpu) {
        for (size_t r = 0; r < TACET_TRANSFORMS * COUNT_OF(rates); ++r) {
            const double rate_hz = rates[r / TACET_TRANSFORMS];
            Bench* bench = bench_new(r % TACET_TRANSFORMS, rate_hz, cpu);
            const size_t size = bench->stft.fft.size;
            const size_t bins[] = {
                0, 1, 17, size / 4 - 1, size / 4, size / 4 + 1, size / 2 - 1, size / 2};
            analyse(bench, in + size);
            for (size_t b = 0; b < COUNT_OF(bins); ++b) {
                double re = (double)bench->frame.now.re[bins[b]];
                double im = (double)bench->frame.now.im[bins[b]];
                for (size_t i = 0; i < size; ++i) {
                    const double angle = 2 * M_PI * (double)(bins[b] * i) / (double)size;
                    re -= 2 * (double)(in[i] * bench->stft.analysis[i]) * cos(angle);
                    im += 2 * (double)(in[i] * bench->stft.analysis[i]) * sin(angle);
                }
                assert_at_most(hypot(re, im) * sqrt(rate_hz), 1e-5);
            }
            bench_free(bench);
        }
    }
    free(in);
}

TEST(removing_everything_rebuilds_the_input_two_steps_late) {
    enum { STEPS = 12 };
    float* in = signal_noise(TACET_MAX_FFT + (size_t)STEPS * TACET_STEP_ROOM, -10, 2);
    static float out[STEPS * TACET_STEP_ROOM];
    FOR_EACH_CPU(cpu) {
        for (size_t r = 0; r < TACET_TRANSFORMS * COUNT_OF(rates); ++r) {
            const double rate_hz = rates[r / TACET_TRANSFORMS];
            Bench* bench = bench_new(r % TACET_TRANSFORMS, rate_hz, cpu);
            const size_t step = bench->stft.step;
            for (size_t i = 0; i < STEPS; ++i) {
                analyse(bench, in + TACET_MAX_FFT + i * step);
                TACET_CHOOSE(tacet_filter, cpu)
                    ->remove(&bench->stft, &bench->frame, &bench->filter, &bench->scratch,
                             bench->overlap, out + i * step);
            }
            assert_at_least(
                signal_snr_db(in + TACET_MAX_FFT - step, out + step, (STEPS - 1) * step), 120);
            bench_free(bench);
        }
    }
    free(in);
}

TEST(bands_hold_the_mean_power_of_their_bins) {
    float* in = signal_noise(TACET_MAX_FFT, 0, 3);
    FOR_EACH_CPU(cpu) {
        Bench* bench = bench_new(TACET_SHORT_TRANSFORM, RATE, cpu);
        analyse(bench, in + TACET_MAX_FFT);
        TacetBands power = {0};
        TACET_CHOOSE(tacet_features, cpu)->add_power(&bench->frame.now, 1, &power);
        for (size_t band = 0, bin = 0; band < TACET_BANDS; ++band) {
            assert_int_equal(bin, tacet_band_first_bin(band));
            float sum = 0;
            for (size_t i = 0; i < tacet_band_width(band); ++i, ++bin) {
                sum += powf(hypotf(bench->frame.now.re[bin], bench->frame.now.im[bin]), 2);
            }
            assert_between(power.at[band] * (float)tacet_band_width(band) / sum, 0.9999, 1.0001);
        }
        bench_free(bench);
    }
    free(in);
}

TEST(the_pitch_search_finds_a_whole_number_of_periods) {
    enum { COUNT = 8192 };
    FOR_EACH_CPU(cpu) {
        for (int hz = 70; hz < 500; hz += 23) {
            float* in = signal_noise(COUNT, -20, 4);
            for (size_t i = 0; i < COUNT; ++i) {
                in[i] += (float)fmod((double)i * hz / RATE, 1) - 0.5F;
            }
            Bench* bench = bench_new(TACET_SHORT_TRANSFORM, RATE, cpu);
            for (size_t end = COUNT / 2; end <= COUNT; end += bench->stft.hop) {
                analyse(bench, in + end);
                TACET_CHOOSE(tacet_features, cpu)
                    ->track(&bench->features, &bench->table, &bench->frame.now);
            }
            const double lag_seconds =
                (double)bench->features.pitch.period_hops / TACET_HOPS_A_SECOND;
            assert_between(remainder(lag_seconds, 1.0 / hz), -1e-4, 1e-4);
            bench_free(bench);
            free(in);
        }
    }
}

static void check_layer(const TacetStoredLayer* stored, const TacetRanking* ranking,
                        const uint8_t* kept, const TacetActivations* inputs,
                        const TacetActivations* sums) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            float steps = stored->biases[tile][neuron];
            for (size_t rank = 0; rank < kept[group]; ++rank) {
                const size_t input = ranking->inputs[group][rank];
                steps += (float)stored->weights[neuron][input] *
                         rintf(TACET_INPUT_SCALE * inputs->at[input][tile]) / TACET_INPUT_SCALE;
            }
            assert_between(sums->at[neuron][tile] - steps * TACET_GRID_STEP, -1e-4, 1e-4);
        }
    }
}

TEST(the_layer_kernel_sums_the_kept_connections) {
    TacetRandom random = {5};
    TacetStoredLayer stored;
    TacetActivations inputs = {0};
    for (size_t i = 0; i < (size_t)TACET_NEURONS * TACET_NEURONS; ++i) {
        stored.weights[i / TACET_NEURONS][i % TACET_NEURONS] =
            (int16_t)(60 * tacet_random_normal(&random));
        stored.biases[i / TACET_NEURONS % TACET_TILES][i % TACET_NEURONS] =
            (int16_t)(60 * tacet_random_normal(&random));
        inputs.at[i / TACET_NEURONS][i % TACET_TILES] = tacet_random_normal(&random);
    }
    TacetRanking ranking;
    TacetLayer layer;
    tacet_rank_layer(&stored, &ranking);
    tacet_layer_load(&layer, &stored, &ranking);
    FOR_EACH_CPU(cpu) {
        for (unsigned level = 0; level <= TACET_FULL_LEVEL; ++level) {
            TacetActivations sums;
            TACET_CHOOSE(tacet_matmul, cpu)->run(&layer, level, &inputs, &sums);
            check_layer(&stored, &ranking, ranking.kept[level], &inputs, &sums);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_transform_is_a_fourier_transform),
        cmocka_unit_test(removing_everything_rebuilds_the_input_two_steps_late),
        cmocka_unit_test(bands_hold_the_mean_power_of_their_bins),
        cmocka_unit_test(the_pitch_search_finds_a_whole_number_of_periods),
        cmocka_unit_test(the_layer_kernel_sums_the_kept_connections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
