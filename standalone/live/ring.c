#include "live/ring.h"

#include <glib.h>
#include <string.h>

enum { PAGE_SAMPLES = 1024 };

void ring_prepare(Ring* self, size_t width, size_t capacity) {
    if (self->capacity == 0) {
        self->width = width;
        self->capacity = MIN(capacity, RING_MAX_SAMPLES / width);
    }
    volatile float* samples = self->samples;
    for (size_t index = 0; index < self->capacity * width; index += PAGE_SAMPLES) {
        samples[index] = samples[index];
    }
}

size_t ring_push(Ring* self, const float* frames, size_t count) {
    const uint64_t written = atomic_load_explicit(&self->written, memory_order_relaxed);
    const uint64_t read = atomic_load_explicit(&self->read, memory_order_acquire);
    const size_t taken = MIN(count, self->capacity - (size_t)(written - read));
    const size_t start = (size_t)(written % self->capacity);
    const size_t head = MIN(taken, self->capacity - start);
    const size_t frame_bytes = self->width * sizeof(float);
    memcpy(self->samples + start * self->width, frames, head * frame_bytes);
    memcpy(self->samples, frames + head * self->width, (taken - head) * frame_bytes);
    atomic_store_explicit(&self->written, written + taken, memory_order_release);
    return taken;
}

size_t ring_pop(Ring* self, float* frames, size_t count) {
    const uint64_t read = atomic_load_explicit(&self->read, memory_order_relaxed);
    const uint64_t written = atomic_load_explicit(&self->written, memory_order_acquire);
    const size_t given = MIN(count, (size_t)(written - read));
    const size_t start = (size_t)(read % self->capacity);
    const size_t head = MIN(given, self->capacity - start);
    const size_t frame_bytes = self->width * sizeof(float);
    memcpy(frames, self->samples + start * self->width, head * frame_bytes);
    memcpy(frames + head * self->width, self->samples, (given - head) * frame_bytes);
    atomic_store_explicit(&self->read, read + given, memory_order_release);
    return given;
}
