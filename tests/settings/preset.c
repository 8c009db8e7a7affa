#include "refusal.h"

#include <tacet/preset.h>

#include <string.h>

static TacetPreset parsed(const char* text) {
    TacetPreset preset;
    TacetTextError error;
    if (tacet_preset_parse(text, strlen(text), &preset, &error) != TACET_OK) {
        fail_msg("'%s' was refused: %s", text, error.message);
    }
    return preset;
}

TEST(every_built_in_preset_is_described_and_changes_something) {
    const TacetControls defaults = tacet_controls_default();
    size_t count = 0;
    for (; tacet_preset_name(count); ++count) {
        TacetPreset preset;
        assert_true(tacet_preset_builtin(tacet_preset_name(count), &preset));
        assert_true(*preset.label && *preset.description);
        assert_memory_not_equal(&preset.controls, &defaults, sizeof defaults);
    }
    assert_int_equal(count, 6);
    assert_false(tacet_preset_builtin("calls", &(TacetPreset){0}));
}

TEST(every_spelling_gives_the_same_controls) {
    static const char* const spellings[] = {
        "reduction = 12.5\nmodel = deep\nuse_profile = off\n",
        "version = 1\r\nreduction = 12.5\r\nmodel = deep\r\nuse_profile = off\r\n\r\n",
        "\xEF\xBB\xBFreduction=12.5\rmodel=deep\ruse_profile=0",
        "# Mine\n\n\tReduction\t=\t12.5 dB # gentle\nMODEL = \"Deep\"  \nuse-profile = No\n",
        "reduction\xC2\xA0=\xC2\xA0+1.25e1dB\nmodel = 1\nuse_profile = false\n",
    };
    TacetControls wanted = tacet_controls_default();
    wanted.values[TACET_REDUCTION] = 12.5F;
    wanted.values[TACET_MODEL] = TACET_MODEL_DEEP;
    wanted.values[TACET_USE_PROFILE] = 0;
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; ++i) {
        const TacetPreset preset = parsed(spellings[i]);
        assert_memory_equal(&preset.controls, &wanted, sizeof wanted);
    }
    assert_string_equal(parsed("label = C# = fine # not this").label, "C# = fine");
}

TEST(a_refusal_names_the_line_and_the_cause) {
    static const Refusal cases[] = {
        {"gate = 1\r\nreduction = 61", 2, "from 0 to 60 dB"},
        {"reduction = 12,5", 1, "with a point"},
        {"reduction = nan", 1, "a number"},
        {"reduction = 12 %", 1, "a number"},
        {"reduction =", 1, "a number"},
        {"model = 0.5", 1, "voice, deep, music or fine"},
        {"link = maybe", 1, "on or off"},
        {"\n\nreducton = 3", 3, "reduction"},
        {"learn = on", 1, "cannot set"},
        {"listen = on", 1, "cannot set"},
        {"fault_rate = 0.1", 1, "cannot set"},
        {"gate = 1\ngate = 2", 2, "twice"},
        {"gate 1", 1, "key = value"},
        {"version = 2", 1, "newer"},
        {"# nothing\n", 0, "empty"},
        {"\xFF\xFEg", 0, "UTF-16"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        TacetPreset preset = {.label = "kept"};
        TacetTextError error;
        assert_refused(&cases[i],
                       tacet_preset_parse(cases[i].text, strlen(cases[i].text), &preset, &error),
                       &error);
        assert_string_equal(preset.label, "kept");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_preset_is_described_and_changes_something),
        cmocka_unit_test(every_spelling_gives_the_same_controls),
        cmocka_unit_test(a_refusal_names_the_line_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
