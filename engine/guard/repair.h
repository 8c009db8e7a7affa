/// Finds damage and repairs it, a slice at a time. It is given stores and the code, never a model.
#ifndef TACET_GUARD_REPAIR_H
#define TACET_GUARD_REPAIR_H

#include "guard/store.h"
#include "net/model.h"

enum { TACET_MOST_LAYERS = TACET_MAX_NETWORKS * TACET_LAYERS };

typedef enum {
    TACET_LAYER_SOUND,
    TACET_LAYER_SUSPECT, ///< Awaits repair, and may run meanwhile as long as its checksum holds.
    TACET_LAYER_HALTED,  ///< Awaits repair, and may not run.
} TacetLayerHealth;

/// One model's layers, in the order that they run, and what is known of their state.
typedef struct TacetChain {
    TacetStore* stores;
    size_t count;
    TacetLayerHealth health[TACET_MOST_LAYERS];
    size_t lost_words[TACET_MOST_LAYERS];
    size_t unencoded; ///< The last so many layers have no codewords yet, and cannot be repaired.
    size_t scrubbed;  ///< Pieces that the scrubber has passed in this round.
    bool is_damaged;  ///< These two sum up `health` and `lost_words`, which each hop asks about.
    bool has_lost_words;
} TacetChain;

/// The repair of one layer, as far as it has got.
typedef struct {
    TacetWorkingCopy scratch;
    TacetMessages messages;
    TacetChain* chain; ///< NULL between layers.
    size_t layer;
    size_t next_word;
    size_t lost_words;
    uint64_t restored; ///< Values, over all repairs.
} TacetRepair;

/// Faults come in bursts, so damage anywhere lowers every layer to at least `health`.
void tacet_chain_alarm(TacetChain* self, TacetLayerHealth health);

/// Checks the next small piece of the chain, and raises the alarm if it is damaged.
void tacet_chain_scrub(TacetChain* self);

/// Whether any of the first `layers` may not run.
bool tacet_chain_is_halted(const TacetChain* self, size_t layers);

/// Counts the codewords that their last repair could not recover.
size_t tacet_chain_lost_words(const TacetChain* self);

/// Does one slice of work: on the layer in hand, then on those of `chain`.
void tacet_repair_slice(TacetRepair* self, TacetCoder* coder, TacetChain* chain);

/// Repairs all that can be repaired in `chain`, however long it takes.
void tacet_repair_finish(TacetRepair* self, TacetCoder* coder, TacetChain* chain);

/// Forgets what was known of a layer that has been loaded afresh.
void tacet_repair_forget(TacetRepair* self, TacetChain* chain, size_t layer);

#endif
