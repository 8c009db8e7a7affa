// The plugin shares a process with other threads and with another user of FFTW.
#include "host.h"

#include "support/signals.h"
#include "support/unit.h"

#include <dlfcn.h>
#include <fftw3.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, INSTANCES = 8, FRAMES = 4000 };

typedef struct {
    const LV2_Descriptor* descriptor;
    LV2_Handle handle;
} Bare;

static atomic_bool stranger_stops;
static float* noise;

static Bare bare_new(void* library, double rate_hz) {
    LV2_Descriptor_Function entry = NULL;
    *(void**)&entry = dlsym(library, "lv2_descriptor");
    Bare bare = {entry(0)};
    bare.handle = bare.descriptor->instantiate(bare.descriptor, rate_hz, BUNDLE,
                                               (const LV2_Feature*[]){NULL});
    return bare;
}

/// Cleans the noise from a fresh start, and returns how loud it then is.
static double bare_level(Bare bare) {
    float out[FRAMES];
    bare.descriptor->connect_port(bare.handle, 0, noise);
    bare.descriptor->connect_port(bare.handle, 1, out);
    bare.descriptor->activate(bare.handle);
    bare.descriptor->run(bare.handle, FRAMES);
    return signal_level_db(out, FRAMES);
}

static void plan_once(int size) {
    float* samples = fftwf_alloc_real((size_t)size + 2);
    fftwf_destroy_plan(
        fftwf_plan_dft_r2c_1d(size, samples, (fftwf_complex*)samples, FFTW_ESTIMATE));
    fftwf_free(samples);
}

static void* be_a_stranger(void* unused) {
    for (int size = 0; !stranger_stops; size = (size + 34) % 2000) {
        plan_once(64 + size);
    }
    return unused;
}

static void* load_run_and_unload(void* argument) {
    double* levels = argument;
    for (unsigned instance = 0; instance < INSTANCES; ++instance) {
        void* library = dlopen(BUNDLE "/tacet.so", RTLD_NOW);
        const Bare bare = bare_new(library, 8000.0 * (1 + instance));
        levels[instance] = bare_level(bare);
        bare.descriptor->cleanup(bare.handle);
        dlclose(library);
    }
    return NULL;
}

TEST(many_threads_load_it_while_a_stranger_plans) {
    double alone[INSTANCES];
    load_run_and_unload(alone);
    plan_once(1234); // This crashes if the unloaded plugin has left hooks in our FFTW.

    pthread_t stranger;
    pthread_t threads[THREADS];
    double levels[THREADS][INSTANCES];
    assert_int_equal(pthread_create(&stranger, NULL, be_a_stranger, NULL), 0);
    for (unsigned thread = 0; thread < THREADS; ++thread) {
        assert_int_equal(
            pthread_create(&threads[thread], NULL, load_run_and_unload, levels[thread]), 0);
    }
    for (unsigned thread = 0; thread < THREADS; ++thread) {
        pthread_join(threads[thread], NULL);
    }
    stranger_stops = true;
    pthread_join(stranger, NULL);
    for (unsigned thread = 0; thread < THREADS; ++thread) {
        assert_memory_equal(levels[thread], alone, sizeof alone);
    }
}

TEST(a_strangers_wisdom_and_cleanup_do_not_reach_it) {
    if (!HAS_PRIVATE_FFTW) {
        skip();
    }
    fftwf_forget_wisdom();
    char* wisdom_before = fftwf_export_wisdom_to_string();
    void* library = dlopen(BUNDLE "/tacet.so", RTLD_NOW);
    const Bare bare = bare_new(library, 96000);
    char* wisdom_after = fftwf_export_wisdom_to_string();
    assert_string_equal(wisdom_after, wisdom_before); // It planned nothing with our FFTW.
    const double level = bare_level(bare);
    fftwf_cleanup();
    assert_between(bare_level(bare), level, level);
    bare.descriptor->cleanup(bare.handle);
    dlclose(library);
    free(wisdom_before);
    free(wisdom_after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_load_it_while_a_stranger_plans),
        cmocka_unit_test(a_strangers_wisdom_and_cleanup_do_not_reach_it),
    };
    noise = signal_noise(FRAMES, -30, 1);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(noise);
    return failures;
}
