/// A lock-free queue of frames from one writer to one reader, who may be in different processes.
#ifndef TACET_LIVE_RING_H
#define TACET_LIVE_RING_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/// Pages past `capacity` are never touched, so they cost nothing.
#define RING_MAX_SAMPLES ((size_t)1 << 22)

/// Starts as all zeros.
typedef struct {
    size_t width; ///< Samples in a frame.
    size_t capacity;
    _Atomic uint64_t written;
    _Atomic uint64_t read;
    float samples[RING_MAX_SAMPLES];
} Ring;

/// Makes room for up to `capacity` frames, and maps that memory in so that no push has to. A writer
/// that takes over from another gives the same sizes, and the frames waiting are kept.
void ring_prepare(Ring* self, size_t width, size_t capacity);

/// Queues as many of the frames as fit, and returns how many that was.
size_t ring_push(Ring* self, const float* frames, size_t count);

/// Takes up to `count` frames, and returns how many there were.
size_t ring_pop(Ring* self, float* frames, size_t count);

#endif
