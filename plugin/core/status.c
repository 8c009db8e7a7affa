#include "status.h"

const char* path_name(const char* path) {
    const char* name = path;
    for (; *path; ++path) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}
