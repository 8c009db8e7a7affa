// The window's behaviour and painting, without a display.
#include "ui/paint.h"
#include "ui/pointer.h"
#include "ui/values.h"

#include "support/unit.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Panel panel;
    Pointer pointer;
    TacetControls ports; ///< What the host has been sent.
    int held[TACET_CONTROL_COUNT];
    double clock;
} Desk;

static void write_port(void* host, TacetControl control, float value) {
    Desk* desk = host;
    assert_int_equal(desk->held[control], 1);
    assert_true(value == tacet_control_clamp(control, value));
    desk->ports.values[control] = value;
}

static void touch_port(void* host, TacetControl control, bool grabbed) {
    Desk* desk = host;
    desk->held[control] += grabbed ? 1 : -1;
    assert_in_range(desk->held[control], 0, 1);
}

static void desk_init(Desk* desk, unsigned channels) {
    *desk = (Desk){.pointer = {&desk->panel, desk, write_port, touch_port},
                   .ports = tacet_controls_default()};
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
    assert_port(desk, TACET_MODEL, TACET_MODEL_MUSIC);
    pointer_scroll(&desk.pointer, over(&desk, PART_CHOICE, TACET_MODEL, 0), -1);
    assert_port(desk, TACET_MODEL, TACET_MODEL_DEEP);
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
    assert_int_equal(controls, (2U << TACET_ENABLED) - 1);
    assert_int_equal(meters, (2U << TACET_METER_UNREPAIRED) - 1);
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
    panel_set_curve(&desk->panel, CURVE_INPUT, curve, 2);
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
        panel_set_control(&desk->panel, id % TACET_CONTROL_COUNT, any_float(random));
        break;
    case 4:
        for (size_t point = 0; point < 8; ++point) {
            curve[point] = any_float(random) * (point < 4 ? 100.0F : 1.0F);
        }
        panel_set_curve(&desk->panel, id % CURVE_COUNT, curve, id % 5);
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
            paint_stale(patched, scale, &desk.panel);
            desk.panel.stale = EVERY_PART;
            paint_stale(whole, scale, &desk.panel);
            assert_int_equal(memcmp(pixel_at(patched, 0, 0), pixel_at(whole, 0, 0), bytes), 0);
        }
        cairo_surface_destroy(patched);
        cairo_surface_destroy(whole);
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
        cmocka_unit_test(repainting_what_is_stale_equals_repainting_everything),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cairo_debug_reset_static_data(); // So that LeakSanitizer sees only our own memory.
    FcFini();
    return failures;
}
