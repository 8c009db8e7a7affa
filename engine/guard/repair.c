#include "guard/repair.h"

// Work is counted, not timed, so that a seed always gives the same sound. A unit is about one
// suspect's share of the decoder's time.
enum {
    SLICE_WORK = 1600,
    /// A longer chain gets larger slices, so that it too is repaired within 200 ms.
    SLICE_WORK_A_LAYER = 130,
    WORD_WORK = 4,
    DECODER_WORK = 12,
    REBUILD_WORK = 150,
};

void tacet_chain_alarm(TacetChain* self, TacetLayerHealth health) {
    self->is_damaged = true;
    for (size_t layer = 0; layer < self->count; ++layer) {
        if (self->health[layer] < health) {
            self->health[layer] = health;
        }
    }
}

void tacet_chain_scrub(TacetChain* self) {
    const size_t layer = self->scrubbed / TACET_LAYER_PIECES;
    const size_t piece = self->scrubbed % TACET_LAYER_PIECES;
    self->scrubbed = self->scrubbed + 1 < self->count * TACET_LAYER_PIECES ? self->scrubbed + 1 : 0;
    if (!self->lost_words[layer] && !tacet_store_piece_intact(&self->stores[layer], piece)) {
        tacet_chain_alarm(self, TACET_LAYER_SUSPECT);
    }
}

static size_t first_damaged(const TacetChain* self, TacetLayerHealth health) {
    size_t layer = 0;
    while (layer < self->count && self->health[layer] < health) {
        ++layer;
    }
    return layer;
}

bool tacet_chain_is_halted(const TacetChain* self, size_t layers) {
    return first_damaged(self, TACET_LAYER_HALTED) < layers;
}

size_t tacet_chain_lost_words(const TacetChain* self) {
    size_t lost = 0;
    for (size_t layer = 0; layer < self->count; ++layer) {
        lost += self->lost_words[layer];
    }
    return lost;
}

static void mark_sound(TacetChain* chain, size_t layer, size_t lost_words) {
    chain->lost_words[layer] = lost_words;
    chain->health[layer] = TACET_LAYER_SOUND;
    chain->is_damaged = first_damaged(chain, TACET_LAYER_SUSPECT) < chain->count;
    chain->has_lost_words = tacet_chain_lost_words(chain) > 0;
}

static bool begin_layer(TacetRepair* self, TacetChain* chain) {
    self->layer = first_damaged(chain, TACET_LAYER_SUSPECT);
    self->chain = self->layer < chain->count ? chain : NULL;
    self->next_word = 0;
    self->lost_words = 0;
    return self->chain != NULL;
}

static size_t recover_word(TacetRepair* self, TacetCoder* coder) {
    const size_t word = self->next_word++;
    const TacetRecovery recovery = tacet_codeword_recover(
        &self->chain->stores[self->layer].words[word], coder, self->messages.at[word]);
    self->lost_words += recovery.lost;
    self->restored += recovery.restored;
    const bool decoded = recovery.restored || recovery.suspects;
    return WORD_WORK + (decoded ? DECODER_WORK + recovery.suspects : 0);
}

static size_t end_layer(TacetRepair* self, const TacetCoder* coder) {
    TacetChain* chain = self->chain;
    if (self->lost_words == 0) {
        self->restored += tacet_store_rebuild(&chain->stores[self->layer], coder, &self->messages,
                                              &self->scratch);
    }
    mark_sound(chain, self->layer, self->lost_words);
    self->chain = NULL;
    return REBUILD_WORK;
}

void tacet_repair_slice(TacetRepair* self, TacetCoder* coder, TacetChain* chain) {
    tacet_coder_check(coder);
    const size_t by_length = SLICE_WORK_A_LAYER * chain->count;
    const size_t most = by_length > SLICE_WORK ? by_length : SLICE_WORK;
    for (size_t work = 0; work < most && (self->chain || begin_layer(self, chain));) {
        work += self->next_word < TACET_LAYER_WORDS ? recover_word(self, coder)
                                                    : end_layer(self, coder);
    }
}

void tacet_repair_finish(TacetRepair* self, TacetCoder* coder, TacetChain* chain) {
    while (chain->is_damaged) {
        tacet_repair_slice(self, coder, chain);
    }
}

void tacet_repair_forget(TacetRepair* self, TacetChain* chain, size_t layer) {
    mark_sound(chain, layer, 0);
    if (self->chain == chain && self->layer == layer) {
        self->chain = NULL;
    }
}
