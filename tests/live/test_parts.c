#include "live/choice.h"
#include "live/keys.h"
#include "live/ring.h"
#include "live/watchdog.h"
#include "support/unit.h"

#include <string.h>

enum { WIDTH = 2, MAX_BATCH = 700, RING_FRAMES = 300000 };

static void* push_counting_frames(void* ring) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    float frames[MAX_BATCH * WIDTH];
    for (size_t sent = 0; sent < RING_FRAMES;) {
        const size_t wanted = (size_t)g_rand_int_range(random, 0, MAX_BATCH);
        const size_t count = MIN(wanted, RING_FRAMES - sent);
        for (size_t index = 0; index < count * WIDTH; ++index) {
            frames[index] = (float)(sent * WIDTH + index);
        }
        sent += ring_push(ring, frames, count);
        g_thread_yield();
    }
    return NULL;
}

TEST(the_ring_keeps_order_between_threads) {
    g_autofree Ring* ring = g_new0(Ring, 1);
    ring_prepare(ring, WIDTH, 10007);
    GThread* writer = g_thread_new("writer", push_counting_frames, ring);
    float frames[MAX_BATCH * WIDTH];
    size_t wrong = 0;
    for (size_t received = 0; received < RING_FRAMES; g_thread_yield()) {
        const size_t count = ring_pop(ring, frames, MAX_BATCH);
        for (size_t index = 0; index < count * WIDTH; ++index) {
            wrong += frames[index] != (float)(received * WIDTH + index);
        }
        received += count;
    }
    g_thread_join(writer);
    assert_int_equal(wrong, 0);
}

TEST(a_full_ring_keeps_the_older_frames_through_a_new_writer) {
    g_autofree Ring* ring = g_new0(Ring, 1);
    ring_prepare(ring, 1, 3);
    assert_int_equal(ring_push(ring, (const float[]){1, 2, 3, 4}, 4), 3);
    ring_prepare(ring, 1, 3);
    assert_int_equal(ring_push(ring, (const float[]){5}, 1), 0);
    float frames[4];
    assert_int_equal(ring_pop(ring, frames, 4), 3);
    assert_true(frames[0] == 1 && frames[2] == 3);
}

static bool restarts(LatencyWatchdog* watchdog, double delay_ms, double late_ms, bool is_speaking) {
    return watchdog_wants_restart(watchdog, &(LatencyReading){delay_ms, late_ms, 2.7, is_speaking});
}

TEST(a_stall_brings_one_restart_and_a_short_one_waits_for_a_pause) {
    LatencyWatchdog watchdog = watchdog_begin(16);
    assert_false(restarts(&watchdog, 11, -5, true));
    assert_true(restarts(&watchdog, 205, 190, true));
    assert_false(restarts(&watchdog, 12, 0, false));
    assert_false(restarts(&watchdog, 22, 10, true));
    assert_true(restarts(&watchdog, 22, 10, false));
}

TEST(neither_a_wandering_estimate_nor_lost_frames_bring_a_restart) {
    LatencyWatchdog watchdog = watchdog_begin(16);
    assert_false(restarts(&watchdog, 11, 0, false));
    for (unsigned window = 0; window < 5000; ++window) {
        assert_false(restarts(&watchdog, 11 + 3 * (window % 50), 0, false));
    }
    assert_false(restarts(&watchdog, 11, 200, false));
}

TEST(a_slow_device_is_accepted_after_a_few_tries) {
    LatencyWatchdog watchdog = watchdog_begin(16);
    unsigned count = 0;
    for (unsigned window = 0; window < 1000; ++window) {
        count += restarts(&watchdog, 180 + window % 3, 0, false);
    }
    assert_in_range(count, 1, 2);
    assert_true(restarts(&watchdog, 380, 200, true));
}

TEST(clocks_100_ppm_apart_leave_the_delay_flat_for_8_hours_and_speech_whole) {
    LatencyWatchdog watchdog = watchdog_begin(16);
    double gained_ms = 0;
    double worst_ms = 0;
    unsigned cuts_in_speech = 0;
    for (unsigned window = 0; window < 8 * 3600 * 1000 / WATCHDOG_WINDOW_MS; ++window) {
        const bool is_speaking = window % 50 < 45;
        gained_ms += WATCHDOG_WINDOW_MS * 100e-6;
        worst_ms = fmax(worst_ms, gained_ms);
        if (restarts(&watchdog, 11 + gained_ms, gained_ms, is_speaking)) {
            gained_ms = 0;
            cuts_in_speech += is_speaking;
        }
    }
    assert_at_most(worst_ms, 35);
    assert_int_equal(cuts_in_speech, 0);
}

static int choose(const char* typed, GString* problem) {
    g_autoptr(GPtrArray) list = candidates_new();
    candidates_add(list, 1, "USB Audio 2", "ALSA");
    candidates_add(list, 2, "USB Audio", "ALSA")->is_default = true;
    candidates_add(list, 7, "yeti", "Ÿeti\033[2J Microphone");
    candidates_add(list, 8, "yeti.monitor", "Monitor of Ÿeti")->is_monitor = true;
    const Candidate* chosen = NULL;
    const Choice choice = candidates_choose(list, typed, "input", &chosen, problem);
    return choice == CHOICE_MADE ? (int)chosen->number : -(int)choice;
}

TEST(devices_are_chosen_by_number_name_or_part) {
    g_autoptr(GString) problem = g_string_new(NULL);
    assert_int_equal(choose(NULL, problem), 2);
    assert_int_equal(choose("2", problem), 2);
    assert_int_equal(choose("usb audio", problem), 2);
    assert_int_equal(choose("io 2", problem), 1);
    assert_int_equal(choose("ÿeti", problem), 7);
    assert_int_equal(choose("yeti.monitor", problem), 8);
    assert_int_equal(problem->len, 0);
    assert_int_equal(choose("usb", problem), -CHOICE_AMBIGUOUS);
    assert_int_equal(choose("3", problem), -CHOICE_ABSENT);
    assert_int_equal(choose("\xff", problem), -CHOICE_ABSENT);
    assert_non_null(strstr(problem->str, "*  2  USB Audio  [ALSA]"));
    assert_null(strchr(problem->str, '\033'));
}

static bool press(Panel* panel, const char* bytes) {
    return keys_press(panel, bytes, strlen(bytes));
}

TEST(escape_sequences_are_not_taken_for_letters) {
    Panel panel;
    panel_init(&panel, &(Settings){.controls = tacet_controls_default()});
    panel.can_monitor = true;
    assert_true(press(&panel, "\033OQ\033OP\033[1;5P\033[15~\033q\033["));
    assert_false(panel.monitor);
    const float before = panel.controls[TACET_REDUCTION];
    assert_true(press(&panel, "\033[B\033OB\033[A"));
    assert_true(panel.controls[TACET_REDUCTION] == before - 2 &&
                panel.controls[TACET_ENABLED] == 1);
    assert_false(press(&panel, "\033[Aq"));
}

TEST(any_bytes_leave_every_control_legal) {
    Panel panel;
    panel_init(&panel, &(Settings){.controls = tacet_controls_default(), .weights_path = "mine"});
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned trial = 0; trial < 20000; ++trial) {
        const guint32 bytes = g_rand_int(random);
        keys_press(&panel, (const char*)&bytes, trial % (sizeof bytes + 1));
        for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
            const float value = panel.controls[control];
            assert_true(value == tacet_control_clamp(control, value));
        }
        assert_true(panel.controls[TACET_MODEL] == tacet_control_info(TACET_MODEL)->initial &&
                    !panel.monitor);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ring_keeps_order_between_threads),
        cmocka_unit_test(a_full_ring_keeps_the_older_frames_through_a_new_writer),
        cmocka_unit_test(a_stall_brings_one_restart_and_a_short_one_waits_for_a_pause),
        cmocka_unit_test(neither_a_wandering_estimate_nor_lost_frames_bring_a_restart),
        cmocka_unit_test(a_slow_device_is_accepted_after_a_few_tries),
        cmocka_unit_test(clocks_100_ppm_apart_leave_the_delay_flat_for_8_hours_and_speech_whole),
        cmocka_unit_test(devices_are_chosen_by_number_name_or_part),
        cmocka_unit_test(escape_sequences_are_not_taken_for_letters),
        cmocka_unit_test(any_bytes_leave_every_control_legal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
