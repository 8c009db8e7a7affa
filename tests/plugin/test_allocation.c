// Nothing that a host calls on its audio thread may touch the heap.
#include "format.h"
#include "take.h"

#include "support/unit.h"

#include <stdlib.h>

static _Thread_local volatile unsigned long heap_calls;

#ifdef SANITIZER_OWNS_HEAP

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): GCC has no header for
// it
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                              void (*)(const volatile void*));

static void count_free(const volatile void* memory) {
    (void)memory;
    ++heap_calls;
}

static void count_malloc(const volatile void* memory, size_t size) {
    (void)size;
    count_free(memory);
}

__attribute__((constructor)) static void watch_heap(void) {
    __sanitizer_install_malloc_and_free_hooks(count_malloc, count_free);
}

#else

#include <malloc.h>

/// Replaces one of glibc's functions, in every library, by one that counts and calls another.
#define COUNTED(type, name, real, parameters, arguments)                                           \
    type real parameters;                                                                          \
    type name parameters {                                                                         \
        ++heap_calls;                                                                              \
        return real arguments;                                                                     \
    }

// NOLINTBEGIN(bugprone-*,cert-*): these are glibc's names
COUNTED(void*, malloc, __libc_malloc, (size_t size), (size))
COUNTED(void*, calloc, __libc_calloc, (size_t count, size_t size), (count, size))
COUNTED(void*, realloc, __libc_realloc, (void* memory, size_t size), (memory, size))
COUNTED(void*, memalign, __libc_memalign, (size_t alignment, size_t size), (alignment, size))
void __libc_free(void* memory);
// NOLINTEND(bugprone-*,cert-*)

void* aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void** memory, size_t alignment, size_t size) {
    *memory = memalign(alignment, size);
    return *memory == NULL;
}

void free(void* memory) {
    ++heap_calls;
    __libc_free(memory);
}

#endif

/// Plays a take while every control moves, learning and faults included.
static void perform(Slot* slot, Take* take) {
    unsigned short random[3] = {7, 8, 9};
    take_teach(take, slot);
    for (size_t done = 0; done + 100 <= take->frames; done += 100) {
        const TacetValueInfo* info =
            tacet_control_info((TacetControl)(nrand48(random) % TACET_CONTROL_COUNT));
        if (info != tacet_control_info(TACET_LINK) || slot->channels == 2) {
            *slot_port(slot, info->symbol) = (float)(nrand48(random) % 3) * info->maximum / 2;
        }
        *slot_port(slot, "own_model") = done / 4000 % 2 ? 0 : 1;
        slot_run(slot, take->in, take->out, done, 100);
    }
    *slot_port(slot, "guard") = TACET_GUARD_REPAIR;
    *slot_port(slot, "fault_rate") = 0.01F;
    slot_reactivate(slot);
    slot_render(slot, take->in, take->out, take->frames, 1);
}

TEST(run_and_activate_never_touch_the_heap) {
    const double rates[] = {8000, 11025, 22050, 44100, 48000, 88200, 176400, 192000};
    for (size_t rate = 0; rate < sizeof rates / sizeof *rates; ++rate) {
        Take take = take_speech(rates[rate], 1.2);
        const unsigned channels = 1 + rate % 2;
        Slot* teacher = slot_new(channels, take.rate_hz);
        take_teach(&take, teacher);
        slot_load_model(teacher, MODEL_FILE);
        char* session = slot_save(teacher);

        heap_calls = 0;
        LilvInstance* canary = lilv_plugin_instantiate(teacher->plugin, take.rate_hz, NULL);
        assert_at_least(heap_calls, 5); // The counter does see into the plugin.
        lilv_instance_free(canary);

        Slot* slot = slot_new(channels, take.rate_hz);
        slot_load(slot, session);
        slot_ask_for_model(slot, MODEL_FILE);
        heap_calls = 0;
        perform(slot, &take);
        assert_int_equal(heap_calls, 0);
        slot_free(slot);
        slot_free(teacher);
        lilv_free(session);
        take_free(&take);
    }
}

TEST(nor_does_processing_in_the_other_formats) {
    Take take = take_speech(44100, 0.1);
    for (size_t index = 0; formats[index]; ++index) {
        void* plugin = formats[index]->open(2, take.rate_hz);
        heap_calls = 0;
        for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
            const Change change = {control, tacet_control_info(control)->maximum, 1000};
            format_render(formats[index], plugin, take.in, take.out, 0, take.frames, &change);
        }
        assert_int_equal(heap_calls, 0);
        formats[index]->close(plugin);
    }
    take_free(&take);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_and_activate_never_touch_the_heap),
        cmocka_unit_test(nor_does_processing_in_the_other_formats),
    };
    return cmocka_run_group_tests(tests, host_open, host_close);
}
