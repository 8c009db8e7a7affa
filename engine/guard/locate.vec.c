// Orthogonal least squares, as a Cholesky factorisation of the parity matrix whose pivots are the
// suspects: first the erasures, then whichever position explains most of the remaining syndrome.
#include "guard/locate.h"

#include "guard/combine.vec.h"

#include <math.h>

/// In squared stored steps. Rounding alone gives 1/12, and smaller errors round away on the grid.
static const float LEAST_EXPLAINED = 2.0F;
static const float LEAST_LEVERAGE = 1e-3F;

typedef struct {
    TacetCodeRow syndrome; ///< The part that the suspects leave unexplained.
    TacetCodeRow leverage; ///< How much of an error at each position would show in that part.
    TacetCodeRow* columns;
    size_t count;
    uint8_t positions[TACET_MOST_WRONG];
    float inverse_pivots[TACET_MOST_WRONG];
    float explained[TACET_MOST_WRONG];
} Search;

static void suspect(Search* self, const TacetCode* code, size_t position) {
    const float leverage = self->leverage.at[position];
    const float inverse = 1 / sqrtf(leverage > LEAST_LEVERAGE ? leverage : LEAST_LEVERAGE);
    const float explained = self->syndrome.at[position] * inverse;
    TacetCodeRow known;
    combine_rows(self->columns, TACET_CODE_ROOM,
                 (Factors){(const float*)self->columns + position, TACET_CODE_ROOM, self->count},
                 known.at);
    float* out = self->columns[self->count].at;
    for (size_t i = 0; i < TACET_CODE_ROOM; i += LANES) {
        const Vec column =
            (vec_load(code->parity[position].at + i) - vec_load(known.at + i)) * inverse;
        vec_store(out + i, column);
        vec_store(self->syndrome.at + i, vec_load(self->syndrome.at + i) - column * explained);
        vec_store(self->leverage.at + i, vec_load(self->leverage.at + i) - column * column);
    }
    self->positions[self->count] = (uint8_t)position;
    self->inverse_pivots[self->count] = inverse;
    self->explained[self->count++] = explained;
}

_Static_assert((int)TACET_CODE_ROOM <= VEC_PLACES, "a position must fit in its score");

static bool find_suspect(const Search* self, size_t* position) {
    Vec best = {0};
    for (size_t i = 0; i < TACET_CODE_ROOM; i += LANES) {
        const Vec syndrome = vec_load(self->syndrome.at + i);
        const Vec score =
            syndrome * syndrome / vec_max(vec_load(self->leverage.at + i), vec_all(LEAST_LEVERAGE));
        best = vec_max(vec_with_places(score, i), best);
    }
    best = vec_largest(best);
    *position = vec_place(best);
    return best[0] > LEAST_EXPLAINED && *position < TACET_CODE_LENGTH;
}

static void subtract_errors(Search* self, TacetCodeRow* word) {
    for (size_t k = self->count; k-- > 0;) {
        const size_t position = self->positions[k];
        const float error = self->explained[k] * self->inverse_pivots[k];
        for (size_t earlier = 0; earlier < k; ++earlier) {
            self->explained[earlier] -= self->columns[earlier].at[position] * error;
        }
        word->at[position] -= error;
    }
}

static size_t correct(TacetLocator* scratch, const TacetCode* code, const uint8_t* erased,
                      size_t count, TacetCodeRow* word) {
    Search search = {.leverage = code->parity_diagonal, .columns = scratch->columns};
    combine_rows(code->parity, TACET_CODE_ROOM, (Factors){word->at, 1, TACET_CODE_LENGTH},
                 search.syndrome.at);
    for (size_t i = 0; i < count; ++i) {
        suspect(&search, code, erased[i]);
    }
    size_t position = 0;
    while (search.count < TACET_MOST_WRONG && find_suspect(&search, &position)) {
        suspect(&search, code, position);
    }
    subtract_errors(&search, word);
    return search.count;
}

const TacetLocateKernel TACET_FOR_CPU(tacet_locate) = {correct};
