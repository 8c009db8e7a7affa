#include "tracks.h"

#include "audio/error.h"

static bool add(Tracks* self, unsigned index, AudioReader* reader, Task* task) {
    if (reader == NULL) {
        return false;
    }
    self->items[self->count++] = (Track){.number = index + 1, .reader = reader};
    task->source = *audio_reader_format(self->items->reader);
    return denoisers_accepts(audio_reader_format(reader), task_name(task), &task->error);
}

bool tracks_open(Tracks* self, const Request* request, Task* task) {
    const unsigned first = request->tracks != 0 ? (unsigned)__builtin_ctzll(request->tracks) : 0;
    AudioReader* reader =
        audio_reader_open_track(task->input, first, request_learns(request), &task->error);
    if (!add(self, first, reader, task)) {
        return false;
    }
    const unsigned total = audio_reader_tracks(reader);
    if (request->tracks == 0 && total > MOST_TRACKS) {
        return audio_fail(&task->error, task_name(task),
                          "it has %u sound tracks, and the limit is %d", total, MOST_TRACKS);
    }
    for (unsigned index = first + 1; index < MOST_TRACKS; index++) {
        if (request->tracks != 0 ? (request->tracks >> index & 1U) == 0 : index >= total) {
            continue;
        }
        if (index >= total) {
            return audio_fail(&task->error, task_name(task), "it has no sound track %u", index + 1);
        }
        if (!add(self, index, audio_reader_open_another(reader, index, &task->error), task)) {
            return false;
        }
    }
    return true;
}

bool tracks_start(Tracks* self, unsigned index, int output_type, const Request* request,
                  Task* task) {
    Track* track = &self->items[index];
    if (segments_suit(request, track->reader)) {
        track->segments = segments_new(request, track->reader, output_type,
                                       task->threads / self->count, task_name(task), &task->error);
    } else {
        track->cleaner =
            cleaner_new(request, track->reader, output_type, task_name(task), &task->error);
    }
    return task->error == NULL;
}

bool tracks_check(const Tracks* self, Task* task) {
    for (const Track* track = self->items; track < self->items + self->count; track++) {
        if (!audio_reader_check(track->reader, &task->error) ||
            (track->segments != NULL && !segments_check(track->segments, &task->error))) {
            return false;
        }
    }
    return true;
}

uint64_t tracks_invalid_samples(const Tracks* self) {
    uint64_t count = 0;
    for (const Track* track = self->items; track < self->items + self->count; track++) {
        count += track->segments != NULL ? segments_invalid_samples(track->segments)
                                         : cleaner_invalid_samples(track->cleaner);
    }
    return count;
}

static double seconds_given(const Track* track) {
    return (double)track->frames / audio_reader_format(track->reader)->rate_hz;
}

bool tracks_next(Tracks* self, Block* block, unsigned* index) {
    for (;;) {
        Track* last = NULL;
        for (Track* track = self->items; track < self->items + self->count; track++) {
            if (!track->has_ended && (last == NULL || seconds_given(track) < seconds_given(last))) {
                last = track;
            }
        }
        if (last == NULL) {
            return false;
        }
        last->has_ended = last->segments != NULL ? !segments_next(last->segments, block)
                                                 : !cleaner_next(last->cleaner, block);
        last->frames += (int64_t)block->frames;
        *index = (unsigned)(last - self->items);
        if (!last->has_ended) {
            return true;
        }
    }
}

char* tracks_damage(const Tracks* self) {
    GString* text = g_string_new(NULL);
    for (const Track* track = self->items; track < self->items + self->count; track++) {
        g_autofree char* damage = audio_reader_damage(track->reader);
        if (damage != NULL && self->count > 1) {
            g_string_append_printf(text, "%strack %u: ", text->len > 0 ? "; " : "", track->number);
        }
        g_string_append(text, damage != NULL ? damage : "");
    }
    return g_string_free(text, text->len == 0);
}

void tracks_clear(Tracks* self) {
    for (unsigned i = 0; i < self->count; i++) {
        segments_free(self->items[i].segments);
        cleaner_free(self->items[i].cleaner);
        audio_reader_free(self->items[i].reader);
    }
}
