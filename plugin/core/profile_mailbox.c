#include "profile_mailbox.h"

void mailbox_read(ProfileMailbox* self, TacetProfileSet* profiles) {
    spin_lock(&self->lock);
    *profiles = self->profiles;
    spin_unlock(&self->lock);
}

void mailbox_restore(ProfileMailbox* self, const TacetProfileSet* profiles) {
    spin_lock(&self->lock);
    self->profiles = *profiles;
    atomic_store(&self->restored, true);
    spin_unlock(&self->lock);
}

bool mailbox_try_take(ProfileMailbox* self, TacetProfileSet* profiles) {
    if (!atomic_load(&self->restored) || !spin_try_lock(&self->lock)) {
        return false;
    }
    *profiles = self->profiles;
    atomic_store(&self->restored, false);
    spin_unlock(&self->lock);
    return true;
}

bool mailbox_try_put(ProfileMailbox* self, const TacetProfileSet* profiles) {
    if (!spin_try_lock(&self->lock)) {
        return false;
    }
    const bool vacant = !atomic_load(&self->restored);
    if (vacant) {
        self->profiles = *profiles;
    }
    spin_unlock(&self->lock);
    return vacant;
}
