// A model file is little-endian throughout:
//
//   8 bytes   "TACETNET"
//   uint16    format version, 1
//   uint16    networks in the chain, 1 to 4
//   int16     for each layer of each network: weights [60][60], then biases [16][60]
//   int16     the error table, [9][16 x networks]
//   uint64    FNV-1a hash of all that went before
#include "base/bytes.h"
#include "net/model.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char magic[8] = {'T', 'A', 'C', 'E', 'T', 'N', 'E', 'T'};

enum {
    VERSION = 1,
    HEADER_BYTES = sizeof magic + 4,
    STAGE_BYTES = 2 * (TACET_LAYERS * (TACET_NEURONS + TACET_TILES) * TACET_NEURONS +
                       TACET_TABLE_ROWS * TACET_FULL_LEVEL),
    HASH_BYTES = 8,
};

_Static_assert(HEADER_BYTES + TACET_MAX_STAGES * STAGE_BYTES + HASH_BYTES <= TACET_MODEL_MAX_BYTES,
               "the largest model must fit");

static void put_row(uint8_t** at, const int16_t* row, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        tacet_put(at, (uint16_t)row[i], 2);
    }
}

static bool get_row(const uint8_t** at, int16_t* row, size_t count, int limit) {
    bool within = true;
    for (size_t i = 0; i < count; ++i) {
        row[i] = (int16_t)tacet_get(at, 2);
        within &= abs(row[i]) <= limit;
    }
    return within;
}

size_t tacet_model_write(const TacetModel* self, void* bytes) {
    uint8_t* at = (uint8_t*)memcpy(bytes, magic, sizeof magic) + sizeof magic;
    tacet_put(&at, VERSION, 2);
    tacet_put(&at, self->stages, 2);
    for (size_t index = 0; index < (size_t)self->stages * TACET_LAYERS; ++index) {
        const TacetStoredLayer* layer = &self->layers[index / TACET_LAYERS][index % TACET_LAYERS];
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            put_row(&at, layer->weights[neuron], TACET_NEURONS);
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            put_row(&at, layer->biases[tile], TACET_NEURONS);
        }
    }
    for (size_t row = 0; row < TACET_TABLE_ROWS; ++row) {
        put_row(&at, self->errors[row], tacet_model_full_budget(self));
    }
    const size_t size = (size_t)(at - (uint8_t*)bytes);
    tacet_put(&at, tacet_hash(TACET_HASH_START, bytes, size), HASH_BYTES);
    return size + HASH_BYTES;
}

static bool read_body(TacetModel* self, const uint8_t* at) {
    bool sound = true;
    for (size_t index = 0; index < (size_t)self->stages * TACET_LAYERS; ++index) {
        TacetStoredLayer* layer = &self->layers[index / TACET_LAYERS][index % TACET_LAYERS];
        for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
            sound &= get_row(&at, layer->weights[neuron], TACET_NEURONS, TACET_GRID_LIMIT);
        }
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            sound &= get_row(&at, layer->biases[tile], TACET_NEURONS, TACET_GRID_LIMIT);
        }
    }
    for (size_t row = 0; row < TACET_TABLE_ROWS; ++row) {
        sound &= get_row(&at, self->errors[row], tacet_model_full_budget(self), INT16_MAX);
    }
    return sound;
}

static TacetStatus check_envelope(const uint8_t* bytes, size_t size, unsigned* stages) {
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        return TACET_NOT_A_MODEL;
    }
    if (size < HEADER_BYTES + HASH_BYTES) {
        return TACET_DAMAGED;
    }
    const uint8_t* hash = bytes + size - HASH_BYTES;
    if (tacet_get(&hash, HASH_BYTES) != tacet_hash(TACET_HASH_START, bytes, size - HASH_BYTES)) {
        return TACET_DAMAGED;
    }
    const uint8_t* at = bytes + sizeof magic;
    const uint64_t version = tacet_get(&at, 2);
    if (version > VERSION) {
        return TACET_NEWER_FORMAT;
    }
    *stages = (unsigned)tacet_get(&at, 2);
    const bool fits = version == VERSION && *stages >= 1 && *stages <= TACET_MAX_STAGES &&
                      size == HEADER_BYTES + (size_t)*stages * STAGE_BYTES + HASH_BYTES;
    return fits ? TACET_OK : TACET_DAMAGED;
}

TacetStatus tacet_model_parse(const void* bytes, size_t size, TacetModel** out) {
    *out = NULL;
    unsigned stages = 0;
    const TacetStatus status = check_envelope(bytes, size, &stages);
    if (status != TACET_OK) {
        return status;
    }
    TacetModel* self = calloc(1, sizeof *self);
    if (!self) {
        return TACET_NO_MEMORY;
    }
    self->stages = stages;
    if (!read_body(self, (const uint8_t*)bytes + HEADER_BYTES)) {
        free(self);
        return TACET_DAMAGED;
    }
    tacet_model_rank(self);
    *out = self;
    return TACET_OK;
}
