#include "guard/code.h"

#include "guard/combine.vec.h"

#include <math.h>

enum { CODE_SEED = 1 };

static float dot(const TacetCodeRow* left, const TacetCodeRow* right) {
    Vec sum = {0};
    for (size_t i = 0; i < TACET_CODE_ROOM; i += LANES) {
        sum += vec_load(left->at + i) * vec_load(right->at + i);
    }
    return vec_total(sum)[0];
}

// Gram-Schmidt on normal numbers.
static void draw_rows(TacetCodeRow* rows, size_t count, size_t length, TacetRandom* random) {
    for (size_t row = 0; row < count; ++row) {
        TacetCodeRow drawn = {0};
        for (size_t i = 0; i < length; ++i) {
            drawn.at[i] = tacet_random_normal(random);
        }
        float overlaps[TACET_CODE_LENGTH];
        for (size_t earlier = 0; earlier < row; ++earlier) {
            overlaps[earlier] = dot(&drawn, &rows[earlier]);
        }
        TacetCodeRow shared;
        combine_rows(rows, TACET_CODE_ROOM, (Factors){overlaps, 1, row}, shared.at);
        for (size_t i = 0; i < TACET_CODE_ROOM; ++i) {
            drawn.at[i] -= shared.at[i];
        }
        const float to_unit = 1 / sqrtf(dot(&drawn, &drawn));
        for (size_t i = 0; i < TACET_CODE_ROOM; ++i) {
            rows[row].at[i] = drawn.at[i] * to_unit;
        }
    }
}

static void build(TacetCode* code) {
    memset(code, 0, sizeof *code);
    TacetRandom random = {CODE_SEED};
    draw_rows(code->rows, TACET_MESSAGE_LENGTH, TACET_CODE_LENGTH, &random);
    float widest_reach = 0;
    for (size_t position = 0; position < TACET_CODE_LENGTH; ++position) {
        float negated[TACET_MESSAGE_LENGTH];
        float reach = 0;
        for (size_t row = 0; row < TACET_MESSAGE_LENGTH; ++row) {
            code->transposed[position][row] = code->rows[row].at[position];
            negated[row] = -code->rows[row].at[position];
            reach += fabsf(negated[row]);
        }
        widest_reach = reach > widest_reach ? reach : widest_reach;
        float* parity = code->parity[position].at;
        combine_rows(code->rows, TACET_CODE_ROOM, (Factors){negated, 1, TACET_MESSAGE_LENGTH},
                     parity);
        parity[position] += 1;
        code->parity_diagonal.at[position] = parity[position];
    }
    code->scale = (float)(TACET_CODE_OFFSET - 1) / ((float)TACET_GRID_LIMIT * widest_reach);
}

static void encode(const TacetCode* code, const int16_t* message, uint16_t* values) {
    const float scale = code->scale;
    float scaled[TACET_MESSAGE_LENGTH];
    for (size_t i = 0; i < TACET_MESSAGE_LENGTH; ++i) {
        scaled[i] = scale * (float)message[i];
    }
    TacetCodeRow word;
    combine_rows(code->rows, TACET_CODE_ROOM, (Factors){scaled, 1, TACET_MESSAGE_LENGTH}, word.at);
    for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
        values[i] = (uint16_t)(int32_t)(word.at[i] + ((float)TACET_CODE_OFFSET + 0.5F));
    }
}

static void decode(const TacetCode* code, const TacetCodeRow* word, int16_t* message) {
    TACET_ALIGNED float steps[TACET_MESSAGE_ROOM];
    combine_rows(code->transposed, TACET_MESSAGE_ROOM, (Factors){word->at, 1, TACET_CODE_LENGTH},
                 steps);
    const float limit = TACET_GRID_LIMIT;
    for (size_t i = 0; i < TACET_MESSAGE_ROOM; i += LANES) {
        vec_store(steps + i, vec_clamp(vec_load(steps + i) * (1 / code->scale), -limit, limit));
    }
    for (size_t i = 0; i < TACET_MESSAGE_LENGTH; ++i) {
        message[i] = (int16_t)((int32_t)(steps[i] + (limit + 0.5F)) - TACET_GRID_LIMIT);
    }
}

const TacetCodeKernel TACET_FOR_CPU(tacet_code) = {draw_rows, build, encode, decode};
