#include "guard/codeword.h"

void tacet_codeword_write(TacetCodeword* self, const TacetCoder* coder, const int16_t* message) {
    coder->codec->encode(&coder->code, message, self->values);
    self->hash = tacet_piece_hash(self->values, sizeof self->values);
}

bool tacet_codeword_intact(const TacetCodeword* self) {
    return self->hash == tacet_piece_hash(self->values, sizeof self->values);
}

static size_t list_erasures(const TacetCodeword* self, uint8_t* erased) {
    size_t count = 0;
    for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
        erased[count] = (uint8_t)i;
        count += self->values[i] == 0;
    }
    return count;
}

// The message stands only if its codeword equals the stored one in more than half of the values.
// One that is off by a single grid step shares about a third of the intact values.
static TacetRecovery confirm(TacetCodeword* self, const TacetCoder* coder, const int16_t* message) {
    TacetCodeword fresh;
    tacet_codeword_write(&fresh, coder, message);
    uint16_t wrong = 0;
    for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
        wrong = (uint16_t)(wrong + (fresh.values[i] != self->values[i]));
    }
    if (wrong > TACET_MOST_WRONG) {
        return (TacetRecovery){.lost = true};
    }
    const size_t restored = (size_t)wrong + (fresh.hash != self->hash);
    *self = fresh;
    return (TacetRecovery){.restored = restored};
}

TacetRecovery tacet_codeword_recover(TacetCodeword* self, TacetCoder* coder, int16_t* message) {
    TacetCodeRow word = {0};
    for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
        word.at[i] = self->values[i] ? (float)(self->values[i] - TACET_CODE_OFFSET) : 0;
    }
    if (tacet_codeword_intact(self)) {
        coder->codec->decode(&coder->code, &word, message);
        return (TacetRecovery){0};
    }
    uint8_t erased[TACET_CODE_LENGTH];
    const size_t erasures = list_erasures(self, erased);
    if (erasures > TACET_MOST_WRONG) {
        return (TacetRecovery){.lost = true};
    }
    const size_t suspects =
        coder->locate->correct(&coder->locator, &coder->code, erased, erasures, &word);
    coder->codec->decode(&coder->code, &word, message);
    TacetRecovery recovery = confirm(self, coder, message);
    recovery.suspects = suspects;
    return recovery;
}
