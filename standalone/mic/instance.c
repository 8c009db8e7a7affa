#include "mic/instance.h"

#include "cli/messages.h"
#include "live/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const double watch_seconds = 1;

struct InstanceFile {
    atomic_uint version; ///< Set last.
    _Atomic double watched_at;
    Panel panel;
};

static unsigned this_version(void) {
    return g_str_hash(TACET_VERSION);
}

static bool map_file(Instance* self) {
    void* memory =
        mmap(NULL, sizeof *self->file, PROT_READ | PROT_WRITE, MAP_SHARED, self->descriptor, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    self->file = memory;
    self->panel = &self->file->panel;
    return true;
}

static bool own(Instance* self, const Settings* settings) {
    if (ftruncate(self->descriptor, sizeof *self->file) != 0 || !map_file(self)) {
        return false;
    }
    self->is_owner = true;
    self->file->version = 0;
    self->file->watched_at = -watch_seconds;
    panel_init(self->panel, settings);
    self->panel->is_virtual = true;
    self->panel->monitor = true;
    self->file->version = this_version();
    return true;
}

static bool join(Instance* self) {
    struct stat info;
    if (fstat(self->descriptor, &info) == 0 && info.st_size == sizeof *self->file &&
        map_file(self) && self->file->version == this_version()) {
        return true;
    }
    fail("another 'tacet mic' is starting, or another version of it is running");
    return false;
}

bool instance_open(Instance* self, const Settings* settings) {
    const char* folder = getenv("XDG_RUNTIME_DIR");
    if (!folder || !*folder) {
        fail("XDG_RUNTIME_DIR is not set; run this in your own login, without sudo");
        return false;
    }
    g_autofree char* path = g_build_filename(folder, "tacet-mic", NULL);
    *self = (Instance){
        .descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR)};
    if (self->descriptor >= 0) {
        if (fcntl(self->descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
            if (own(self, settings)) {
                return true;
            }
        } else if (errno == EAGAIN) {
            return join(self);
        }
    }
    fail("%s: %s", path, strerror(errno));
    return false;
}

bool instance_has_owner(const Instance* self) {
    struct flock lock = {.l_type = F_WRLCK};
    return fcntl(self->descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void instance_watch(Instance* self) {
    self->file->watched_at = clock_seconds();
}

bool instance_is_watched(const Instance* self) {
    return clock_seconds() - self->file->watched_at < watch_seconds;
}
