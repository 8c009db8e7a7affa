/// Reads the meters, and leaves snapshots for a window.
#ifndef TACET_CORE_MONITOR_H
#define TACET_CORE_MONITOR_H

#include "learner.h"

typedef struct {
    float meters[TACET_METER_COUNT]; ///< For the audio thread alone.
    size_t reading_frames;           ///< Until the meters are next read.
    size_t waited_frames;            ///< Since the last snapshot.
    int32_t peak_bits[SIDE_COUNT];
    atomic_bool watched; ///< Somebody takes the snapshots.
    atomic_bool fresh;   ///< The latest has yet to be taken.
    SpinLock lock;
    Snapshot snapshot;
} Monitor;

/// [audio] Follows the peak of a block's input or output.
void monitor_hear(Monitor* self, Side side, const float* samples, size_t frames);

/// [audio] Call after each block.
void monitor_run(Monitor* self, const Learner* learner, size_t frames);

/// [audio] Copies out a snapshot, if there is a new one. They come 30 times a second.
bool monitor_take(Monitor* self, Snapshot* snapshot);

#endif
