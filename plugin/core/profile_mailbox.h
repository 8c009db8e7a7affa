/// Where profiles pass between the audio thread and the threads that save and restore.
///
/// Saving may overlap processing, and Ardour lets restoring do so too.
#ifndef TACET_CORE_PROFILE_MAILBOX_H
#define TACET_CORE_PROFILE_MAILBOX_H

#include "spin_lock.h"

#include <tacet/profile.h>

typedef struct {
    SpinLock lock;
    atomic_bool restored; ///< The audio thread has yet to take these profiles.
    TacetProfileSet profiles;
} ProfileMailbox;

static inline bool holds_profile(const TacetProfileSet* profiles) {
    return profiles->channels[0].count > 0 || profiles->channels[1].count > 0;
}

/// [setup] Copies out the latest profiles, learned or restored.
void mailbox_read(ProfileMailbox* self, TacetProfileSet* profiles);

/// [setup] Leaves profiles for the audio thread to take.
void mailbox_restore(ProfileMailbox* self, const TacetProfileSet* profiles);

/// [audio] Copies out restored profiles, if there are some and the mailbox is free.
bool mailbox_try_take(ProfileMailbox* self, TacetProfileSet* profiles);

/// [audio] Leaves learned profiles for saving, unless the mailbox is busy or holds restored ones.
bool mailbox_try_put(ProfileMailbox* self, const TacetProfileSet* profiles);

#endif
