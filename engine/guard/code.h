/// The analog code: 60 values become 120, through half the rows of a random orthogonal matrix.
#ifndef TACET_GUARD_CODE_H
#define TACET_GUARD_CODE_H

#include "base/cpu.h"
#include "base/random.h"
#include "net/layer.h"

enum {
    TACET_MESSAGE_LENGTH = TACET_NEURONS,
    TACET_CODE_LENGTH = 2 * TACET_MESSAGE_LENGTH,
    /// The two lengths, padded with zeros to whole vectors.
    TACET_MESSAGE_ROOM = 64,
    TACET_CODE_ROOM = 128,
    /// Added to each stored value. None is then ever zero, so a zero marks an erasure.
    TACET_CODE_OFFSET = 32768,
};

typedef struct {
    TACET_ALIGNED float at[TACET_CODE_ROOM];
} TacetCodeRow;

typedef struct {
    /// Q, the rows kept from the orthogonal matrix. The paper's G is Q times the root of 2.
    TacetCodeRow rows[TACET_MESSAGE_LENGTH];
    float transposed[TACET_CODE_LENGTH][TACET_MESSAGE_ROOM];
    /// I - Q'Q, which projects onto the deleted rows: it takes a word to its syndrome.
    TacetCodeRow parity[TACET_CODE_LENGTH];
    TacetCodeRow parity_diagonal;
    /// Stored steps to a grid step: the most at which no message overflows 16 bits.
    float scale;
} TacetCode;

typedef struct {
    /// Makes the first `count` rows of a random orthogonal matrix of side `length`.
    void (*draw_rows)(TacetCodeRow* rows, size_t count, size_t length, TacetRandom* random);
    /// Makes the code, the same every time.
    void (*build)(TacetCode* code);
    /// Encodes a message of values within TACET_GRID_LIMIT.
    void (*encode)(const TacetCode* code, const int16_t* message, uint16_t* values);
    /// Finds the message whose codeword is nearest to `word`, which has no offset.
    void (*decode)(const TacetCode* code, const TacetCodeRow* word, int16_t* message);
} TacetCodeKernel;

TACET_DECLARE_FOR_CPUS(TacetCodeKernel, tacet_code);

#endif
