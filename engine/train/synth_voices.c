// Made-up voices and instruments.
#include "train/loop.h"
#include "train/oscillators.h"
#include "train/synth.h"

enum { FORMANTS = 5 };

static const float formant_ranges[FORMANTS][2] = {
    {280, 850}, {850, 2300}, {2300, 3100}, {3200, 4000}, {4200, 5200}};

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
        at += length + tacet_draw_duration(draw, 0.001F, 0.3F);
    }
}

void tacet_synth_melody(TacetDraw* draw, float* samples, size_t count) {
    const size_t beat = tacet_draw_duration(draw, 0.12F, 0.5F);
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
    const size_t beat = tacet_draw_duration(draw, 0.09F, 0.25F);
    for (size_t drums = 2 + tacet_random_below(&draw->random, 3); drums > 0; --drums) {
        const float hz = tacet_draw_ratio(draw, 42, drums == 1 ? 110 : 500);
        const float seconds = tacet_draw_ratio(draw, 0.03F, drums == 1 ? 0.6F : 0.25F);
        const float rattle = tacet_draw_gain(draw, -35, drums == 1 ? -20 : -3);
        const float brightness = tacet_draw_ratio(draw, 0.1F, 1);
        const uint64_t pattern = tacet_random_bits(&draw->random) | 1U;
        for (size_t step = 0, at = 0; at < count; ++step, at += beat) {
            const float accent = tacet_draw_gain(draw, -5, 0);
            if (pattern >> step % 8 & 1U) {
                add_burst(draw, seconds / 3, brightness, accent * rattle, samples + at, count - at);
                for (size_t mode = 1; mode <= 3; ++mode) {
                    add_ring(hz * (float)mode, seconds / (float)mode, accent / (float)(mode * mode),
                             samples + at, count - at);
                }
            }
        }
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

static void draw_formants(TacetDraw* draw, Formant* formants) {
    for (size_t i = 0; i < FORMANTS; ++i) {
        const float hz = tacet_draw_between(draw, formant_ranges[i][0], formant_ranges[i][1]);
        const float radius = expf(-(float)M_PI * (80 + 0.06F * hz) / rate);
        formants[i] = (Formant){2 * radius * cosf(two_pi * hz / rate), radius * radius};
    }
}

void tacet_synth_breath(TacetDraw* draw, float rms, float* samples, size_t count) {
    Formant formants[FORMANTS];
    draw_formants(draw, formants);
    float shaped[TACET_LONGEST_BREATH] = {0};
    add_breathy_vowel(draw, formants, 0, 1, shaped, count);
    const float emphasis = tacet_draw_between(draw, 0.8F, 1);
    for (size_t i = count - 1; i > 0; --i) {
        shaped[i] -= emphasis * shaped[i - 1];
    }
    const bool is_nasal = tacet_draw_chance(draw, 0.3F);
    const float gain =
        (is_nasal ? 0.3F : 1) * rms / sqrtf(tacet_sum_of_squares(shaped, count) / (float)count);
    const float hiss = rms * tacet_draw_gain(draw, is_nasal ? 0 : -12, 3);
    const float brightness = tacet_draw_ratio(draw, 0.25F, 0.9F);
    float air = 0;
    for (size_t i = 0; i < count; ++i) {
        const float along = (float)i / (float)count;
        air += brightness * (tacet_random_normal(&draw->random) - air);
        samples[i] += gain * shaped[i] + hiss * 4 * along * (1 - along) * air;
    }
}

void tacet_synth_screams(TacetDraw* draw, float* samples, size_t count) {
    Formant formants[FORMANTS];
    for (size_t at = 0; at < count; at += tacet_draw_duration(draw, 0.05F, 0.5F)) {
        const size_t wanted = tacet_draw_duration(draw, 0.6F, 3);
        const size_t length = wanted < count - at ? wanted : count - at;
        const float hz = tacet_draw_ratio(draw, 350, 1300);
        draw_formants(draw, formants);
        add_breathy_vowel(draw, formants, hz, tacet_draw_ratio(draw, 0.003F, 0.1F), samples + at,
                          length);
        at += length;
    }
}

void tacet_synth_laughter(TacetDraw* draw, float* samples, size_t count) {
    Formant formants[FORMANTS];
    draw_formants(draw, formants);
    const float breath = tacet_draw_ratio(draw, 0.03F, 0.3F);
    for (size_t at = 0; at < count; at += tacet_draw_duration(draw, 0.1F, 0.6F)) {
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
