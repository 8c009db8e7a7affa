// Made-up noises and rooms.
#include "train/oscillators.h"
#include "train/synth.h"

void tacet_synth_hiss(TacetDraw* draw, float gain, float* samples, size_t count) {
    TacetRandom random = draw->random;
    for (size_t i = 0; i < count; ++i) {
        samples[i] += gain * tacet_random_normal(&random);
    }
    draw->random = random;
}

void tacet_synth_hum(TacetDraw* draw, float* samples, size_t count) {
    const bool mains = draw->purpose == TACET_KEEPS_CHANGES || tacet_draw_chance(draw, 0.75F);
    const float hz = mains ? (tacet_draw_chance(draw, 0.5F) ? 50.0F : 60.0F) *
                                 tacet_draw_between(draw, 0.96F, 1.04F)
                           : tacet_draw_ratio(draw, 25, 90);
    const float rolloff = tacet_draw_between(draw, 0.3F, 1.8F);
    const float unevenness_db = tacet_draw_between(draw, 0, 12);
    const float odd_gain = tacet_draw_chance(draw, 0.4F) ? tacet_draw_gain(draw, -25, 20) : 1;
    const size_t harmonics = (size_t)tacet_draw_ratio(draw, 4, 110);
    Cycle cycle = {0};
    for (size_t number = 1; number <= harmonics; ++number) {
        const float amplitude = powf((float)number, -rolloff) * (number % 2 ? odd_gain : 1) *
                                tacet_draw_gain(draw, -unevenness_db, unevenness_db);
        add_harmonic(&cycle, number, amplitude, tacet_draw_between(draw, 0, two_pi));
    }
    double phase = 0;
    for (size_t i = 0; i < count; ++i) {
        samples[i] += read_cycle(&cycle, &phase, hz);
    }
    tacet_synth_hiss(draw, tacet_draw_gain(draw, -55, -10), samples, count);
}

void tacet_synth_clatter(TacetDraw* draw, float* samples, size_t count) {
    const float gap_seconds = tacet_draw_ratio(draw, 0.05F, 0.6F);
    const float burst_seconds = tacet_draw_ratio(draw, 0.001F, 0.025F);
    const float brightness = tacet_draw_ratio(draw, 0.02F, 0.6F);
    const float ring_seconds = tacet_draw_ratio(draw, 0.003F, 0.07F);
    const float variety = tacet_draw_ratio(draw, 1.02F, 2);
    const size_t rings = tacet_random_below(&draw->random, MAX_RINGS + 1);
    float ring_hz[MAX_RINGS];
    for (size_t ring = 0; ring < rings; ++ring) {
        ring_hz[ring] = ring_seconds < 0.015F ? tacet_draw_ratio(draw, 90, 7000)
                                              : tacet_draw_ratio(draw, 600, 10000);
    }
    for (size_t at = 0; at < count;
         at += (size_t)(rate * gap_seconds * tacet_draw_ratio(draw, 0.1F, 3))) {
        const float amplitude = tacet_draw_gain(draw, -20, 0);
        add_burst(draw, burst_seconds * tacet_draw_ratio(draw, 0.5F, 2),
                  brightness * tacet_draw_ratio(draw, 0.6F, 1.6F), amplitude, samples + at,
                  count - at);
        for (size_t ring = 0; ring < rings; ++ring) {
            const float hz = ring_hz[ring] * tacet_draw_ratio(draw, 1 / variety, variety);
            const float seconds = ring_seconds * tacet_draw_ratio(draw, 0.4F, 2);
            add_ring(hz, seconds, amplitude * tacet_draw_gain(draw, -20, 3), samples + at,
                     count - at);
        }
    }
    tacet_synth_hiss(draw, tacet_draw_gain(draw, -80, -45), samples, count);
}

/// Beeps, horns and sirens: a fixed waveform, dead steady or swept, which no voice is.
static void add_beeps(TacetDraw* draw, float* samples, size_t count) {
    const float hz = tacet_draw_ratio(draw, 250, 3500);
    const float chord = tacet_draw_chance(draw, 0.4F) ? tacet_draw_between(draw, 1.12F, 1.4F) : 0;
    const float sweep = tacet_draw_chance(draw, 0.25F) ? tacet_draw_between(draw, 0.1F, 0.4F) : 0;
    const float sweep_step = tacet_draw_ratio(draw, 0.3F, 6) / rate;
    const size_t length = (size_t)(rate * (sweep > 0 ? 4 : tacet_draw_ratio(draw, 0.05F, 1.2F)));
    const size_t period = length + tacet_draw_duration(draw, 0.04F, 1.5F);
    Cycle cycle = {0};
    shape_instrument(draw, 1.5F * hz, &cycle);
    double phases[2] = {0};
    for (size_t start = 0; start < count; start += period) {
        for (size_t i = 0; i < length && start + i < count; ++i) {
            const float turns = sweep_step * (float)i;
            const float now_hz =
                hz * (1 + sweep * (4 * fabsf(turns - (float)(int)turns - 0.5F) - 1));
            const size_t edge = i < length - i ? i : length - i;
            samples[start + i] +=
                (edge < 240 ? (float)edge / 240 : 1) *
                (read_cycle(&cycle, &phases[0], now_hz) +
                 (chord > 0 ? read_cycle(&cycle, &phases[1], chord * now_hz) : 0));
        }
    }
}

static void add_bells(TacetDraw* draw, float* samples, size_t count) {
    const float seconds = tacet_draw_ratio(draw, 0.06F, 0.8F);
    const float hz = tacet_draw_ratio(draw, 300, 3000);
    float ratios[MAX_RINGS] = {1};
    for (size_t ring = 1; ring < MAX_RINGS; ++ring) {
        ratios[ring] = tacet_draw_ratio(draw, 1.1F, 6);
    }
    for (size_t at = 0; at < count; at += tacet_draw_duration(draw, 0.3F, 3)) {
        const float note = tacet_draw_chance(draw, 0.5F) ? 0.8F * hz : hz;
        for (size_t ring = 0; ring < MAX_RINGS; ++ring) {
            add_ring(note * ratios[ring], seconds / sqrtf(ratios[ring]),
                     tacet_draw_gain(draw, ring ? -30 : -6, 0), samples + at, count - at);
        }
    }
}

void tacet_synth_tones(TacetDraw* draw, float* samples, size_t count) {
    (tacet_draw_chance(draw, 0.6F) ? add_beeps : add_bells)(draw, samples, count);
    tacet_synth_hiss(draw, tacet_draw_gain(draw, -80, -35), samples, count);
}

void tacet_synth_gusts(TacetDraw* draw, float* samples, size_t count) {
    const float depth_db = tacet_draw_between(draw, 6, 30);
    const float seconds = tacet_draw_ratio(draw, 0.04F, 0.8F);
    float gain = tacet_draw_gain(draw, -depth_db, 0);
    for (size_t at = 0; at < count;) {
        const float length = rate * seconds * tacet_draw_ratio(draw, 0.4F, 2.5F);
        const float rise = (tacet_draw_gain(draw, -depth_db, 0) - gain) / length;
        for (size_t i = 0; i < (size_t)length && at < count; ++i, ++at) {
            gain += rise;
            samples[at] *= gain;
        }
    }
}

void tacet_synth_room(TacetDraw* draw, float* response, size_t count) {
    const float decay_seconds = tacet_draw_ratio(draw, 0.2F, 1.3F);
    const float decay = expf(-6.9F / (decay_seconds * rate));
    const float dulling = expf(-tacet_draw_between(draw, 1, 6) / (decay_seconds * rate));
    const size_t gap = tacet_draw_duration(draw, 0.002F, 0.015F);
    float amplitude = tacet_draw_gain(draw, -6, 8) * sqrtf(1 - decay * decay);
    response[0] = 1;
    for (size_t i = 0; i < 8; ++i) {
        response[gap + tacet_random_below(&draw->random, 1500)] +=
            tacet_draw_between(draw, -0.4F, 0.4F);
    }
    float brightness = 1;
    float dulled = 0;
    for (size_t i = gap; i < count; ++i) {
        dulled += brightness * (amplitude * tacet_random_normal(&draw->random) - dulled);
        response[i] += dulled;
        amplitude *= decay;
        brightness = brightness > 0.1F ? brightness * dulling : brightness;
    }
}
