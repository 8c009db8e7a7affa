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

enum { JOIN_TRIES = 100, JOIN_WAIT_US = 10000 };

static const double watch_seconds = 1;

struct InstanceFile {
    atomic_uint version; ///< Set last.
    _Atomic double watched_at;
    atomic_bool should_stop;
    atomic_bool has_server; ///< These two are set after the texts.
    atomic_bool has_microphone;
    InstanceInfo info;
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
    self->file->version = 0;
    self->file->should_stop = false;
    self->file->has_server = false;
    self->file->has_microphone = false;
    self->file->watched_at = -watch_seconds;
    panel_init(self->panel, settings);
    self->panel->is_virtual = true;
    self->panel->monitor = true;
    self->file->version = this_version();
    return true;
}

// An owner that has only just taken the lock has yet to fill the file.
static InstanceRole join(Instance* self) {
    for (unsigned tries = 0; tries < JOIN_TRIES; ++tries) {
        struct stat info;
        if (fstat(self->descriptor, &info) == 0 && info.st_size == sizeof *self->file &&
            (self->file || map_file(self)) && self->file->version == this_version()) {
            return INSTANCE_JOINED;
        }
        g_usleep(JOIN_WAIT_US);
    }
    fail("another version of 'tacet mic' is running; end it with Ctrl-C, or restart its service: "
         "systemctl --user restart tacet-mic");
    return INSTANCE_FAILED;
}

InstanceRole instance_open(Instance* self, const Settings* settings) {
    const char* folder = getenv("XDG_RUNTIME_DIR");
    if (!folder || !*folder) {
        fail("XDG_RUNTIME_DIR is not set; run this in your own login, without sudo");
        return INSTANCE_FAILED;
    }
    g_autofree char* path = g_build_filename(folder, "tacet-mic", NULL);
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | (settings ? O_CREAT : 0);
    *self = (Instance){.descriptor = open(path, flags, S_IRUSR | S_IWUSR)};
    if (!settings && (self->descriptor >= 0 || errno == ENOENT)) {
        return instance_has_owner(self) ? join(self) : INSTANCE_ABSENT;
    }
    if (settings && self->descriptor >= 0) {
        if (fcntl(self->descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
            if (own(self, settings)) {
                return INSTANCE_OWNED;
            }
        } else if (errno == EAGAIN) {
            return join(self);
        }
    }
    fail("%s: %s", path, strerror(errno));
    return INSTANCE_FAILED;
}

bool instance_has_owner(const Instance* self) {
    struct flock lock = {.l_type = F_WRLCK};
    return fcntl(self->descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void instance_set_server(Instance* self, const char* name) {
    g_strlcpy(self->file->info.server, name, sizeof self->file->info.server);
    self->file->has_server = true;
}

void instance_set_microphone(Instance* self, const char* name, const char* description) {
    InstanceInfo* info = &self->file->info;
    g_strlcpy(info->microphone, name, sizeof info->microphone);
    g_strlcpy(info->description, description, sizeof info->description);
    self->file->has_microphone = true;
}

InstanceInfo instance_info(const Instance* self) {
    const InstanceInfo* shared = &self->file->info;
    InstanceInfo info = {0};
    if (self->file->has_server) {
        memcpy(info.server, shared->server, sizeof info.server - 1);
    }
    if (self->file->has_microphone) {
        memcpy(info.microphone, shared->microphone, sizeof info.microphone - 1);
        memcpy(info.description, shared->description, sizeof info.description - 1);
    }
    return info;
}

void instance_request_stop(Instance* self) {
    self->file->should_stop = true;
}

bool instance_should_stop(const Instance* self) {
    return self->file->should_stop;
}

void instance_watch(Instance* self) {
    self->file->watched_at = clock_seconds();
}

bool instance_is_watched(const Instance* self) {
    return clock_seconds() - self->file->watched_at < watch_seconds;
}
