// The choice of devices and buffers, on a made-up PortAudio that has sound cards.
#include "live/route.h"
#include "support/unit.h"

enum { SERVER, LAPTOP, USB, DEVICES };

static PaDeviceInfo devices[DEVICES];

static PaDeviceInfo device(const char* name, int inputs, int outputs, double rate_hz) {
    return (PaDeviceInfo){.name = name,
                          .maxInputChannels = inputs,
                          .maxOutputChannels = outputs,
                          .defaultLowInputLatency = 0.005,
                          .defaultLowOutputLatency = 0.005,
                          .defaultSampleRate = rate_hz};
}

static PaDeviceIndex device_count(void) {
    return DEVICES;
}

static const PaDeviceInfo* device_info(PaDeviceIndex index) {
    return &devices[index];
}

static const PaHostApiInfo* host_info(G_GNUC_UNUSED PaHostApiIndex host) {
    static const PaHostApiInfo alsa = {.type = paALSA, .name = "ALSA"};
    return &alsa;
}

static PaHostApiIndex host_of_type(PaHostApiTypeId type) {
    return type == paALSA ? 0 : paHostApiNotFound;
}

/// The server takes any rate, and a card only its own.
static bool takes(const PaStreamParameters* end, double rate_hz) {
    return !end || end->device == SERVER || devices[end->device].defaultSampleRate == rate_hz;
}

static PaError check_format(const PaStreamParameters* input, const PaStreamParameters* output,
                            double rate_hz) {
    return takes(input, rate_hz) && takes(output, rate_hz) ? paFormatIsSupported
                                                           : paInvalidSampleRate;
}

static const Backend backend = {.host_info = host_info,
                                .host_of_type = host_of_type,
                                .device_count = device_count,
                                .device_info = device_info,
                                .check_format = check_format};

static int plug_in(G_GNUC_UNUSED void** state) {
    devices[SERVER] = device("default", 32, 32, 44100);
    devices[LAPTOP] = device("HDA Intel: Analog (hw:0,0)", 2, 2, 48000);
    devices[USB] = device("Yeti: USB Audio (hw:1,0)", 1, 0, 16000);
    return 0;
}

static RouteResult find(const RouteRequest* request, Route* route) {
    g_autoptr(GString) problem = g_string_new(NULL);
    return route_find(&backend, request, route, problem);
}

// PortAudio spins while a server holds more than the capture buffer does, and at real-time priority
// it would starve that server.
TEST(a_servers_backlog_has_room_and_no_priority_over_it) {
    const RouteRequest request = {.needs_playback = true, .channels = 1, .buffer_ms = 10};
    Route route = {0};
    assert_int_equal(find(&request, &route), ROUTE_FOUND);
    PaStreamParameters input;
    PaStreamParameters output;
    route_parameters(&backend, &request, &route, true, &input, &output);
    assert_at_least(input.suggestedLatency, 1);
    assert_between(output.suggestedLatency, 0.01, 0.01);
    assert_false(route_is_direct(&route, false));
}

TEST(a_card_gets_short_buffers_and_priority_unless_it_plays_into_a_server) {
    RouteRequest request = {"intel", "intel", .needs_playback = true, .channels = 1};
    Route route = {0};
    assert_int_equal(find(&request, &route), ROUTE_FOUND);
    PaStreamParameters input;
    PaStreamParameters output;
    route_parameters(&backend, &request, &route, true, &input, &output);
    assert_at_most(input.suggestedLatency + output.suggestedLatency, 0.01);
    assert_true(route_is_direct(&route, true));

    request.output = "default";
    route = (Route){0};
    assert_int_equal(find(&request, &route), ROUTE_FOUND);
    assert_true(route_is_direct(&route, false) && !route_is_direct(&route, true));
}

TEST(a_card_is_found_again_under_another_number_and_no_other_will_do) {
    const RouteRequest request = {"yeti", .channels = 1};
    Route route = {0};
    assert_int_equal(find(&request, &route), ROUTE_FOUND);
    assert_int_equal(route.rate_hz, 16000);

    devices[USB] = device("Webcam: USB Audio (hw:1,0)", 1, 0, 16000);
    assert_int_equal(find(&request, &route), ROUTE_ABSENT);
    devices[LAPTOP] = device("Yeti: USB Audio (hw:2,0)", 1, 0, 16000);
    assert_int_equal(find(&request, &route), ROUTE_FOUND);
    assert_int_equal(route.input.index, LAPTOP);
}

int main(void) {
#define PLUGGED_TEST(name) cmocka_unit_test_setup(name, plug_in)
    const struct CMUnitTest tests[] = {
        PLUGGED_TEST(a_servers_backlog_has_room_and_no_priority_over_it),
        PLUGGED_TEST(a_card_gets_short_buffers_and_priority_unless_it_plays_into_a_server),
        PLUGGED_TEST(a_card_is_found_again_under_another_number_and_no_other_will_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
