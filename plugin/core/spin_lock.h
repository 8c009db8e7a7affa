/// Guards one short copy. The audio thread only ever tries it, and comes back in the next block.
#ifndef TACET_CORE_SPIN_LOCK_H
#define TACET_CORE_SPIN_LOCK_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool held;
} SpinLock;

static inline bool spin_try_lock(SpinLock* self) {
    return !atomic_exchange(&self->held, true);
}

static inline void spin_lock(SpinLock* self) {
    while (!spin_try_lock(self)) {
        sched_yield();
    }
}

static inline void spin_unlock(SpinLock* self) {
    atomic_store(&self->held, false);
}

#endif
