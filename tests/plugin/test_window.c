// The window's behaviour and painting, without a display.
#include "ui/paint.h"
#include "ui/pointer.h"
#include "ui/values.h"

#include "support/unit.h"

#include <tacet/preset.h>

#include <fontconfig/fontconfig.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Panel panel;
    Pointer pointer;
    Parameters ports; ///< What the host has been sent.
    int held[PARAMETER_COUNT];
    char loaded[MODEL_PATH_BYTES];
    double clock;
} Desk;

static void write_port(void* host, Parameter control, float value) {
    Desk* desk = host;
    assert_int_equal(desk->held[control], 1);
    assert_true(value == parameter_clamp(control, value));
    desk->ports.values[control] = value;
}

static void touch_port(void* host, Parameter control, bool grabbed) {
    Desk* desk = host;
    desk->held[control] += grabbed ? 1 : -1;
    assert_in_range(desk->held[control], 0, 1);
}

static void load_model(void* host, const char* path) {
    Desk* desk = host;
    g_strlcpy(desk->loaded, path, sizeof desk->loaded);
    panel_set_model(&desk->panel, path, "");
}

static void desk_init(Desk* desk, unsigned channels) {
    *desk = (Desk){.pointer = {&desk->panel, {desk, write_port, touch_port, load_model}},
                   .ports = parameters_default()};
    panel_init(&desk->panel, channels);
}

/// Returns an event a second after the last, at a share of the way across a part.
static PointerEvent over(Desk* desk, PartKind kind, unsigned id, double across) {
    const Part* part = parts;
    while (part->kind != kind || part->id != id) {
        ++part;
    }
    const Box box = part_box(part, desk->panel.layout);
    return (PointerEvent){box.x + across * box.width, box.y + box.height / 2, ++desk->clock};
}

static void click(Desk* desk, PointerEvent event) {
    pointer_press(&desk->pointer, event);
    pointer_release(&desk->pointer);
}

static void drag_up(Desk* desk, TacetControl control, int pixels, bool fine) {
    PointerEvent event = over(desk, PART_KNOB, control, 0.5);
    event.fine = fine;
    pointer_press(&desk->pointer, event);
    for (int pixel = 0; pixel < abs(pixels); ++pixel) {
        event.y -= pixels > 0 ? 1 : -1;
        pointer_move(&desk->pointer, event);
    }
    pointer_release(&desk->pointer);
}

#define assert_port(desk, control, value) assert_between((desk).ports.values[control], value, value)

TEST(a_knob_drags_scrolls_and_resets) {
    Desk desk;
    desk_init(&desk, 1);
    drag_up(&desk, TACET_REDUCTION, 1000, false);
    assert_port(desk, TACET_REDUCTION, 60);
    drag_up(&desk, TACET_REDUCTION, -120, false);
    assert_port(desk, TACET_REDUCTION, 30);
    drag_up(&desk, TACET_REDUCTION, 20, true);
    assert_port(desk, TACET_REDUCTION, 30.5F);
    drag_up(&desk, TACET_REDUCTION, 2, false);
    assert_port(desk, TACET_REDUCTION, 30.5F);

    PointerEvent event = over(&desk, PART_KNOB, TACET_REDUCTION, 0.5);
    event.fine = true;
    pointer_scroll(&desk.pointer, event, -1);
    assert_port(desk, TACET_REDUCTION, 30.4F);
    event.fine = false;
    pointer_scroll(&desk.pointer, event, 1);
    assert_port(desk, TACET_REDUCTION, 31);

    click(&desk, event);
    assert_port(desk, TACET_REDUCTION, 31);
    event.seconds += 0.2;
    click(&desk, event);
    assert_port(desk, TACET_REDUCTION, tacet_control_info(TACET_REDUCTION)->initial);
}

TEST(buttons_and_choices_set_their_ports) {
    Desk desk;
    desk_init(&desk, 1);
    click(&desk, over(&desk, PART_CHOICE, TACET_MODEL, 0.999));
    assert_port(desk, TACET_MODEL, TACET_MODEL_FINE);
    pointer_scroll(&desk.pointer, over(&desk, PART_CHOICE, TACET_MODEL, 0), -1);
    assert_port(desk, TACET_MODEL, TACET_MODEL_MUSIC);
    click(&desk, over(&desk, PART_BUTTON, TACET_LEARN, 0.5));
    assert_port(desk, TACET_LEARN, 1);
    click(&desk, over(&desk, PART_BUTTON, TACET_LEARN, 0.5));
    assert_port(desk, TACET_LEARN, 0);
    click(&desk, over(&desk, PART_SWITCH, TACET_LINK, 0.5)); // Mono has no such switch.
    assert_port(desk, TACET_LINK, 1);
}

TEST(faults_are_out_of_reach_until_the_drawer_opens) {
    Desk desk;
    desk_init(&desk, 2);
    drag_up(&desk, TACET_FAULT_RATE, 100, false);
    assert_port(desk, TACET_FAULT_RATE, 0);
    click(&desk, over(&desk, PART_GUARD_BAR, 0, 0.5));
    for (int notch = 0; notch < 2; ++notch) {
        pointer_scroll(&desk.pointer, over(&desk, PART_KNOB, TACET_FAULT_RATE, 0.2), 1);
    }
    assert_port(desk, TACET_FAULT_RATE, 0.0001F);
}

TEST(values_are_written_with_their_units) {
    assert_string_equal(value_words(TACET_GATE, 0).text, "Off");
    assert_string_equal(value_words(TACET_GATE, 12).text, "12.0 dB");
    assert_string_equal(value_words(TACET_ECONOMY, 25).text, "25 %");
    assert_string_equal(value_words(TACET_FAULT_RATE, 0.0001F).text, "0.0001");
    assert_string_equal(value_words(TACET_FAULT_RATE, 0.015F).text, "0.015");
    assert_string_equal(meter_words(TACET_METER_SNR, -3.2F).text, "−3 dB");
    assert_string_equal(meter_words(TACET_METER_SNR, -0.2F).text, "0 dB");
}

TEST(every_control_and_meter_has_a_part) {
    unsigned controls = 0;
    unsigned meters = 0;
    for (const Part* part = parts; part < parts + PART_COUNT; ++part) {
        controls |= (unsigned)part_is_control(part) << part->id;
        meters |= (unsigned)part_is_meter(part) << part->id;
    }
    assert_int_equal(controls, (1U << PARAMETER_COUNT) - 1);
    assert_int_equal(meters, (1U << TACET_METER_COUNT) - 1);
}

static void type(Desk* desk, TacetControl knob, const char* keys) {
    pointer_press_secondary(&desk->pointer, over(desk, PART_KNOB, knob, 0.5));
    for (; *keys; ++keys) {
        pointer_type(&desk->pointer, *keys);
    }
}

TEST(a_typed_value_is_set_or_explained) {
    Desk desk;
    desk_init(&desk, 1);
    type(&desk, TACET_REDUCTION, "\b13\b2,5 dB\r");
    assert_port(desk, TACET_REDUCTION, 12.5);
    type(&desk, TACET_REDUCTION, "40\033");
    type(&desk, TACET_REDUCTION, "\r");
    type(&desk, TACET_REDUCTION, "99999999999999999999\r");
    assert_port(desk, TACET_REDUCTION, 12.5);
    assert_non_null(strstr(desk.panel.alert, "Reduction takes a number from 0 to 60 dB"));
    type(&desk, TACET_DEREVERB, "9");
    click(&desk, over(&desk, PART_SPECTRUM, 0, 0.5));
    assert_port(desk, TACET_DEREVERB, 9);
    type(&desk, TACET_DEREVERB, "off\r");
    assert_port(desk, TACET_DEREVERB, 0);
    assert_string_equal(desk.panel.alert, "");
    assert_null(desk.panel.typing);
}

/// Scrolls to the row of that name, and clicks it.
static void pick(Desk* desk, const char* name) {
    const Menu* menu = &desk->panel.menu;
    size_t row = 0;
    while (row < menu->count && strcmp(menu->rows[row].name, name) != 0) {
        ++row;
    }
    assert_true(row < menu->count);
    const Box list = menu_list_box(menu);
    PointerEvent event = {list.x + 20, list.y + 5};
    while (row >= menu->first + MENU_MOST_ROWS) {
        pointer_scroll(&desk->pointer, event, -1);
    }
    event.y += (double)(row - menu->first) * MENU_ROW_HEIGHT;
    click(desk, event);
}

TEST(the_menu_applies_each_preset_and_names_it) {
    Desk desk;
    desk_init(&desk, 2);
    click(&desk, over(&desk, PART_BUTTON, TACET_LISTEN, 0.5));
    for (size_t index = 0; tacet_preset_name(index); ++index) {
        TacetPreset preset;
        tacet_preset_builtin(tacet_preset_name(index), &preset);
        click(&desk, over(&desk, PART_PRESETS, 0, 0.5));
        pick(&desk, preset.label);
        preset.controls.values[TACET_LISTEN] = 1;
        assert_memory_equal(desk.ports.values, preset.controls.values, sizeof preset.controls);
        assert_string_equal(desk.panel.preset, preset.label);
    }
    type(&desk, TACET_GATE, "1.5\r");
    assert_string_equal(desk.panel.preset, "");
    click(&desk, over(&desk, PART_PRESETS, 0, 0.5));
    click(&desk, over(&desk, PART_POWER, TACET_ENABLED, 0.5)); // That only shuts the menu.
    assert_port(desk, TACET_ENABLED, 1);
    assert_false(desk.panel.menu.is_open);
}

static cairo_surface_t* new_image(double scale) {
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(PANEL_WIDTH * scale),
                                      (int)(PANEL_HEIGHT * scale));
}

static const uint8_t* pixel_at(cairo_surface_t* image, int x, int y) {
    cairo_surface_flush(image);
    return cairo_image_surface_get_data(image) + y * cairo_image_surface_get_stride(image) + 4 * x;
}

static void tell_again(Desk* desk) {
    const float curve[] = {100, 1000, -70, -80};
    panel_set_control(&desk->panel, TACET_GATE, 6);
    panel_set_meter(&desk->panel, TACET_METER_SNR, 12);
    panel_set_profile(&desk->panel, PROFILE_HELD);
    panel_set_curve(&desk->panel, CURVE_INPUT, curve, curve + 2, 2);
    pointer_move(&desk->pointer, (PointerEvent){100, 200});
    panel_advance(&desk->panel, desk->clock += 0.04);
}

TEST(nothing_is_redrawn_without_a_change) {
    Desk desk;
    desk_init(&desk, 2);
    cairo_surface_t* image = new_image(1);
    while (desk.clock < 12) { // Until the history is flat.
        tell_again(&desk);
    }
    assert_int_equal(paint_stale(image, 1, &desk.panel).width, PANEL_WIDTH);
    while (desk.clock < 14) {
        tell_again(&desk);
    }
    assert_int_equal(paint_stale(image, 1, &desk.panel).width, 0);
    panel_set_control(&desk.panel, TACET_GATE, 7);
    assert_between(paint_stale(image, 1, &desk.panel).width, 50, 150);
    cairo_surface_destroy(image);
}

TEST(a_simulation_shows_red_with_the_drawer_shut) {
    Desk desk;
    desk_init(&desk, 1);
    cairo_surface_t* image = new_image(1);
    const PointerEvent bar = over(&desk, PART_GUARD_BAR, 0, 0.01);
    for (int simulating = 0; simulating <= 1; ++simulating) {
        panel_set_control(&desk.panel, TACET_FAULT_RATE, simulating ? 1e-6F : 0);
        paint_stale(image, 1, &desk.panel);
        const uint32_t pixel = *(const uint32_t*)pixel_at(image, (int)bar.x, (int)bar.y);
        assert_int_equal((pixel >> 16 & 0xff) > (pixel & 0xff) + 15, simulating);
    }
    cairo_surface_destroy(image);
}

static void visit_files(const char* home, bool make) {
    for (int index = 0; index < 40; ++index) {
        g_autofree char* path = g_strdup_printf(
            index ? "%s/my models/%02d \xe9.model" : "%s/my models/notes.txt", home, index);
        assert_true(make ? g_file_set_contents(path, "", 0, NULL) : g_remove(path) == 0);
    }
}

TEST(a_model_is_found_switched_and_removed) {
    g_autofree char* home = g_dir_make_tmp("tacet-XXXXXX", NULL);
    g_autofree char* folder = g_strconcat(home, "/my models", NULL);
    g_autofree char* wanted = g_strconcat(folder, "/39 \xe9.model", NULL);
    g_mkdir(folder, 0700);
    visit_files(home, true);
    g_setenv("HOME", home, true);
    Desk desk;
    desk_init(&desk, 1);
    const PointerEvent button = over(&desk, PART_OWN_MODEL, PARAMETER_OWN_MODEL, 0.5);
    click(&desk, button);
    pick(&desk, "my models");
    pick(&desk, "Up one folder");
    pick(&desk, "my models");
    assert_int_equal(desk.panel.menu.count, 1 + 39);

    // Those names are not UTF-8, which must not stop the drawing short of the scroll bar.
    cairo_surface_t* image = new_image(1);
    const Box list = menu_list_box(&desk.panel.menu);
    paint_stale(image, 1, &desk.panel);
    assert_int_equal(
        *(const uint32_t*)pixel_at(image, (int)(list.x + list.width) - 6, (int)list.y + 20) &
            0xffffff,
        INK_FAINT);
    cairo_surface_destroy(image);

    pick(&desk, "39 \xe9.model");
    assert_string_equal(desk.loaded, wanted);
    click(&desk, over(&desk, PART_CHOICE, TACET_MODEL, 0));
    assert_port(desk, PARAMETER_OWN_MODEL, 0);
    click(&desk, button);
    assert_port(desk, PARAMETER_OWN_MODEL, 1);
    click(&desk, button);
    assert_int_equal(desk.panel.menu.count, 2 + 39); // It opens where the model is.
    pick(&desk, "Remove the loaded model");
    assert_string_equal(desk.loaded, "");
    visit_files(home, false);
    g_rmdir(folder);
    g_rmdir(home);
}

TEST(levels_jump_to_a_peak_and_fall_slowly) {
    Desk desk;
    desk_init(&desk, 1);
    panel_set_peaks(&desk.panel, (float[]){0.5F, 0.01F});
    panel_set_peaks(&desk.panel, (float[]){0, 0});
    panel_advance(&desk.panel, 0.06);
    assert_between(desk.panel.levels_db[SIDE_INPUT], -6.1, -6);
    assert_between(desk.panel.levels_db[SIDE_OUTPUT], -40.1, -39.9);
    panel_advance(&desk.panel, 0.56);
    assert_between(desk.panel.levels_db[SIDE_INPUT], -18.1, -18);
}

static float any_float(unsigned short* random) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 1e30F, 1e-40F, 0, 1, 2};
    return nrand48(random) % 3 ? (float)(erand48(random) * 200 - 100) : wild[nrand48(random) % 8];
}

static void do_anything(Desk* desk, unsigned short* random) {
    const PointerEvent event = {erand48(random) * PANEL_WIDTH, erand48(random) * PANEL_HEIGHT,
                                desk->clock += 0.03};
    const unsigned id = (unsigned)nrand48(random);
    float curve[8];
    switch (nrand48(random) % 8) {
    case 5:
        if (id % 3 == 0) {
            pointer_press_secondary(&desk->pointer, event);
        }
        pointer_type(&desk->pointer, "1.\r\b\033\xff"[id % 6]);
        break;
    case 0:
        pointer_press(&desk->pointer, event);
        break;
    case 1:
        pointer_release(&desk->pointer);
        pointer_scroll(&desk->pointer, event, 1);
        break;
    case 2:
        pointer_move(&desk->pointer, event);
        break;
    case 3:
        panel_set_control(&desk->panel, id % PARAMETER_COUNT, any_float(random));
        break;
    case 4:
        for (size_t point = 0; point < 8; ++point) {
            curve[point] = any_float(random) * (point < 4 ? 100.0F : 1.0F);
        }
        panel_set_curve(&desk->panel, id % CURVE_COUNT, curve, curve + 4, id % 5);
        panel_set_peaks(&desk->panel, curve + 5);
        break;
    default:
        panel_set_meter(&desk->panel, id % TACET_METER_COUNT, any_float(random));
        panel_advance(&desk->panel, desk->clock);
    }
}

TEST(repainting_what_is_stale_equals_repainting_everything) {
    unsigned short random[3] = {4, 5, 6};
    for (unsigned trial = 0; trial < 2; ++trial) {
        const double scale = trial ? 1.25 : 1;
        Desk desk;
        desk_init(&desk, 1 + trial);
        desk.panel.layout.drawer_open = trial;
        cairo_surface_t* patched = new_image(scale);
        cairo_surface_t* whole = new_image(scale);
        const size_t bytes =
            (size_t)(pixel_at(whole, 0, (int)(PANEL_HEIGHT * scale)) - pixel_at(whole, 0, 0));
        for (unsigned step = 0; step < 60; ++step) {
            for (unsigned action = 0; action < 4; ++action) {
                do_anything(&desk, random);
            }
            if (step % 20 == 10) {
                click(&desk, over(&desk, trial ? PART_PRESETS : PART_OWN_MODEL,
                                  trial ? 0 : PARAMETER_OWN_MODEL, 0.5));
            }
            paint_stale(patched, scale, &desk.panel);
            desk.panel.stale = EVERY_PART;
            paint_stale(whole, scale, &desk.panel);
            assert_int_equal(memcmp(pixel_at(patched, 0, 0), pixel_at(whole, 0, 0), bytes), 0);
        }
        cairo_surface_destroy(patched);
        cairo_surface_destroy(whole);
        panel_destroy(&desk.panel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_knob_drags_scrolls_and_resets),
        cmocka_unit_test(buttons_and_choices_set_their_ports),
        cmocka_unit_test(faults_are_out_of_reach_until_the_drawer_opens),
        cmocka_unit_test(values_are_written_with_their_units),
        cmocka_unit_test(every_control_and_meter_has_a_part),
        cmocka_unit_test(nothing_is_redrawn_without_a_change),
        cmocka_unit_test(a_simulation_shows_red_with_the_drawer_shut),
        cmocka_unit_test(a_typed_value_is_set_or_explained),
        cmocka_unit_test(the_menu_applies_each_preset_and_names_it),
        cmocka_unit_test(a_model_is_found_switched_and_removed),
        cmocka_unit_test(levels_jump_to_a_peak_and_fall_slowly),
        cmocka_unit_test(repainting_what_is_stale_equals_repainting_everything),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cairo_debug_reset_static_data(); // So that LeakSanitizer sees only our own memory.
    FcFini();
    return failures;
}
