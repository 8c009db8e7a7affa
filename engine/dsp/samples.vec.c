#include "dsp/samples.h"

#include "base/vector.h"

static TacetMoments admit(float* samples, size_t count) {
    const float loudest = 1e10F; // Above floats that were saved at 32-bit integer scale.
    const float faintest_power = 1e-20F;
    vec_store(samples + count, vec_all(0));
    Vec sum = vec_all(0);
    Vec squares = vec_all(0);
    for (size_t i = 0; i < count; i += LANES) {
        const Vec raw = vec_load(samples + i);
        const Vec sample = vec_select(vec_abs(raw) < __builtin_inff(),
                                      vec_clamp(raw, -loudest, loudest), vec_all(0));
        vec_store(samples + i, sample);
        sum += sample;
        squares += sample * sample;
    }
    const float per_sample = 1 / (float)count;
    const float mean = vec_total(sum)[0] * per_sample;
    const float power = vec_total(squares)[0] * per_sample;
    return (TacetMoments){mean, __builtin_fabsf(power - mean * mean), power > faintest_power};
}

static void split_ramp(const float* samples, float before, float last, float share, size_t count,
                       float* rest, float* ramp) {
    const float rise = (last - before) / (float)count;
    Vec steps = __builtin_convertvector((IntVec){VEC_NEXT}, Vec);
    for (size_t i = 0; i < count; i += LANES) {
        const Vec line = before + rise * steps;
        vec_store(rest + i, vec_load(samples + i) - line);
        vec_store(ramp + i, share * line);
        steps += (float)LANES;
    }
}

static void add(const float* first, const float* second, float factor, size_t count, float* sum) {
    for (size_t i = 0; i < count; i += LANES) {
        vec_store(sum + i, vec_load(first + i) + factor * vec_load(second + i));
    }
}

const TacetSampleKernels TACET_FOR_CPU(tacet_samples) = {admit, split_ramp, add};
