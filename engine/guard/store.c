#include "guard/store.h"

_Static_assert(sizeof(TacetStoredLayer) == sizeof(int16_t[TACET_WEIGHT_WORDS][TACET_NEURONS]),
               "A stored layer is a whole number of messages");

static void load_working(TacetWorkingCopy* working, TacetSource source) {
    memset(working, 0, sizeof *working);
    tacet_layer_load(&working->layer, source.stored, source.ranking);
    memcpy(working->kept, source.ranking->kept, sizeof working->kept);
}

static void seal_working(TacetStore* self, const TacetCoder* coder) {
    for (unsigned level = 0; level <= TACET_FULL_LEVEL; ++level) {
        coder->seal->in_use(&self->working, level, &self->seals[level]);
    }
    for (size_t block = 0; block < TACET_WORKING_BLOCKS; ++block) {
        self->hashes[block] = tacet_piece_hash(self->working.blocks[block], TACET_SEAL_BLOCK);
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
        seal_working(self, coder);
        write_words(self, coder, source);
    }
}

static inline size_t count_changes(const void* old, const void* fresh, size_t bytes, size_t size) {
    size_t changes = 0;
    for (size_t at = 0; at < bytes; at += size) {
        changes += memcmp((const uint8_t*)old + at, (const uint8_t*)fresh + at, size) != 0;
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

    const size_t float_bytes = offsetof(TacetLayer, inputs);
    const size_t changes = count_changes(&self->working, scratch, float_bytes, sizeof(float)) +
                           count_changes(self->working.layer.inputs, scratch->layer.inputs,
                                         sizeof *scratch - float_bytes, 1);
    memcpy(&self->working, scratch, sizeof *scratch);
    seal_working(self, coder);
    return changes;
}

void tacet_store_run(const TacetStore* self, const TacetCoder* coder, TacetGuardMode mode,
                     unsigned level, const TacetActivity* inputs, TacetActivity* sums) {
    if (mode == TACET_GUARD_CODED) {
        coder->coded->run(&self->coded, &coder->code, inputs, sums);
    } else {
        coder->connect->run(&self->working.layer, &self->working.kept[level], inputs, sums);
    }
}

bool tacet_store_sealed(const TacetStore* self, const TacetCoder* coder, unsigned level) {
    TacetSeal seal;
    coder->seal->in_use(&self->working, level, &seal);
    return tacet_seals_match(&seal, &self->seals[level]);
}

bool tacet_store_piece_intact(const TacetStore* self, size_t piece) {
    if (piece < TACET_LAYER_WORDS) {
        return tacet_codeword_intact(&self->words[piece]);
    }
    const size_t block = piece - TACET_LAYER_WORDS;
    return self->hashes[block] == tacet_piece_hash(self->working.blocks[block], TACET_SEAL_BLOCK);
}

static void strike_working(TacetWorkingCopy* working, TacetFaults* faults) {
    TacetLayer* layer = &working->layer;
    tacet_faults_strike(faults, layer->biases, sizeof layer->biases, sizeof(float));
    tacet_faults_strike(faults, layer->weights, sizeof layer->weights, sizeof(float));
    tacet_faults_strike(faults, layer->inputs, sizeof layer->inputs, 1);
    tacet_faults_strike(faults, working->kept, sizeof working->kept, 1);
}

void tacet_store_strike(TacetStore* self, TacetGuardMode mode, TacetFaults* faults) {
    if (mode == TACET_GUARD_CODED) {
        tacet_faults_strike(faults, &self->coded, sizeof self->coded, sizeof(float));
        return;
    }
    strike_working(&self->working, faults);
    if (mode == TACET_GUARD_REPAIR) {
        tacet_faults_strike(faults, self->seals, sizeof self->seals, sizeof(uint16_t));
        tacet_faults_strike(faults, self->hashes, sizeof self->hashes, sizeof(uint16_t));
        tacet_faults_strike(faults, self->words, sizeof self->words, sizeof(uint16_t));
    }
}
