#include "train/synth.h"

#include <math.h>

static const float rate = TACET_TRAINING_RATE;
static const float two_pi = 2 * (float)M_PI;

enum { CYCLE = 2048, MAX_RINGS = 6, FORMANTS = 5 };

static const float formant_ranges[FORMANTS][2] = {
    {280, 850}, {850, 2300}, {2300, 3100}, {3200, 4000}, {4200, 5200}};

/// One cycle of a waveform, with its first sample repeated at the end.
typedef struct {
    float at[CYCLE + 1];
} Cycle;

static void add_harmonic(Cycle* cycle, size_t number, float amplitude, float phase) {
    const double step = 2 * M_PI * (double)number / CYCLE;
    const double twice_cosine = 2 * cos(step);
    double now = (double)amplitude * sin((double)phase);
    double before = (double)amplitude * sin((double)phase - step);
    for (size_t i = 0; i <= CYCLE; ++i) {
        cycle->at[i] += (float)now;
        const double next = twice_cosine * now - before;
        before = now;
        now = next;
    }
}

static float read_cycle(const Cycle* cycle, double* phase, float hz) {
    *phase += (double)(hz * (CYCLE / rate));
    *phase -= *phase >= CYCLE ? CYCLE : 0;
    const size_t index = (size_t)*phase;
    const float along = (float)(*phase - (double)index);
    return cycle->at[index] + along * (cycle->at[index + 1] - cycle->at[index]);
}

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

static void add_ring(float hz, float seconds, float amplitude, float* samples, size_t count) {
    const float decay = expf(-1 / (seconds * rate));
    const float twice_cosine = 2 * decay * cosf(two_pi * hz / rate);
    const size_t length = (size_t)fminf((float)count, 7 * seconds * rate);
    float now = amplitude * sinf(two_pi * hz / rate);
    float before = 0;
    for (size_t i = 0; i < length; ++i) {
        samples[i] += now;
        const float next = twice_cosine * now - decay * decay * before;
        before = now;
        now = next;
    }
}

static void add_burst(TacetDraw* draw, float seconds, float brightness, float amplitude,
                      float* samples, size_t count) {
    const float decay = expf(-1 / (seconds * rate));
    const size_t length = (size_t)fminf((float)count, 7 * seconds * rate);
    float dulled = 0;
    amplitude /= sqrtf(brightness);
    for (size_t i = 0; i < length; ++i) {
        dulled += brightness * (amplitude * tacet_random_normal(&draw->random) - dulled);
        samples[i] += dulled;
        amplitude *= decay;
    }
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

static void shape_vowel(TacetDraw* draw, float hz, Cycle* cycle) {
    float formants[FORMANTS];
    for (size_t i = 0; i < FORMANTS; ++i) {
        formants[i] = tacet_draw_between(draw, formant_ranges[i][0], formant_ranges[i][1]);
    }
    const float rolloff = tacet_draw_between(draw, 0.8F, 1.6F);
    for (size_t number = 1; (float)number * hz < 7000; ++number) {
        float amplitude = powf((float)number, -rolloff);
        float phase = 0;
        for (size_t i = 0; i < FORMANTS; ++i) {
            const float ratio = (float)number * hz / formants[i];
            const float damping = ratio * (0.04F + 60 / formants[i]);
            amplitude /= hypotf(1 - ratio * ratio, damping);
            phase -= atan2f(damping, 1 - ratio * ratio);
        }
        add_harmonic(cycle, number, 0.3F * amplitude, phase);
    }
}

static void shape_instrument(TacetDraw* draw, float hz, Cycle* cycle) {
    const float rolloff = tacet_draw_between(draw, 0.6F, 3);
    const float top_hz = tacet_draw_chance(draw, 0.08F) ? hz : tacet_draw_ratio(draw, 2500, 16000);
    for (size_t number = 1; (float)number * hz <= top_hz && number < 60; ++number) {
        const float amplitude = powf((float)number, -rolloff) * tacet_draw_gain(draw, -10, 4);
        add_harmonic(cycle, number, amplitude, tacet_draw_between(draw, 0, two_pi));
    }
}

static void add_note(TacetDraw* draw, bool sung, float hz, float* samples, size_t count) {
    enum { BLOCK = 48 };
    Cycle cycle = {0};
    (sung ? shape_vowel : shape_instrument)(draw, hz, &cycle);
    const float vibrato = tacet_draw_chance(draw, 0.5F) ? tacet_draw_ratio(draw, 0.002F, 0.03F) : 0;
    const float vibrato_step = two_pi * tacet_draw_between(draw, 4, 7) / rate;
    const float jitter =
        sung ? tacet_draw_ratio(draw, 0.0001F, 0.002F) : tacet_draw_ratio(draw, 1e-6F, 0.0005F);
    const float attack = rate * tacet_draw_ratio(draw, sung ? 0.02F : 0.002F, 0.15F);
    const float decay =
        !sung && tacet_draw_chance(draw, 0.5F) ? -1 / (rate * tacet_draw_ratio(draw, 0.15F, 4)) : 0;
    const float amplitude = tacet_draw_gain(draw, -10, 0);
    double phase = 0;
    float drift = 0;
    for (size_t start = 0; start + BLOCK <= count; start += BLOCK) {
        drift = 0.98F * drift + jitter * tacet_random_normal(&draw->random);
        const float now_hz = hz * (1 + drift + vibrato * sinf(vibrato_step * (float)start));
        const float level = amplitude * (1 + 5 * drift) * expf(decay * (float)start);
        for (size_t i = start; i < start + BLOCK; ++i) {
            const float rise = (float)i < attack ? (float)i / attack : 1;
            const float fall = count - i < 2000 ? (float)(count - i) / 2000 : 1;
            samples[i] += level * rise * fall * read_cycle(&cycle, &phase, now_hz);
        }
    }
}

void tacet_synth_notes(TacetDraw* draw, bool sung, float* samples, size_t count) {
    const float middle_hz =
        sung ? tacet_draw_ratio(draw, 90, 480) : tacet_draw_ratio(draw, 50, 1300);
    const float seconds = tacet_draw_ratio(draw, sung ? 0.7F : 0.2F, 10);
    for (size_t at = 0; at < count;) {
        const size_t wanted = (size_t)(rate * seconds * tacet_draw_ratio(draw, 0.5F, 2));
        const size_t length = wanted < count - at ? wanted : count - at;
        add_note(draw, sung, middle_hz * tacet_draw_ratio(draw, 0.75F, 1.4F), samples + at, length);
        at += length + (size_t)(rate * tacet_draw_ratio(draw, 0.001F, 0.3F));
    }
}

void tacet_synth_melody(TacetDraw* draw, float* samples, size_t count) {
    const size_t beat = (size_t)(rate * tacet_draw_ratio(draw, 0.12F, 0.5F));
    const float key_hz = tacet_draw_ratio(draw, 100, 700);
    const TacetDraw instrument = *draw;
    for (size_t at = 0; at < count;) {
        const size_t wanted = beat * (1 + tacet_random_below(&draw->random, 3));
        const size_t length = wanted + 2000 < count - at ? wanted + 2000 : count - at;
        const float hz = key_hz * exp2f((float)tacet_random_below(&draw->random, 13) / 12);
        TacetDraw same_instrument = instrument;
        add_note(&same_instrument, false, hz, samples + at, length);
        at += wanted;
    }
}

void tacet_synth_drums(TacetDraw* draw, float* samples, size_t count) {
    const size_t beat = (size_t)(rate * tacet_draw_ratio(draw, 0.09F, 0.25F));
    for (size_t drums = 2 + tacet_random_below(&draw->random, 3); drums > 0; --drums) {
        const float hz = tacet_draw_ratio(draw, 50, drums == 1 ? 110 : 500);
        const float seconds = tacet_draw_ratio(draw, 0.03F, 0.25F);
        const float rattle = tacet_draw_gain(draw, -35, drums == 1 ? -20 : -3);
        const float brightness = tacet_draw_ratio(draw, 0.1F, 1);
        const uint64_t pattern = tacet_random_bits(&draw->random) | 1U;
        for (size_t step = 0, at = 0; at < count; ++step, at += beat) {
            const float accent = tacet_draw_gain(draw, -5, 0);
            if (pattern >> step % 8 & 1U) {
                add_burst(draw, seconds / 3, brightness, accent * rattle, samples + at, count - at);
                for (size_t mode = 1; mode <= 3; ++mode) {
                    add_ring(hz * (float)mode, seconds / (float)mode, accent / (float)(mode * mode), samples + at, count - at);
                }
            }
        }
    }
}

/// Beeps, horns and sirens: a fixed waveform, dead steady or swept, which no voice is.
static void add_beeps(TacetDraw* draw, float* samples, size_t count) {
    const float hz = tacet_draw_ratio(draw, 250, 3500);
    const float chord = tacet_draw_chance(draw, 0.4F) ? tacet_draw_between(draw, 1.12F, 1.4F) : 0;
    const float sweep = tacet_draw_chance(draw, 0.25F) ? tacet_draw_between(draw, 0.1F, 0.4F) : 0;
    const float sweep_step = tacet_draw_ratio(draw, 0.3F, 6) / rate;
    const size_t length = (size_t)(rate * (sweep > 0 ? 4 : tacet_draw_ratio(draw, 0.05F, 1.2F)));
    const size_t period = length + (size_t)(rate * tacet_draw_ratio(draw, 0.04F, 1.5F));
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
    for (size_t at = 0; at < count; at += (size_t)(rate * tacet_draw_ratio(draw, 0.3F, 3))) {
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
    const size_t gap = (size_t)(rate * tacet_draw_ratio(draw, 0.002F, 0.015F));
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

/// A two-pole resonator with a gain of 1 at DC.
typedef struct {
    float twice_cosine;
    float square;
    float now;
    float before;
} Formant;

/// Glottal pulses and breath through formants, with a pitch that falls.
static void add_breathy_vowel(TacetDraw* draw, Formant* formants, float hz, float breath,
                              float* samples, size_t count) {
    const float fall = tacet_draw_between(draw, 0, 0.3F) / (float)count;
    const float amplitude = tacet_draw_gain(draw, -8, 0);
    const float voiced_from = tacet_draw_between(draw, 0.1F, 0.45F);
    float phase = 0;
    float jitter = 1;
    float flow = 0;
    for (size_t i = 0; i < count; ++i) {
        const float along = (float)i / (float)count;
        const float voicing = fmaxf(0, along - voiced_from) * (1 - along) * 12;
        phase += jitter * hz * (1 - fall * (float)i) / rate;
        flow *= 0.97F;
        if (phase >= 1) {
            phase -= 1;
            jitter = 1 + 0.02F * tacet_random_normal(&draw->random);
            flow += voicing;
        }
        float sample = flow + breath * 4 * along * (1 - along) * tacet_random_normal(&draw->random);
        for (Formant* formant = formants; formant < formants + FORMANTS; ++formant) {
            sample = (1 - formant->twice_cosine + formant->square) * sample +
                     formant->twice_cosine * formant->now - formant->square * formant->before;
            formant->before = formant->now;
            formant->now = sample;
        }
        samples[i] += amplitude * sample;
    }
}

void tacet_synth_laughter(TacetDraw* draw, float* samples, size_t count) {
    Formant formants[FORMANTS];
    for (size_t i = 0; i < FORMANTS; ++i) {
        const float hz = tacet_draw_between(draw, formant_ranges[i][0], formant_ranges[i][1]);
        const float radius = expf(-(float)M_PI * (80 + 0.06F * hz) / rate);
        formants[i] = (Formant){2 * radius * cosf(two_pi * hz / rate), radius * radius};
    }
    const float breath = tacet_draw_ratio(draw, 0.01F, 0.25F);
    for (size_t at = 0; at < count; at += (size_t)(rate * tacet_draw_ratio(draw, 0.1F, 0.6F))) {
        float hz = tacet_draw_ratio(draw, 150, 600);
        const float seconds = tacet_draw_between(draw, 0.14F, 0.26F);
        for (size_t calls = 3 + tacet_random_below(&draw->random, 7); calls > 0; --calls) {
            const size_t length = (size_t)(rate * seconds * tacet_draw_ratio(draw, 0.85F, 1.15F));
            if (at + length < count) {
                add_breathy_vowel(draw, formants, hz, breath, samples + at, length);
            }
            at += length;
            hz *= tacet_draw_between(draw, 0.9F, 1.04F);
        }
    }
}
