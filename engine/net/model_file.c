// Reads and writes both versions of the model file, which docs/formats.md lays out.
#include "base/bytes.h"
#include "net/model.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char magic[8] = {'T', 'A', 'C', 'E', 'T', 'N', 'E', 'T'};

enum {
    FIELD = 2,
    LAYER_VALUES = sizeof(TacetStoredLayer) / FIELD,
    LEAST_HEADER = sizeof magic + 2 * FIELD,
    SHAPE_BYTES = 3 * FIELD,
    HASH_BYTES = 8,
};

_Static_assert(TACET_MAX_NETWORKS * sizeof(TacetStoredNetwork) + 1024 <= TACET_MODEL_MAX_BYTES,
               "the largest model must fit");

static size_t table_columns(unsigned version, unsigned networks) {
    return (size_t)TACET_FULL_LEVEL * (version == 1 ? networks : 1);
}

static size_t file_size(unsigned version, unsigned networks) {
    const size_t values = (size_t)networks * TACET_LAYERS * LAYER_VALUES +
                          TACET_TABLE_ROWS * table_columns(version, networks);
    return LEAST_HEADER + (size_t)(version == 1 ? 0 : SHAPE_BYTES) + FIELD * values + HASH_BYTES;
}

static void put_values(uint8_t** at, const void* values, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        tacet_put(at, ((const uint16_t*)values)[i], FIELD);
    }
}

/// Returns whether all are on the grid.
static bool get_values(const uint8_t** at, void* values, size_t count) {
    const uint8_t* restrict from = *at;
    int16_t* restrict to = values;
    uint8_t beyond = 0;
    for (size_t i = 0; i < count; ++i) {
        to[i] = (int16_t)(from[2 * i] | from[2 * i + 1] << 8);
        beyond |= to[i] > TACET_GRID_LIMIT || to[i] < -TACET_GRID_LIMIT;
    }
    *at += FIELD * count;
    return !beyond;
}

size_t tacet_model_write(const TacetModel* self, void* bytes) {
    const TacetShape shape = self->shape;
    uint8_t* at = (uint8_t*)memcpy(bytes, magic, sizeof magic) + sizeof magic;
    tacet_put(&at, self->version, FIELD);
    tacet_put(&at, shape.networks, FIELD);
    if (self->version > 1) {
        tacet_put(&at, shape.topology, FIELD);
        tacet_put(&at, shape.transform, FIELD);
        tacet_put(&at, shape.purpose, FIELD);
    }
    for (size_t network = 0; network < shape.networks; ++network) {
        put_values(&at, self->networks[network].layers, (size_t)TACET_LAYERS * LAYER_VALUES);
    }
    for (size_t row = 0; row < TACET_TABLE_ROWS; ++row) {
        put_values(&at, self->table[row], table_columns(self->version, shape.networks));
    }
    const size_t size = (size_t)(at - (uint8_t*)bytes);
    tacet_put(&at, tacet_hash(TACET_HASH_START, bytes, size), HASH_BYTES);
    return size + HASH_BYTES;
}

static bool read_body(TacetModel* self, const uint8_t* at) {
    bool on_grid = true;
    for (size_t network = 0; network < self->shape.networks; ++network) {
        on_grid &=
            get_values(&at, self->networks[network].layers, (size_t)TACET_LAYERS * LAYER_VALUES);
    }
    for (size_t row = 0; row < TACET_TABLE_ROWS; ++row) {
        get_values(&at, self->table[row], table_columns(self->version, self->shape.networks));
    }
    return on_grid;
}

/// Version 1 has no such fields: it is a cascade for speech on the short transform.
static bool read_shape(const uint8_t** at, TacetShape* shape) {
    const uint64_t topology = tacet_get(at, FIELD);
    const uint64_t transform = tacet_get(at, FIELD);
    const uint64_t purpose = tacet_get(at, FIELD);
    if (topology >= TACET_TOPOLOGIES || transform >= TACET_TRANSFORMS ||
        purpose >= TACET_PURPOSE_COUNT) {
        return false;
    }
    *shape = (TacetShape){shape->networks, (TacetTopology)topology, (TacetTransform)transform,
                          (TacetPurpose)purpose};
    return true;
}

TacetStatus tacet_model_unpack(const void* bytes, size_t size, TacetModel** out) {
    *out = NULL;
    const uint8_t* at = (const uint8_t*)bytes + sizeof magic;
    const unsigned version = (unsigned)tacet_get(&at, FIELD);
    if (version > TACET_MODEL_VERSION) {
        return TACET_NEWER_FORMAT;
    }
    TacetShape shape = {(unsigned)tacet_get(&at, FIELD)};
    const unsigned most = version == 1 ? TACET_VERSION_1_NETWORKS : TACET_MAX_NETWORKS;
    if (version == 0 || shape.networks == 0 || shape.networks > most ||
        size != file_size(version, shape.networks) || (version > 1 && !read_shape(&at, &shape))) {
        return TACET_DAMAGED;
    }
    TacetModel* self = tacet_model_new(shape);
    if (!self) {
        return TACET_NO_MEMORY;
    }
    self->version = version;
    if (!read_body(self, at)) {
        free(self);
        return TACET_DAMAGED;
    }
    tacet_model_derive(self);
    *out = self;
    return TACET_OK;
}

TacetStatus tacet_model_parse(const void* bytes, size_t size, TacetModel** out) {
    *out = NULL;
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        return TACET_NOT_A_MODEL;
    }
    if (size < LEAST_HEADER + HASH_BYTES) {
        return TACET_DAMAGED;
    }
    const uint8_t* hash = (const uint8_t*)bytes + size - HASH_BYTES;
    if (tacet_get(&hash, HASH_BYTES) != tacet_hash(TACET_HASH_START, bytes, size - HASH_BYTES)) {
        return TACET_DAMAGED;
    }
    return tacet_model_unpack(bytes, size, out);
}
