#include "train/corpus.h"

#include "base/bytes.h"

#include <math.h>
#include <stdlib.h>

enum { HELD_OUT_EVERY = 20, FINGERPRINT_STRIDE = 997 };

TacetCorpus* tacet_corpus_new(void) {
    return calloc(1, sizeof(TacetCorpus));
}

void tacet_corpus_free(TacetCorpus* self) {
    for (size_t kind = 0; self && kind < TACET_SOUND_KINDS; ++kind) {
        for (size_t i = 0; i < self->kinds[kind].count; ++i) {
            free(self->kinds[kind].recordings[i].samples);
        }
        free(self->kinds[kind].recordings);
    }
    free(self);
}

TacetStatus tacet_corpus_add(TacetCorpus* self, TacetSoundKind kind, const float* samples,
                             size_t count) {
    float peak = 0;
    for (size_t i = 0; i < count; ++i) {
        peak = fabsf(samples[i]) > peak ? fabsf(samples[i]) : peak;
    }
    if (count == 0 || peak < 1e-20F) {
        return TACET_TOO_LITTLE_AUDIO;
    }
    TacetRecordings* list = &self->kinds[kind];
    TacetRecording* grown = realloc(list->recordings, (list->count + 1) * sizeof *grown);
    if (!grown) {
        return TACET_NO_MEMORY;
    }
    list->recordings = grown;
    int16_t* copy = malloc(count * sizeof *copy);
    if (!copy) {
        return TACET_NO_MEMORY;
    }
    const float scale = INT16_MAX / peak;
    for (size_t i = 0; i < count; ++i) {
        copy[i] = (int16_t)lrintf(samples[i] * scale);
    }
    // A long recording counts for more than a short one, but not for so much more as to cost
    // variety.
    const double weight =
        pow((double)count, 0.6) + (list->count ? grown[list->count - 1].cumulative_weight : 0);
    grown[list->count++] = (TacetRecording){copy, count, weight};

    self->fingerprint = tacet_hash_number(tacet_hash_number(self->fingerprint, kind, 8), count, 8);
    for (size_t i = 0; i < count; i += FINGERPRINT_STRIDE) {
        self->fingerprint = tacet_hash_number(self->fingerprint, (uint16_t)copy[i], 2);
    }
    return TACET_OK;
}

float tacet_draw_ratio(TacetDraw* draw, float low, float high) {
    return expf(tacet_draw_between(draw, logf(low), logf(high)));
}

float tacet_draw_gain(TacetDraw* draw, float low_db, float high_db) {
    return powf(10, tacet_draw_between(draw, low_db, high_db) / 20);
}

const TacetRecording* tacet_draw_recording(TacetDraw* draw, TacetSoundKind kind) {
    const TacetRecordings* list = &draw->corpus->kinds[kind];
    for (;;) {
        const double weight = (double)tacet_draw_between(draw, 0, 1) *
                              list->recordings[list->count - 1].cumulative_weight;
        size_t index = 0;
        for (size_t last = list->count - 1; index < last;) {
            const size_t middle = (index + last) / 2;
            if (list->recordings[middle].cumulative_weight <= weight) {
                index = middle + 1;
            } else {
                last = middle;
            }
        }
        const bool held_out = index % HELD_OUT_EVERY == HELD_OUT_EVERY - 1;
        if (list->count < HELD_OUT_EVERY || held_out == draw->held_out) {
            return &list->recordings[index];
        }
    }
}

void tacet_draw_stretch(TacetDraw* draw, TacetSoundKind kind, float gain, float* samples,
                        size_t count) {
    const TacetRecording* recording = tacet_draw_recording(draw, kind);
    const size_t starts = recording->count > count ? recording->count - count : recording->count;
    size_t from = tacet_random_below(&draw->random, starts);
    for (size_t done = 0; done < count; from = 0) {
        const size_t left = recording->count - from;
        const size_t part = count - done < left ? count - done : left;
        for (size_t i = 0; i < part; ++i) {
            samples[done + i] += gain * 0x1p-15F * (float)recording->samples[from + i];
        }
        done += part;
        // A short sound, such as one click, would turn into a buzz if it repeated with no gap.
        if (recording->count < TACET_TRAINING_RATE) {
            done += tacet_draw_duration(draw, 0.02F, 1.2F);
        }
    }
}
