#include "base/bytes.h"
#include "base/random.h"
#include "net/model.h"
#include "rig.h"

enum { VERSION_AT = 8, NETWORKS_AT = 10, WEIGHTS_AT = 12, HASH_BYTES = 8 };

static uint8_t bytes[TACET_MODEL_MAX_BYTES];

static size_t write_builtin(int kind) {
    TacetModel* model = NULL;
    assert_int_equal(tacet_model_builtin((TacetModelKind)kind, &model), TACET_OK);
    const size_t size = tacet_model_write(model, bytes);
    tacet_model_free(model);
    return size;
}

static TacetStatus parse(size_t size) {
    TacetModel* model = NULL;
    const TacetStatus status = tacet_model_parse(bytes, size, &model);
    assert_int_equal(model != NULL, status == TACET_OK);
    tacet_model_free(model);
    return status;
}

/// Changes one field and mends the hash, as a faulty or later writer might.
static void rewrite(size_t size, size_t offset, uint16_t value) {
    uint8_t* at = bytes + offset;
    tacet_put(&at, value, 2);
    at = bytes + size - HASH_BYTES;
    tacet_put(&at, tacet_hash(TACET_HASH_START, bytes, size - HASH_BYTES), HASH_BYTES);
}

TEST(a_model_comes_back_whole) {
    for (int kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        TacetModel* first = NULL;
        TacetModel* second = NULL;
        assert_int_equal(tacet_model_builtin((TacetModelKind)kind, &first), TACET_OK);
        assert_int_equal(tacet_model_parse(bytes, tacet_model_write(first, bytes), &second),
                         TACET_OK);
        assert_memory_equal(first, second, sizeof *first);
        assert_int_equal(tacet_model_connections(first) > 10800,
                         kind == TACET_MODEL_DEEP || kind == TACET_MODEL_FINE);
        tacet_model_free(first);
        tacet_model_free(second);
    }
}

TEST(version_1_is_little_endian_with_a_known_hash) {
    TacetModel* model = calloc(1, sizeof *model);
    model->networks = 1;
    model->layers[0][0].weights[0][1] = -2;
    assert_int_equal(tacet_model_write(model, bytes), 27668);
    assert_memory_equal(bytes, "TACETNET\1\0\1\0\0\0\xFE\xFF", 16);
    assert_int_equal(tacet_hash(TACET_HASH_START, "foobar", 6), 0x85944171F73967E8U);
    free(model);
}

/// Two networks of random weights, which heed every feature and drive every output.
static TacetModel* random_version_1_model(void) {
    enum {
        VALUES = 2 * 3 * (60 + 16) * 60,
        SIZE = WEIGHTS_AT + 2 * (VALUES + 9 * 32) + HASH_BYTES
    };
    uint8_t* at =
        (uint8_t*)memcpy(memset(bytes, 0, SIZE), "TACETNET\1\0", NETWORKS_AT) + WEIGHTS_AT;
    TacetRandom random = {1};
    for (size_t i = 0; i < VALUES; ++i) {
        tacet_put(&at, tacet_random_below(&random, 51) - 25, 2);
    }
    rewrite(SIZE, NETWORKS_AT, 2);
    TacetModel* model = NULL;
    assert_int_equal(tacet_model_parse(bytes, SIZE, &model), TACET_OK);
    return model;
}

// A file does not say which features and routing its weights were trained for: the version does.
// These figures are from release 0.1.0, and a change that moves them needs a new version.
TEST(version_1_weights_keep_their_meaning) {
    const double drops_db[] = {8.648, 5.241, 4.942, 4.601, 6.978, 7.235, 6.746, 9.739};
    const size_t part = SECONDS(0.25);
    const size_t count = COUNT_OF(drops_db) * part;
    TacetModel* model = random_version_1_model();
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(tacet_denoiser_new(&(TacetSetup){RATE, 1, model}, &denoiser), TACET_OK);
    tacet_denoiser_set(denoiser, TACET_ECONOMY, 0);
    float* speech = signal_speech(count, RATE, 1);
    float* in = signal_with_noise(speech, count, 10, 1);
    float* out = signal_new(count);
    for (size_t i = 0; i < COUNT_OF(drops_db); ++i) {
        tacet_denoiser_set(denoiser, TACET_LEARN, (float)(i < COUNT_OF(drops_db) / 2));
        run_into(denoiser, in + i * part, out + i * part, part);
        assert_between(drop_db(in, out, i * part, part) - drops_db[i], -0.01, 0.01);
    }
    tacet_denoiser_free(denoiser);
    tacet_model_free(model);
    free(speech);
    free(in);
    free(out);
}

TEST(any_flipped_bit_or_cut_is_refused) {
    const size_t size = write_builtin(TACET_MODEL_VOICE);
    TacetRandom random = {1};
    for (size_t trial = 0; trial < 300; ++trial) {
        const size_t at = trial < 40 ? trial : tacet_random_below(&random, size);
        const uint8_t bit = (uint8_t)(1U << tacet_random_below(&random, 8));
        const TacetStatus expected = at < VERSION_AT ? TACET_NOT_A_MODEL : TACET_DAMAGED;
        assert_int_equal(parse(at), expected);
        bytes[at] ^= bit;
        assert_int_equal(parse(size), expected);
        bytes[at] ^= bit;
    }
    assert_int_equal(parse(size + 1), TACET_DAMAGED);
    assert_int_equal(parse(size), TACET_OK);
}

TEST(a_true_hash_does_not_excuse_a_wrong_field) {
    const struct {
        size_t offset;
        uint16_t value;
        TacetStatus status;
    } cases[] = {
        {VERSION_AT, 2, TACET_NEWER_FORMAT}, {VERSION_AT, 0, TACET_DAMAGED},
        {NETWORKS_AT, 0, TACET_DAMAGED},     {NETWORKS_AT, 2, TACET_DAMAGED},
        {WEIGHTS_AT, 512, TACET_DAMAGED},    {WEIGHTS_AT, 511, TACET_OK},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const size_t size = write_builtin(TACET_MODEL_VOICE);
        rewrite(size, cases[i].offset, cases[i].value);
        assert_int_equal(parse(size), cases[i].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_comes_back_whole),
        cmocka_unit_test(version_1_is_little_endian_with_a_known_hash),
        cmocka_unit_test(version_1_weights_keep_their_meaning),
        cmocka_unit_test(any_flipped_bit_or_cut_is_refused),
        cmocka_unit_test(a_true_hash_does_not_excuse_a_wrong_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
