#include "format.h"

#include "support/unit.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { STATE_STEP = 1000 };

const Format* const formats[] = {
#ifdef CLAP_MODULE
    &clap_format,
#endif
#ifdef VST3_MODULE
    &vst3_format,
#endif
#ifdef LADSPA_MODULE
    &ladspa_format,
#endif
    NULL,
};

void* format_symbol(const char* path, const char* name) {
    void* module = dlopen(path, RTLD_NOW);
    if (!module) {
        fail_msg("%s", dlerror());
    }
    void* symbol = dlsym(module, name);
    assert_non_null(symbol);
    return symbol;
}

void format_render(const Format* format, void* plugin, float* const* in, float* const* out,
                   size_t from, size_t to, const Change* change) {
    unsigned short random[3] = {1, (unsigned short)to, 2};
    for (size_t done = from; done < to;) {
        const size_t wanted = (size_t)nrand48(random) % 2000;
        const size_t block = MIN(wanted, to - done);
        const bool is_due = change && change->frame >= done && change->frame < done + block;
        Change local = is_due ? *change : (Change){0};
        local.frame -= (uint32_t)done;
        format->process(plugin, (float*[]){in[0] + done, in[1] + done},
                        (float*[]){out[0] + done, out[1] + done}, (uint32_t)block,
                        is_due ? &local : NULL);
        done += block;
    }
}

size_t state_read_some(StateReader* self, void* bytes, size_t size) {
    const size_t count = MIN(MIN(size, self->size), STATE_STEP);
    memcpy(bytes, self->bytes, count);
    self->bytes += count;
    self->size -= count;
    return count;
}

size_t state_write_some(GByteArray* self, const void* bytes, size_t size) {
    const size_t count = MIN(size, STATE_STEP);
    g_byte_array_append(self, bytes, (guint)count);
    return count;
}
