#include "hum/phasors.vec.h"

#include <math.h>

enum {
    PAIRS = TACET_HUM_BLOCK / 2,
    CHAINS = LANES == 16 ? 4 : 2, ///< Independent sums that hide a multiply's latency.
    SPAN = CHAINS * LANES,
    GROUPS = 5, ///< Vectors of harmonics that are summed together.
};

/// Unit phasors at evenly spaced angles, a vector at a time.
typedef struct {
    Complex value;
    Complex stride;
} Ramp;

static Ramp ramp_start(double first, double step) {
    const double rotation_re = cos(step);
    const double rotation_im = sin(step);
    float re[LANES + 1];
    float im[LANES + 1];
    double power_re = 1;
    double power_im = 0;
    for (size_t lane = 0; lane <= LANES; ++lane) {
        re[lane] = (float)power_re;
        im[lane] = (float)power_im;
        const double next_re = power_re * rotation_re - power_im * rotation_im;
        power_im = power_re * rotation_im + power_im * rotation_re;
        power_re = next_re;
    }
    const Complex start = {vec_all((float)cos(first)), vec_all((float)sin(first))};
    return (Ramp){complex_times((Complex){vec_load(re), vec_load(im)}, start),
                  {vec_all(re[LANES]), vec_all(im[LANES])}};
}

static inline Complex ramp_next(Ramp* ramp) {
    const Complex value = ramp->value;
    ramp->value = complex_times(value, ramp->stride);
    return value;
}

static void rotate(TacetPhasors* phasors, double phase) {
    Ramp rotation = ramp_start(phase, phase);
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        phasors_store(phasors, k, complex_times(phasors_load(phasors, k), ramp_next(&rotation)));
    }
}

/// Each harmonic at the samples on one side of a block's middle, and its rotation over a whole
/// block.
typedef struct {
    TacetPhasors at[PAIRS];
    TacetPhasors block;
} Basis;

static void fill_basis(Basis* basis, double step) {
    Ramp half_steps = ramp_start(step / 2, step / 2);
    Ramp blocks = ramp_start(TACET_HUM_BLOCK * step, TACET_HUM_BLOCK * step);
    for (size_t k = 0; k < TACET_HUM_HARMONICS; k += LANES) {
        Complex value = ramp_next(&half_steps);
        const Complex rotation = complex_times(value, value);
        for (size_t pair = 0; pair < PAIRS; ++pair) {
            phasors_store(&basis->at[pair], k, value);
            value = complex_times(value, rotation);
        }
        phasors_store(&basis->block, k, ramp_next(&blocks));
    }
}

/// Splitting a block into its even and odd parts halves the products.
static inline void add_block(const Basis* basis, const float* block, TacetPhasors* sums) {
    float even[PAIRS];
    float odd[PAIRS];
    for (size_t i = 0; i < PAIRS; i += LANES) {
        const Vec after = vec_load(block + PAIRS + i);
        const Vec before = vec_reversed(vec_load(block + PAIRS - LANES - i));
        vec_store(even + i, before + after);
        vec_store(odd + i, before - after);
    }
    for (size_t first = 0; first < TACET_HUM_HARMONICS; first += GROUPS * LANES) {
        Complex parts[GROUPS];
        UNROLLED for (size_t group = 0; group < GROUPS; ++group) {
            const size_t k = first + group * LANES;
            parts[group] = complex_times(phasors_load(sums, k), phasors_load(&basis->block, k));
        }
        _Pragma("GCC unroll 1") for (size_t pair = 0; pair < PAIRS; ++pair) {
            UNROLLED for (size_t group = 0; group < GROUPS; ++group) {
                const Complex wave = phasors_load(&basis->at[pair], first + group * LANES);
                parts[group].re += even[pair] * wave.re;
                parts[group].im += odd[pair] * wave.im;
            }
        }
        UNROLLED for (size_t group = 0; group < GROUPS; ++group) {
            phasors_store(sums, first + group * LANES, parts[group]);
        }
    }
}

static void analyse(const float* frame, size_t length, TacetOscillator centre, TacetPhasors* out) {
    Basis basis;
    fill_basis(&basis, centre.step);
    const double window_step = centre.step / TACET_HUM_FRAME_CYCLES;
    const double middle = ((double)length - 1) / 2;
    const float reach = (float)(M_PI / window_step);
    Ramp window = ramp_start(-middle * window_step, window_step);
    *out = (TacetPhasors){0};
    for (size_t start = 0; start < length; start += TACET_HUM_BLOCK) {
        float block[TACET_HUM_BLOCK];
        for (size_t i = 0; i < TACET_HUM_BLOCK; i += LANES) {
            const Vec distance = vec_abs(harmonic_numbers(start + i) - (float)(middle + 1));
            const Vec weight = (1.0F + ramp_next(&window).re) * (1 / reach);
            vec_store(block + i, vec_select(distance < reach, weight * vec_load(frame + start + i),
                                            vec_all(0)));
        }
        add_block(&basis, block, out);
    }
    // The sums now stand at the middle of the last block.
    rotate(out, -centre.phase - centre.step * ((double)length - TACET_HUM_BLOCK) / 2);
}

/// One step of Clenshaw's recurrence, for the cosine series in `re` and the sine series in `im`.
static inline Complex clenshaw(const TacetPhasors* phasors, size_t k, Vec twice_cosine,
                               Complex last, Complex before) {
    return (Complex){(phasors->re[k] - before.re) + twice_cosine * last.re,
                     (phasors->im[k] - before.im) + twice_cosine * last.im};
}

/// Writes the next SPAN samples on each side of the instant at which `phasors` stand.
static inline void sum_outwards(const TacetPhasors* phasors, size_t used, Ramp* ramp, float* before,
                                float* after) {
    Complex fundamental[CHAINS];
    Complex first[CHAINS] = {0};
    Complex second[CHAINS] = {0};
    UNROLLED for (size_t i = 0; i < CHAINS; ++i) {
        fundamental[i] = ramp_next(ramp);
    }
    for (size_t k = used; k > 0; k -= 2) {
        UNROLLED for (size_t i = 0; i < CHAINS; ++i) {
            second[i] = clenshaw(phasors, k - 1, 2.0F * fundamental[i].re, first[i], second[i]);
            first[i] = clenshaw(phasors, k - 2, 2.0F * fundamental[i].re, second[i], first[i]);
        }
    }
    UNROLLED for (size_t i = 0; i < CHAINS; ++i) {
        const Vec even = first[i].re * fundamental[i].re - second[i].re;
        const Vec odd = first[i].im * fundamental[i].im;
        vec_store(after + i * LANES, even - odd);
        vec_store(before + SPAN - (i + 1) * LANES, vec_reversed(even + odd));
    }
}

/// Works outwards from the middle, where one cosine and one sine series serve both sides.
static void synthesise(const TacetPhasors* phasors, TacetOscillator start, size_t count,
                       float* out) {
    size_t used = TACET_HUM_HARMONICS;
    while (used > 0 && phasors->re[used - 1] == 0 && phasors->im[used - 1] == 0) {
        --used;
    }
    TacetPhasors centred = *phasors;
    rotate(&centred, start.phase + start.step * ((double)count - 1) / 2);
    Ramp ramp = ramp_start(count % 2 == 0 ? start.step / 2 : 0, start.step);
    const size_t half = (count + 1) / 2;
    for (size_t done = 0; done < half; done += SPAN) {
        float before[SPAN];
        float after[SPAN];
        sum_outwards(&centred, used + used % 2, &ramp, before, after);
        const size_t part = half - done < SPAN ? half - done : SPAN;
        memcpy(out + half - done - part, before + SPAN - part, part * sizeof *out);
        memcpy(out + count / 2 + done, after, part * sizeof *out);
    }
}

const TacetSinusoidKernels TACET_FOR_CPU(tacet_sinusoids) = {analyse, synthesise, rotate};
