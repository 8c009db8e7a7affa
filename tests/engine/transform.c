// What the transforms and the pitch search achieve. tests/kernels checks their arithmetic.
#include "dsp/filter.h"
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
    tacet_free(self);
}

static void analyse(Bench* self, const float* end) {
    tacet_stft_analyse(&self->stft, end, tacet_stft_bins(&self->stft), &self->frame.now);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(removing_everything_rebuilds_the_input_two_steps_late),
        cmocka_unit_test(the_pitch_search_finds_a_whole_number_of_periods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
