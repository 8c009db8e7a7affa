/// Where profiles pass between the audio thread and the threads that save and restore.
///
/// Saving may overlap `run`, and Ardour lets restoring do so too. The audio thread never waits:
/// if the shelf is in use, it tries again in the next block.
#ifndef TACET_PLUGIN_SHELF_H
#define TACET_PLUGIN_SHELF_H

#include <tacet/profile.h>

#include <stdatomic.h>

typedef struct {
    atomic_bool in_use;
    atomic_bool restored; ///< The audio thread has yet to take these profiles.
    TacetProfileSet profiles;
} Shelf;

/// [setup] Copies out the latest profiles, learned or restored.
void shelf_read(Shelf* self, TacetProfileSet* profiles);

/// [setup] Leaves profiles for the audio thread to take.
void shelf_restore(Shelf* self, const TacetProfileSet* profiles);

/// [audio] Copies out restored profiles, if there are some and the shelf is free.
bool shelf_try_take(Shelf* self, TacetProfileSet* profiles);

/// [audio] Leaves learned profiles for saving, unless the shelf is in use or holds restored ones.
bool shelf_try_put(Shelf* self, const TacetProfileSet* profiles);

#endif
