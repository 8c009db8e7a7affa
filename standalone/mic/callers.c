#include "mic/callers.h"

static bool is_caller(const Callers* self, uint32_t stream) {
    bool is_found = false;
    for (unsigned index = 0; self->streams && index < self->streams->len; ++index) {
        is_found |= g_array_index(self->streams, uint32_t, index) == stream;
    }
    return is_found;
}

void callers_follow(Callers* self, const PulseServer* pulse, const Candidate* source) {
    const GArray* streams = pulse->known->streams;
    GArray* kept = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned index = 0; index < streams->len; ++index) {
        const PulseStream* stream = &g_array_index(streams, PulseStream, index);
        const bool is_on_tacet = stream->source == source->number;
        const bool has_chosen = is_caller(self, stream->number);
        if (has_chosen && !is_on_tacet && self->was_default && !source->is_default) {
            libpulse_detach(pa.context_move_source_output_by_index(pulse->context, stream->number,
                                                                   source->number, NULL, NULL));
        } else if (is_on_tacet && (has_chosen || !(source->is_default || self->was_default))) {
            g_array_append_val(kept, stream->number);
        }
    }
    callers_clear(self);
    *self = (Callers){kept, source->is_default};
}

void callers_clear(Callers* self) {
    g_clear_pointer(&self->streams, g_array_unref);
}
