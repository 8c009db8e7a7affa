#include "guard/simulator.h"

void tacet_simulator_strike_store(TacetStore* store, TacetGuardMode mode, TacetFaults* faults) {
    if (mode == TACET_GUARD_CODED) {
        tacet_faults_strike(faults, &store->coded, sizeof store->coded, sizeof(float));
        return;
    }
    tacet_faults_strike(faults, &store->working, sizeof store->working, sizeof(uint16_t));
    if (mode == TACET_GUARD_REPAIR) {
        tacet_faults_strike(faults, &store->checksum, sizeof store->checksum, sizeof(uint16_t));
        tacet_faults_strike(faults, store->hashes, sizeof store->hashes, sizeof(uint16_t));
        tacet_faults_strike(faults, store->words, sizeof store->words, sizeof(uint16_t));
    }
}

void tacet_simulator_damage(const TacetSimulator* self, TacetLoadedModel* target,
                            unsigned network) {
    const uint64_t seed = tacet_random_stream(self->seed, self->bursts).state;
    TacetFaults faults = tacet_faults_start(self->last, tacet_random_stream(seed, network));
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_simulator_strike_store(&target->chain.stores[(size_t)network * TACET_LAYERS + layer],
                                     target->mode, &faults);
    }
}

void tacet_simulator_step(TacetSimulator* self, TacetLoadedModel* target, const TacetCoder* coder,
                          TacetFaultKind kind, float rate) {
    if (rate > 0 && self->hops_to_burst-- == 0) {
        self->hops_to_burst = TACET_HOPS_A_SECOND - 1;
        tacet_burst_add(&self->pending, kind, rate);
    }
    if (!tacet_burst_harms(self->pending)) {
        return;
    }
    const bool undo = target->mode != TACET_GUARD_REPAIR && tacet_burst_harms(self->last);
    self->last = self->pending;
    self->pending = (TacetBurst){0};
    ++self->bursts;
    for (unsigned network = 0; network < target->model->shape.networks; ++network) {
        if (undo) {
            tacet_loaded_model_load(target, coder, network);
        }
        tacet_simulator_damage(self, target, network);
    }
}
