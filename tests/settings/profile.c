#include "base/random.h"
#include "refusal.h"

#include <tacet/preset.h>
#include <tacet/profile.h>

#include <locale.h>
#include <string.h>

/// Numbers of every size, so that some take the most digits that a float can.
static TacetProfileSet random_profiles(uint64_t seed, unsigned channels) {
    TacetRandom random = tacet_random_stream(seed, 0);
    TacetProfileSet profiles = {channels};
    for (TacetProfile* one = profiles.channels; one < profiles.channels + channels; ++one) {
        one->count = seed % 2 ? TACET_PROFILE_MAX_POINTS : (unsigned)tacet_random_below(&random, 9);
        float hz = 1e-20F;
        for (unsigned point = 0; point < one->count; ++point) {
            hz *= tacet_random_between(&random, 1.01F, 2);
            one->hz[point] = hz;
            one->db[point] = tacet_random_between(&random, -300, 120) / fmaxf(1, 1 / hz);
        }
    }
    return profiles;
}

static void assert_round_trip(uint64_t seed) {
    const TacetProfileSet profiles = random_profiles(seed, 1 + (unsigned)(seed / 2 % 2));
    char text[TACET_PROFILE_MAX_TEXT];
    TacetProfileSet back;
    TacetTextError error;
    assert_int_equal(tacet_profile_parse(text, tacet_profile_write(&profiles, text), &back, &error),
                     TACET_OK);
    assert_memory_equal(&back, &profiles, sizeof back);
}

TEST(text_gives_back_the_same_bits) {
    for (uint64_t seed = 0; seed < 200; ++seed) {
        assert_round_trip(seed);
    }
}

TEST(a_decimal_comma_locale_changes_nothing) {
    const TacetProfileSet profiles = random_profiles(1, 2);
    char plain[TACET_PROFILE_MAX_TEXT];
    tacet_profile_write(&profiles, plain);

    assert_non_null(setlocale(LC_NUMERIC, "de_DE.UTF-8"));
    assert_string_equal(localeconv()->decimal_point, ",");
    char german[TACET_PROFILE_MAX_TEXT];
    tacet_profile_write(&profiles, german);
    assert_string_equal(german, plain);
    assert_round_trip(1);
    TacetPreset preset;
    assert_int_equal(tacet_preset_parse("gate=1.5", 8, &preset, &(TacetTextError){0}), TACET_OK);
    assert_between(preset.controls.values[TACET_GATE], 1.5, 1.5);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}

TEST(a_cut_anywhere_in_a_channel_is_refused) {
    const TacetProfileSet profiles = random_profiles(1, 1);
    char text[TACET_PROFILE_MAX_TEXT];
    const size_t size = tacet_profile_write(&profiles, text);
    for (size_t cut = 0; cut < size - 1; ++cut) {
        assert_int_not_equal(
            tacet_profile_parse(text, cut, &(TacetProfileSet){0}, &(TacetTextError){0}), TACET_OK);
    }
}

TEST(a_file_saved_on_windows_reads_the_same) {
    static const char text[] =
        "\xEF\xBB\xBFtacet-profile 1\r\nchannel\r\n0\t-80.5\r\n 100  -90 \r\nend";
    TacetProfileSet profiles;
    assert_int_equal(tacet_profile_parse(text, strlen(text), &profiles, &(TacetTextError){0}),
                     TACET_OK);
    const TacetProfileSet wanted = {1, {{2, {0, 100}, {-80.5F, -90}}}};
    assert_memory_equal(&profiles, &wanted, sizeof wanted);
}

TEST(a_refusal_names_the_line_and_the_cause) {
    static const Refusal cases[] = {
        {"reduction = 3", 1, "not a noise profile"},
        {"tacet-profile 2", 1, "newer"},
        {"tacet-profile 1\n0 -80", 2, "expected 'channel'"},
        {"tacet-profile 1\nchannel\n0 -80,5\nend", 3, "two numbers"},
        {"tacet-profile 1\nchannel\n10-80\nend", 3, "two numbers"},
        {"tacet-profile 1\nchannel\n0 inf\nend", 3, "two numbers"},
        {"tacet-profile 1\nchannel\n0 -301\nend", 3, "from -300 to 120"},
        {"tacet-profile 1\nchannel\n5 -80\n5 -80\nend", 4, "must rise"},
        {"tacet-profile 1\nchannel\n5 -80\n", 3, "cut short"},
        {"tacet-profile 1\nchannel\nend\nchannel\nend\nchannel\nend", 6, "at most two"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        TacetTextError error;
        assert_refused(&cases[i],
                       tacet_profile_parse(cases[i].text, strlen(cases[i].text),
                                           &(TacetProfileSet){0}, &error),
                       &error);
    }
}

TEST(validity_rejects_what_the_engine_could_not_use) {
    assert_true(tacet_profile_is_valid(&(TacetProfile){0}));
    assert_true(tacet_profile_is_valid(&(TacetProfile){2, {0, 1}, {-300, 120}}));
    assert_false(tacet_profile_is_valid(&(TacetProfile){TACET_PROFILE_MAX_POINTS + 1}));
    assert_false(tacet_profile_is_valid(&(TacetProfile){1, {-1}}));
    assert_false(tacet_profile_is_valid(&(TacetProfile){1, {INFINITY}}));
    assert_false(tacet_profile_is_valid(&(TacetProfile){1, {0}, {NAN}}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_gives_back_the_same_bits),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
        cmocka_unit_test(a_cut_anywhere_in_a_channel_is_refused),
        cmocka_unit_test(a_file_saved_on_windows_reads_the_same),
        cmocka_unit_test(a_refusal_names_the_line_and_the_cause),
        cmocka_unit_test(validity_rejects_what_the_engine_could_not_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
