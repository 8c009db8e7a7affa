#include "guard/store.h"

_Static_assert(sizeof(TacetStoredLayer) == sizeof(int16_t[TACET_WEIGHT_WORDS][TACET_NEURONS]),
               "A stored layer is a whole number of messages");

static void load_working(TacetWorkingCopy* working, TacetSource source) {
    memset(&working->layer + 1, 0, sizeof *working - sizeof working->layer);
    tacet_layer_load(&working->layer, source.stored, source.ranking);
}

static void sum_working(TacetStore* self, const TacetCoder* coder) {
    coder->checksum->blocks(self->working.blocks, TACET_WORKING_BLOCKS, &self->checksum);
}

static void hash_working(TacetStore* self) {
    for (size_t block = 0; block < TACET_WORKING_BLOCKS; ++block) {
        self->hashes[block] = tacet_piece_hash(self->working.blocks[block], TACET_CHECKSUM_BLOCK);
    }
}

static void write_words(TacetStore* self, const TacetCoder* coder, TacetSource source) {
    TacetMessages messages = {.at = {{0}}};
    messages.stored = *source.stored;
    for (size_t i = 0; i < sizeof *source.ranking; ++i) {
        messages.ranking[i] = ((const uint8_t*)source.ranking)[i];
    }
    for (size_t word = 0; word < TACET_LAYER_WORDS; ++word) {
        tacet_codeword_write(&self->words[word], coder, messages.at[word]);
    }
}

void tacet_store_load(TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                      TacetSource source, unsigned level) {
    if (mode == TACET_GUARD_CODED) {
        coder->coded->load(&self->coded, &coder->code, source.stored, source.ranking, level);
        return;
    }
    load_working(&self->working, source);
    if (mode == TACET_GUARD_REPAIR) {
        sum_working(self, coder);
    }
}

void tacet_store_encode(TacetStore* self, const TacetCoder* coder, TacetSource source) {
    tacet_store_load(self, coder, TACET_GUARD_REPAIR, source, TACET_FULL_LEVEL);
    hash_working(self);
    write_words(self, coder, source);
}

static size_t count_changes(const TacetWorkingCopy* old, const TacetWorkingCopy* fresh) {
    size_t changes = 0;
    for (size_t at = 0; at < sizeof *old; at += sizeof(int16_t)) {
        changes +=
            memcmp((const uint8_t*)old + at, (const uint8_t*)fresh + at, sizeof(int16_t)) != 0;
    }
    return changes;
}

size_t tacet_store_rebuild(TacetStore* self, const TacetCoder* coder, const TacetMessages* messages,
                           TacetWorkingCopy* scratch) {
    TacetRanking ranking;
    for (size_t i = 0; i < sizeof ranking; ++i) {
        ((uint8_t*)&ranking)[i] = (uint8_t)messages->ranking[i];
    }
    load_working(scratch, (TacetSource){&messages->stored, &ranking});

    const size_t changes = count_changes(&self->working, scratch);
    memcpy(&self->working, scratch, sizeof *scratch);
    sum_working(self, coder);
    hash_working(self);
    return changes;
}

void tacet_store_run(const TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                     unsigned level, const TacetActivations* inputs, TacetActivations* sums) {
    if (mode == TACET_GUARD_CODED) {
        coder->coded->run(&self->coded, &coder->code, inputs, sums);
    } else {
        coder->matmul->run(&self->working.layer, level, inputs, sums);
    }
}

bool tacet_store_verify(const TacetStore* self, const TacetCoder* coder) {
    TacetChecksum checksum;
    coder->checksum->blocks(self->working.blocks, TACET_WORKING_BLOCKS, &checksum);
    return tacet_checksums_match(&checksum, &self->checksum);
}

bool tacet_store_piece_intact(const TacetStore* self, size_t piece) {
    if (piece < TACET_LAYER_WORDS) {
        return tacet_codeword_intact(&self->words[piece]);
    }
    const size_t block = piece - TACET_LAYER_WORDS;
    return self->hashes[block] ==
           tacet_piece_hash(self->working.blocks[block], TACET_CHECKSUM_BLOCK);
}
