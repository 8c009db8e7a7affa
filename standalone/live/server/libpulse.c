#include "live/server/libpulse.h"

#include <dlfcn.h>

#define FIND(name) &&(*(void**)&pa.name = dlsym(library, "pa_" #name))

struct Libpulse pa;

bool libpulse_load(void) {
    void* library = dlopen("libpulse.so.0", RTLD_NOW);
    return library LIBPULSE_CALLS(FIND);
}

void libpulse_detach(pa_operation* operation) {
    if (operation) {
        pa.operation_unref(operation);
    }
}
