#include "decoder.h"

#include <string.h>

sf_count_t decoder_read_window(void* bytes, sf_count_t size, void* decoder) {
    Decoder* self = decoder;
    const int64_t wanted = MIN(size, self->window.size - self->window.position);
    const int64_t start = self->window_start + MIN(self->window.position, self->window.size);
    const int64_t count =
        wanted > 0 ? (int64_t)source_read(self->source, start, bytes, (size_t)wanted) : 0;
    scan_mend_header(self->scan, start, bytes, count);
    self->window.position += count;
    return count;
}

double* decoder_new_block(Decoder* self, int64_t gap, size_t count) {
    self->silence += gap;
    self->position += gap + (int64_t)count;
    self->samples_taken = 0;
    return (void*)g_array_set_size(self->block, (guint)count * self->format.channels)->data;
}

void decoder_note_hole(Decoder* self, int64_t frames) {
    Hole* last =
        self->holes->len > 0 ? &g_array_index(self->holes, Hole, self->holes->len - 1) : NULL;
    const Hole hole = {self->position, self->position + frames};
    if (last != NULL && last->end >= hole.start) {
        last->end = MAX(last->end, hole.end);
    } else {
        g_array_append_val(self->holes, hole);
    }
}

size_t decoder_read_blocks(Decoder* self, double* frames, size_t count) {
    const size_t channels = self->format.channels;
    while (self->silence == 0 && self->samples_taken == self->block->len) {
        if (!self->decode(self)) {
            return 0;
        }
    }
    if (self->silence > 0) {
        count = (size_t)MIN((int64_t)count, self->silence);
        memset(frames, 0, count * channels * sizeof *frames);
        self->silence -= (int64_t)count;
        return count;
    }
    count = MIN(count, (self->block->len - self->samples_taken) / channels);
    memcpy(frames, &g_array_index(self->block, double, self->samples_taken),
           count * channels * sizeof *frames);
    self->samples_taken += count * channels;
    return count;
}
