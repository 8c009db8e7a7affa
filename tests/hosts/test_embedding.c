// The window's contract with a host, on a real display.
#include "host.h"

#include "support/unit.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <dlfcn.h>
#include <lv2/options/options.h>
#include <lv2/ui/ui.h>

enum { WIDTH = 940, HEIGHT = 576, REDUCTION_PORT = 2 };

typedef struct {
    Display* display;
    Window parent, child;
    const LV2UI_Descriptor* descriptor;
    LV2UI_Handle ui;
    int width, height; ///< As the window announced them.
    unsigned writes;
    float written;
} Frame;

static void take_write(LV2UI_Controller controller, uint32_t port, uint32_t size, uint32_t format,
                       const void* buffer) {
    Frame* frame = controller;
    if (format == host_urid(LV2_ATOM__eventTransfer)) {
        return; // It asks which model is loaded.
    }
    assert_true(port == REDUCTION_PORT && size == sizeof(float) && format == 0);
    frame->written = *(const float*)buffer;
    ++frame->writes;
}

static int take_size(LV2UI_Feature_Handle handle, int width, int height) {
    Frame* frame = handle;
    frame->width = width;
    frame->height = height;
    return 0;
}

static LV2_Options_Option scale_option(const float* scale) {
    return (LV2_Options_Option){.key = host_urid(LV2_UI__scaleFactor),
                                .size = sizeof *scale,
                                .type = host_urid(LV2_ATOM__Float),
                                .value = scale};
}

/// With a scale of 0, the host offers nothing but the parent.
static void frame_open(Frame* frame, float scale) {
    *frame = (Frame){.display = XOpenDisplay(NULL)};
    assert_non_null(frame->display);
    frame->parent = XCreateSimpleWindow(frame->display, DefaultRootWindow(frame->display), 0, 0,
                                        2 * WIDTH, 2 * HEIGHT, 0, 0, 0);
    XMapWindow(frame->display, frame->parent);
    XSync(frame->display, False);

    LV2UI_DescriptorFunction entry = NULL;
    *(void**)&entry = dlsym(dlopen(BUNDLE "/tacet-window.so", RTLD_NOW), "lv2ui_descriptor");
    frame->descriptor = entry(0);
    static LV2UI_Resize resize;
    resize = (LV2UI_Resize){frame, take_size};
    LV2_Options_Option options[] = {scale_option(&scale), {0}};
    const LV2_Feature* features[] = {
        &(LV2_Feature){LV2_URID__map, host_map()},
        &(LV2_Feature){LV2_OPTIONS__options, options},
        &(LV2_Feature){LV2_UI__resize, &resize},
        &(LV2_Feature){LV2_UI__parent, (void*)frame->parent}, // NOLINT(performance-no-int-to-ptr)
        NULL,
    };
    LV2UI_Widget widget = NULL;
    frame->ui =
        frame->descriptor->instantiate(frame->descriptor, "urn:tacet:mono", BUNDLE, take_write,
                                       frame, &widget, features + (scale > 0 ? 0 : 3));
    assert_non_null(frame->ui);
    frame->child = (Window)widget;
}

static void frame_close(Frame* frame) {
    frame->descriptor->cleanup(frame->ui);
    XCloseDisplay(frame->display);
}

/// The second call has every event that the first one's round trip brought in.
static int frame_idle(Frame* frame) {
    const LV2UI_Idle_Interface* idling = frame->descriptor->extension_data(LV2_UI__idleInterface);
    XSync(frame->display, False);
    idling->idle(frame->ui);
    return idling->idle(frame->ui);
}

static void automate(Frame* frame, float reduction) {
    frame->descriptor->port_event(frame->ui, REDUCTION_PORT, sizeof reduction, 0, &reduction);
    frame_idle(frame);
}

/// Tells whether the Reduction knob's arc is lit as far as its top, which is 30 dB.
static bool arc_reaches_top(Frame* frame, double scale) {
    XImage* image = XGetImage(frame->display, frame->child, (int)(129 * scale), (int)(134 * scale),
                              1, 1, AllPlanes, ZPixmap);
    const unsigned long green = XGetPixel(image, 0, 0) >> 8 & 0xff;
    XDestroyImage(image);
    return green > 0xc0;
}

static void assert_size(Frame* frame, double scale) {
    XWindowAttributes attributes;
    XGetWindowAttributes(frame->display, frame->child, &attributes);
    assert_true(attributes.width == WIDTH * scale && attributes.height == HEIGHT * scale);
    assert_true(frame->width == attributes.width && frame->height == attributes.height);
}

TEST(it_follows_automation_without_answering) {
    Frame frame;
    frame_open(&frame, 0);
    automate(&frame, 20);
    assert_false(arc_reaches_top(&frame, 1));
    automate(&frame, 40);
    assert_true(arc_reaches_top(&frame, 1));
    assert_int_equal(frame.writes, 0);
    frame_close(&frame);
}

TEST(it_follows_the_scale_factor) {
    Frame frame;
    frame_open(&frame, 2);
    automate(&frame, 40);
    assert_size(&frame, 2);
    assert_true(arc_reaches_top(&frame, 2));

    XEvent wheel = {
        .xbutton = {
            .type = ButtonPress, .window = frame.child, .x = 400, .y = 500, .button = Button4}};
    XSendEvent(frame.display, frame.child, False, ButtonPressMask, &wheel);
    automate(&frame, 41.2F); // The repaint waits for the display, and so for the event.
    assert_int_equal(frame.writes, 1);
    assert_between(frame.written, 42, 42);

    const LV2_Options_Interface* options = frame.descriptor->extension_data(LV2_OPTIONS__interface);
    options->set(frame.ui, (LV2_Options_Option[]){scale_option(&(float){1.5F}), {0}});
    frame_idle(&frame);
    assert_size(&frame, 1.5);
    assert_true(arc_reaches_top(&frame, 1.5));
    frame_close(&frame);
}

TEST(the_host_may_destroy_its_window_first) {
    Frame frame;
    frame_open(&frame, 1);
    assert_int_equal(frame_idle(&frame), 0);
    XDestroyWindow(frame.display, frame.parent);
    XSync(frame.display, False);
    automate(&frame, 5); // An X error would end the process.
    assert_int_equal(frame_idle(&frame), 1);
    frame_close(&frame);
}

static bool takes_keys(const Frame* frame) {
    XWindowAttributes attributes;
    XGetWindowAttributes(frame->display, frame->child, &attributes);
    Window focus = None;
    int revert = 0;
    XGetInputFocus(frame->display, &focus, &revert);
    const bool selects = (attributes.all_event_masks & KeyPressMask) != 0;
    assert_int_equal(focus, selects ? frame->child : frame->parent);
    return selects;
}

static void send_key(Frame* frame, KeySym key) {
    XEvent event = {.xkey = {.type = KeyPress,
                             .window = frame->child,
                             .keycode = XKeysymToKeycode(frame->display, key)}};
    XSendEvent(frame->display, frame->child, False, KeyPressMask, &event);
    frame_idle(frame);
}

TEST(the_keys_are_the_hosts_except_while_a_value_is_typed) {
    Frame frame;
    frame_open(&frame, 1);
    XSetInputFocus(frame.display, frame.parent, RevertToParent, CurrentTime);
    assert_false(takes_keys(&frame));
    XEvent click = {
        .xbutton = {
            .type = ButtonPress, .window = frame.child, .x = 129, .y = 206, .button = Button3}};
    XSendEvent(frame.display, frame.child, False, ButtonPressMask, &click);
    frame_idle(&frame);
    assert_true(takes_keys(&frame));
    const KeySym keys[] = {XK_7, XK_7, XK_BackSpace, XK_period, XK_5, XK_Return};
    for (size_t key = 0; key < sizeof keys / sizeof *keys; ++key) {
        send_key(&frame, keys[key]);
    }
    assert_between(frame.written, 7.5, 7.5);
    assert_false(takes_keys(&frame));
    frame_close(&frame);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_automation_without_answering),
        cmocka_unit_test(it_follows_the_scale_factor),
        cmocka_unit_test(the_host_may_destroy_its_window_first),
        cmocka_unit_test(the_keys_are_the_hosts_except_while_a_value_is_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
