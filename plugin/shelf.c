#include "shelf.h"

#include <sched.h>

static bool try_claim(Shelf* self) {
    return !atomic_exchange(&self->in_use, true);
}

static void claim(Shelf* self) {
    while (!try_claim(self)) {
        sched_yield(); // It is only ever held for one copy.
    }
}

static void release(Shelf* self) {
    atomic_store(&self->in_use, false);
}

void shelf_read(Shelf* self, TacetProfileSet* profiles) {
    claim(self);
    *profiles = self->profiles;
    release(self);
}

void shelf_restore(Shelf* self, const TacetProfileSet* profiles) {
    claim(self);
    self->profiles = *profiles;
    atomic_store(&self->restored, true);
    release(self);
}

bool shelf_try_take(Shelf* self, TacetProfileSet* profiles) {
    if (!atomic_load(&self->restored) || !try_claim(self)) {
        return false;
    }
    *profiles = self->profiles;
    atomic_store(&self->restored, false);
    release(self);
    return true;
}

bool shelf_try_put(Shelf* self, const TacetProfileSet* profiles) {
    if (!try_claim(self)) {
        return false;
    }
    const bool vacant = !atomic_load(&self->restored);
    if (vacant) {
        self->profiles = *profiles;
    }
    release(self);
    return vacant;
}
