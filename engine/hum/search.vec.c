#include "hum/search.h"
#include "dsp/complex.vec.h"

enum { VECTORS = TACET_SEARCH_LINES / LANES };

/// Writes the sum of each vector's lanes. `count` is a power of two, and `vectors` is used up.
static inline void sum_each(Vec* vectors, size_t count, float* sums) {
    size_t left = count;
    UNROLLED for (size_t width = LANES; width > 1; width /= 2) {
        const size_t second = left > 1;
        left = (left + 1) / 2;
        UNROLLED for (size_t i = 0; i < left; ++i) {
            const Vec a = vectors[2 * i];
            const Vec b = vectors[2 * i + second];
            vectors[i] = vec_evens(a, b) + vec_odds(a, b);
        }
    }
    memcpy(sums, vectors, count * sizeof *sums);
}

static void decimate(TacetHumSearch* self, const float* in) {
    Vec points[TACET_SEARCH_POINTS + 1] = {vec_load(self->state.carry)};
    for (size_t i = 0; i < self->tap_count; i += LANES) {
        UNROLLED for (size_t point = 0; point <= TACET_SEARCH_POINTS; ++point) {
            points[point] += vec_load(in + self->starts[point] + i) *
                             vec_load(self->taps + point * self->tap_count + i);
        }
    }
    vec_store(self->state.carry, points[TACET_SEARCH_POINTS]);
    sum_each(points, TACET_SEARCH_POINTS, self->state.frame + self->state.filled);
}

static inline Complex lines_load(const TacetSearchLines* lines, size_t vector) {
    return (Complex){vec_load(lines->re + vector * LANES), vec_load(lines->im + vector * LANES)};
}

/// Goertzel's recurrence gives each line's phase. Silence and non-finite input give zero.
static inline void measure_phases(const TacetHumSearch* self, Complex* phases) {
    Vec last[VECTORS] = {0};
    Vec before[VECTORS] = {0};
    for (size_t i = 0; i < TACET_SEARCH_FRAME; ++i) {
        const float sample = self->state.frame[i] * self->window[i];
        UNROLLED for (size_t v = 0; v < VECTORS; ++v) {
            const Vec next = (sample - before[v]) + 2.0F * lines_load(&self->steps, v).re * last[v];
            before[v] = last[v];
            last[v] = next;
        }
    }
    UNROLLED for (size_t v = 0; v < VECTORS; ++v) {
        const Complex step = lines_load(&self->steps, v);
        const Complex line = {last[v] - step.re * before[v], step.im * before[v]};
        const Vec power = complex_power(line);
        const IntVec usable = (power > 1e-20F) & (power < 1e30F);
        const Complex unit = complex_scaled(line, 1.0F / vec_sqrt(power));
        phases[v] = (Complex){vec_select(usable, unit.re, vec_all(0)),
                              vec_select(usable, unit.im, vec_all(0))};
    }
}

static void score(TacetHumSearch* self, float scores[2][TACET_SEARCH_OFFSETS]) {
    Complex phases[VECTORS];
    measure_phases(self, phases);
    const float scale = 1 / self->state.noise_power;
    Vec totals[2][TACET_SEARCH_OFFSETS];
    for (size_t i = 0; i < TACET_SEARCH_OFFSETS; ++i) {
        TacetSearchLines* sums = &self->state.sums[i];
        totals[0][i] = totals[1][i] = vec_all(0);
        UNROLLED for (size_t v = 0; v < VECTORS; ++v) {
            Complex sum = complex_times(lines_load(sums, v), lines_load(&self->rotations[i], v));
            sum = (Complex){sum.re + phases[v].re, sum.im + phases[v].im};
            vec_store(sums->re + v * LANES, sum.re);
            vec_store(sums->im + v * LANES, sum.im);
            // Random phases give a scaled power of 1, and seldom more than 2.
            const Vec excess = vec_max(scale * complex_power(sum) - 2.0F, vec_all(0));
            totals[2 * v / VECTORS][i] += vec_min(excess, vec_load(self->ceilings + v * LANES));
        }
    }
    sum_each(totals[0], TACET_SEARCH_OFFSETS, scores[0]);
    sum_each(totals[1], TACET_SEARCH_OFFSETS, scores[1]);
}

const TacetSearchKernels TACET_FOR_CPU(tacet_search) = {decimate, score};
