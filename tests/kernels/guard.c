#include "harness.h"

#include "guard/rig.h"

#include <math.h>

static TacetCoder coder;

static uint64_t rotated(uint64_t word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

/// A checksum is as wide as the instruction set's vector.
static TacetChecksum twin_checksum(const uint64_t* words, size_t count, size_t lanes) {
    enum { CHAINS = 4 };
    TacetChecksum checksum = {0};
    for (size_t lane = 0; lane < lanes; ++lane) {
        checksum.words[lane] = UINT64_MAX;
        for (unsigned chain = 0; chain < CHAINS; ++chain) {
            uint64_t plain = 0;
            uint64_t placed = 0;
            for (size_t i = chain * lanes + lane; i < count; i += CHAINS * lanes) {
                plain += words[i];
                placed += plain;
            }
            checksum.words[lane] ^=
                rotated(plain, 1 + 3 * chain) ^ rotated(placed, 25 + 11 * chain);
        }
    }
    return checksum;
}

void check_checksum(Check* check) {
    enum { BLOCK_WORDS = TACET_CHECKSUM_BLOCK / sizeof(uint64_t) };
    static TACET_ALIGNED uint64_t words[TACET_WORKING_BLOCKS * BLOCK_WORDS];
    const TacetChecksumKernel* kernel = TACET_CHOOSE(tacet_checksum, check->cpu);
    for (size_t i = 0; i < TACET_WORKING_BLOCKS * BLOCK_WORDS; ++i) {
        words[i] = tacet_random_bits(&check->random);
    }
    TacetChecksum checksum;
    for (size_t count = 0; count <= TACET_WORKING_BLOCKS; ++count) {
        kernel->blocks(words, count, &checksum);
        const TacetChecksum twin =
            twin_checksum(words, count * BLOCK_WORDS, 2U << (check->cpu - TACET_CPU_BASELINE));
        expect(check, "checksum", tacet_checksums_match(&checksum, &twin));
    }
    TIMED(check, "one layer") {
        kernel->blocks(words, TACET_WORKING_BLOCKS, &checksum);
    }
}

/// Draws a message, and returns its exact codeword, which has no offset.
static TacetCodeRow twin_encode(Check* check, int16_t* message) {
    TacetCodeRow word = {0};
    for (size_t row = 0; row < TACET_MESSAGE_LENGTH; ++row) {
        message[row] =
            (int16_t)tacet_random_between(&check->random, -TACET_GRID_LIMIT, TACET_GRID_LIMIT);
        for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
            word.at[i] += coder.code.scale * (float)message[row] * coder.code.rows[row].at[i];
        }
    }
    return word;
}

/// The rows are orthonormal, and the other matrices follow from them.
static void check_matrices(const Check* check, const TacetCode* code) {
    for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
        for (size_t j = 0; j < TACET_CODE_LENGTH; ++j) {
            const float identity = (float)(i == j);
            float parity = identity;
            for (size_t row = 0; row < TACET_MESSAGE_LENGTH; ++row) {
                parity -= code->rows[row].at[i] * code->rows[row].at[j];
            }
            EXPECT_CLOSE(check, code->parity[i].at[j], parity, 1e-5F);
            if (i < TACET_MESSAGE_LENGTH && j < TACET_MESSAGE_LENGTH) {
                float overlap = 0;
                for (size_t at = 0; at < TACET_CODE_LENGTH; ++at) {
                    overlap += code->rows[i].at[at] * code->transposed[at][j];
                }
                EXPECT_CLOSE(check, overlap, identity, 1e-5F);
            }
        }
    }
}

void check_code(Check* check) {
    tacet_coder_init(&coder, check->cpu);
    check_matrices(check, &coder.code);
    int16_t message[TACET_MESSAGE_LENGTH];
    int16_t decoded[TACET_MESSAGE_LENGTH];
    uint16_t values[TACET_CODE_LENGTH];
    TacetCodeRow word = {0};
    for (unsigned trial = 0; trial < 20; ++trial) {
        const TacetCodeRow twin = twin_encode(check, message);
        coder.codec->encode(&coder.code, message, values);
        for (size_t i = 0; i < TACET_CODE_LENGTH; ++i) {
            word.at[i] = (float)(values[i] - TACET_CODE_OFFSET);
        }
        EXPECT_CLOSE(check, word, twin, 0.52F);
        coder.codec->decode(&coder.code, &word, decoded);
        expect(check, "decoded", memcmp(decoded, message, sizeof message) == 0);
    }
    TIMED(check, "encode") {
        coder.codec->encode(&coder.code, message, values);
    }
    TIMED(check, "decode") {
        coder.codec->decode(&coder.code, &word, decoded);
    }
    TIMED(check, "build") {
        coder.codec->build(&coder.code);
    }
}

/// The decoder needs no twin: it must give back the word from before the damage.
void check_locate(Check* check) {
    enum { ERASED = 20, WRONG = 25 };
    tacet_coder_init(&coder, check->cpu);
    int16_t message[TACET_MESSAGE_LENGTH];
    uint8_t places[WRONG];
    TacetCodeRow damaged;
    for (size_t trial = 0; trial < 20; ++trial) {
        const TacetCodeRow clean = twin_encode(check, message);
        damaged = clean;
        for (size_t i = 0; i < WRONG; ++i) {
            places[i] = (uint8_t)((trial + 7 * i) % TACET_CODE_LENGTH);
            damaged.at[places[i]] += tacet_random_between(&check->random, 100, 10000);
        }
        TacetCodeRow corrected = damaged;
        const size_t suspects =
            coder.locate->correct(&coder.locator, &coder.code, places, ERASED, &corrected);
        expect(check, "suspects", suspects == WRONG);
        EXPECT_CLOSE(check, corrected, clean, 0.25F);
    }
    TIMED(check, "correct 25 values") {
        TacetCodeRow word = damaged;
        coder.locate->correct(&coder.locator, &coder.code, places, ERASED, &word);
    }
}

/// On inputs that rounding leaves alone, the plain layer is the twin.
void check_coded(Check* check) {
    static TacetCodedLayer coded;
    tacet_coder_init(&coder, check->cpu);
    Rig* rig = rig_new((TacetSetup){0});
    const TacetStoredNetwork* stored = rig->models[0]->networks;
    for (unsigned level = 0; level <= TACET_FULL_LEVEL; level += 4) {
        coder.coded->load(&coded, &coder.code, stored->layers, stored->rankings, level);
        coder.coded->run(&coded, &coder.code, &rig->inputs, &rig->sums[0]);
        coder.matmul->run(&rig->originals[0]->working.layer, level, &rig->inputs, &rig->sums[1]);
        expect_close(check, "coded sums", &rig->sums[0], &rig->sums[1], TACET_NEURONS * TACET_TILES,
                     (Tolerance){1e-4F});
    }
    TIMED(check, "load") {
        coder.coded->load(&coded, &coder.code, stored->layers, stored->rankings, TACET_FULL_LEVEL);
    }
    TIMED(check, "run") {
        coder.coded->run(&coded, &coder.code, &rig->inputs, rig->sums);
    }
    rig_free(rig);
}
