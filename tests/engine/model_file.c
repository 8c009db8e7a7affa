#include "base/bytes.h"
#include "base/random.h"
#include "net/model.h"
#include "rig.h"

enum {
    VERSION_AT = 8,
    NETWORKS_AT = 10,
    VERSION_1_WEIGHTS_AT = 12,
    TOPOLOGY_AT = 12,
    TRANSFORM_AT = 14,
    PURPOSE_AT = 16,
    WEIGHTS_AT = 18,
    HASH_BYTES = 8
};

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
    for (TacetModelKind kind = 0; kind < TACET_MODEL_COUNT; ++kind) {
        TacetModel* first = NULL;
        TacetModel* second = NULL;
        assert_int_equal(tacet_model_builtin(kind, &first), TACET_OK);
        assert_int_equal(tacet_model_parse(bytes, tacet_model_write(first, bytes), &second),
                         TACET_OK);
        assert_memory_equal(first, second,
                            sizeof *first + first->shape.networks * sizeof *first->networks);
        assert_int_equal(tacet_model_connections(first) > 10800,
                         kind == TACET_MODEL_DEEP || kind == TACET_MODEL_FINE);
        assert_int_equal(tacet_model_purpose(first) == TACET_KEEPS_CHANGES,
                         kind == TACET_MODEL_MUSIC);
        assert_int_equal(tacet_model_latency(first, 44100), tacet_builtin_latency(kind, 44100));
        tacet_model_free(first);
        tacet_model_free(second);
    }
}

TEST(version_2_is_little_endian_with_a_known_hash) {
    TacetModel* model =
        tacet_model_new((TacetShape){1, TACET_CASCADE, TACET_LONG_TRANSFORM, TACET_DETECTS_MUSIC});
    model->networks[0].layers[0].weights[0][1] = -2;
    assert_int_equal(tacet_model_write(model, bytes), 27674);
    assert_memory_equal(bytes, "TACETNET\2\0\1\0\0\0\1\0\2\0\0\0\xFE\xFF", 22);
    assert_int_equal(tacet_hash(TACET_HASH_START, "foobar", 6), 0x85944171F73967E8U);
    tacet_model_free(model);
}

/// Two networks of random weights, which heed every feature and drive every output.
static TacetModel* random_version_1_model(void) {
    enum {
        VALUES = 2 * 3 * (60 + 16) * 60,
        SIZE = VERSION_1_WEIGHTS_AT + 2 * (VALUES + 9 * 32) + HASH_BYTES
    };
    uint8_t* at = (uint8_t*)memcpy(memset(bytes, 0, SIZE), "TACETNET\1\0", NETWORKS_AT) +
                  VERSION_1_WEIGHTS_AT;
    TacetRandom random = {1};
    for (size_t i = 0; i < VALUES; ++i) {
        tacet_put(&at, tacet_random_below(&random, 51) - 25, 2);
    }
    rewrite(SIZE, NETWORKS_AT, 2);
    TacetModel* model = NULL;
    assert_int_equal(tacet_model_parse(bytes, SIZE, &model), TACET_OK);
    return model;
}

TEST(a_version_1_model_is_written_as_it_was_read) {
    static uint8_t again[TACET_MODEL_MAX_BYTES];
    TacetModel* model = random_version_1_model();
    assert_memory_equal(bytes, again, tacet_model_write(model, again));
    tacet_model_free(model);
}

enum { PARTS = 8 };

typedef enum { MONO, PAIR, APART } Layout;

/// What the last channel loses in each quarter of a second, with a profile from half-way.
static void measure_drops(const TacetModel* model, double rate_hz, Layout layout,
                          double* drops_db) {
    const size_t part = (size_t)(rate_hz / 4);
    const size_t last = layout != MONO;
    TacetDenoiser* denoiser = NULL;
    assert_int_equal(
        tacet_denoiser_new(&(TacetSetup){rate_hz, 1 + (unsigned)last, model}, &denoiser), TACET_OK);
    tacet_denoiser_set(denoiser, TACET_ECONOMY, 0);
    tacet_denoiser_set(denoiser, TACET_KEEP_MUSIC, 0);
    tacet_denoiser_set(denoiser, TACET_LINK, (float)(layout == PAIR));
    float* in[2];
    for (size_t channel = 0; channel < 2; ++channel) {
        const uint64_t seed = 1 + (layout == APART ? channel : 0);
        float* speech = signal_speech(PARTS * part, rate_hz, seed);
        in[channel] = signal_with_noise(speech, PARTS * part, 10, seed);
        free(speech);
    }
    scale(in[1], PARTS * part, -4);
    float* out[2] = {signal_new(part), signal_new(part)};
    for (size_t i = 0; i < PARTS; ++i) {
        tacet_denoiser_set(denoiser, TACET_LEARN, (float)(i < PARTS / 2));
        tacet_denoiser_process(denoiser, (const float*[]){in[0] + i * part, in[1] + i * part}, out,
                               part);
        drops_db[i] = drop_db(in[last] + i * part, out[last], 0, part);
    }
    tacet_denoiser_free(denoiser);
    for (size_t channel = 0; channel < 2; ++channel) {
        free(in[channel]);
        free(out[channel]);
    }
}

// A version 1 file does not say which features and routing its weights were trained for. These
// figures are from release 0.2.0, and hold for as long as such files open.
TEST(version_1_weights_keep_their_meaning) {
    const struct {
        double rate_hz;
        Layout layout;
        double drops_db[PARTS];
    } cases[] = {
        {48000, MONO, {8.648, 5.241, 4.942, 4.601, 6.978, 7.235, 6.746, 9.739}},
        {16000, MONO, {7.904, 6.371, 6.476, 5.110, 6.714, 7.377, 5.644, 5.646}},
        {44100, MONO, {8.117, 5.377, 5.228, 4.816, 8.288, 8.345, 5.083, 9.473}},
        {48000, PAIR, {8.648, 5.241, 4.942, 4.601, 6.978, 7.235, 6.746, 9.739}},
        {44100, APART, {5.347, 6.373, 10.564, 6.306, 4.482, 6.033, 7.485, 7.337}},
    };
    TacetModel* model = random_version_1_model();
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        double drops_db[PARTS];
        measure_drops(model, cases[i].rate_hz, cases[i].layout, drops_db);
        for (size_t part = 0; part < PARTS; ++part) {
            assert_between(drops_db[part] - cases[i].drops_db[part], -0.01, 0.01);
        }
    }
    tacet_model_free(model);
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
        {VERSION_AT, 3, TACET_NEWER_FORMAT}, {VERSION_AT, 1, TACET_DAMAGED},
        {TOPOLOGY_AT, 2, TACET_DAMAGED},     {TRANSFORM_AT, 2, TACET_DAMAGED},
        {PURPOSE_AT, 3, TACET_DAMAGED},      {VERSION_AT, 0, TACET_DAMAGED},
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
        cmocka_unit_test(version_2_is_little_endian_with_a_known_hash),
        cmocka_unit_test(a_version_1_model_is_written_as_it_was_read),
        cmocka_unit_test(version_1_weights_keep_their_meaning),
        cmocka_unit_test(any_flipped_bit_or_cut_is_refused),
        cmocka_unit_test(a_true_hash_does_not_excuse_a_wrong_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
