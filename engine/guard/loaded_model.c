#include "guard/loaded_model.h"

void tacet_loaded_model_discard(TacetLoadedModel* self, TacetRepair* repair,
                                const TacetModel* model, TacetGuardMode mode) {
    for (size_t layer = 0; layer < self->chain.count; ++layer) {
        tacet_repair_forget(repair, &self->chain, layer);
    }
    self->model = model;
    self->mode = mode;
    self->loaded_networks = 0;
    self->chain.count = (size_t)model->shape.networks * TACET_LAYERS;
    self->chain.unencoded = mode == TACET_GUARD_REPAIR ? self->chain.count : 0;
    self->chain.scrubbed = 0;
}

static TacetSource source_of(const TacetLoadedModel* self, size_t layer) {
    const TacetStoredNetwork* stored = &self->model->networks[layer / TACET_LAYERS];
    return (TacetSource){&stored->layers[layer % TACET_LAYERS],
                         &stored->rankings[layer % TACET_LAYERS]};
}

void tacet_loaded_model_load(TacetLoadedModel* self, const TacetCoder* coder, unsigned network) {
    const size_t first = (size_t)network * TACET_LAYERS;
    for (size_t layer = first; layer < first + TACET_LAYERS; ++layer) {
        tacet_store_load(&self->chain.stores[layer], coder, self->mode, source_of(self, layer),
                         self->levels[network]);
    }
}

void tacet_loaded_model_load_next(TacetLoadedModel* self, const TacetCoder* coder) {
    self->levels[self->loaded_networks] = TACET_FULL_LEVEL;
    tacet_loaded_model_load(self, coder, self->loaded_networks++);
}

void tacet_loaded_model_encode_next(TacetLoadedModel* self, const TacetCoder* coder) {
    const size_t layer = self->chain.count - self->chain.unencoded--;
    tacet_store_encode(&self->chain.stores[layer], coder, source_of(self, layer));
}
