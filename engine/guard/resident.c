#include "guard/resident.h"

static void load(TacetResident* self, const TacetCoder* coder, unsigned stage) {
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        const TacetSource source = {&self->model->layers[stage][layer],
                                    &self->model->rankings[stage][layer]};
        tacet_store_load(&self->chain.stores[(size_t)stage * TACET_LAYERS + layer], coder,
                         self->mode, source, self->levels[stage]);
    }
}

static void damage(TacetResident* self, unsigned stage) {
    TacetFaults faults = tacet_faults_start(self->last_strike.burst,
                                            tacet_random_stream(self->last_strike.seed, stage));
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_store_strike(&self->chain.stores[(size_t)stage * TACET_LAYERS + layer], self->mode,
                           &faults);
    }
}

void tacet_resident_discard(TacetResident* self, TacetRepair* repair, TacetGuardMode mode) {
    self->mode = mode;
    self->loaded_stages = 0;
    self->last_strike = (TacetStrike){0};
    for (size_t layer = 0; layer < self->chain.count; ++layer) {
        tacet_repair_forget(repair, &self->chain, layer);
    }
}

void tacet_resident_load_stage(TacetResident* self, const TacetCoder* coder) {
    self->levels[self->loaded_stages] = TACET_FULL_LEVEL;
    load(self, coder, self->loaded_stages++);
}

void tacet_resident_prune(TacetResident* self, const TacetCoder* coder, TacetEffort effort) {
    for (unsigned stage = 0; stage < effort.stages; ++stage) {
        const unsigned level = tacet_stage_level(effort, stage);
        if (self->levels[stage] != level) {
            self->levels[stage] = level;
            load(self, coder, stage);
            // The same faults again, or a change of level would pass for a repair.
            damage(self, stage);
        }
    }
}

void tacet_resident_strike(TacetResident* self, const TacetCoder* coder, TacetStrike strike) {
    const bool undo =
        self->mode != TACET_GUARD_REPAIR && tacet_burst_harms(self->last_strike.burst);
    self->last_strike = strike;
    for (unsigned stage = 0; stage < self->model->stages; ++stage) {
        if (undo) {
            load(self, coder, stage);
        }
        damage(self, stage);
    }
}
