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
    self->chain.scrubbed = 0;
}

void tacet_loaded_model_load(TacetLoadedModel* self, const TacetCoder* coder, unsigned network) {
    const TacetStoredNetwork* stored = &self->model->networks[network];
    for (size_t layer = 0; layer < TACET_LAYERS; ++layer) {
        tacet_store_load(
            &self->chain.stores[(size_t)network * TACET_LAYERS + layer], coder, self->mode,
            (TacetSource){&stored->layers[layer], &stored->rankings[layer]}, self->levels[network]);
    }
}

void tacet_loaded_model_load_next(TacetLoadedModel* self, const TacetCoder* coder) {
    self->levels[self->loaded_networks] = TACET_FULL_LEVEL;
    tacet_loaded_model_load(self, coder, self->loaded_networks++);
}
