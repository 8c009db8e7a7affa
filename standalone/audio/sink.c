#include "sink.h"

#include "error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITEBACK_BYTES = 8 << 20, NEW_FILE_MODE = 0666 };

struct Sink {
    char* path;
    char* draft; ///< The hidden name of the unfinished file, if it has one.
    int descriptor;
    int failure;
    bool replace;
    bool is_stream;
    int64_t position;
    int64_t size;
    int64_t written_back;
};

static char* draft_name(const char* path) {
    g_autofree char* folder = g_path_get_dirname(path);
    return g_strdup_printf("%s/.tacet-%08x%08x.partial", folder, g_random_int(), g_random_int());
}

// A file with no name vanishes however the process ends. NFS and FAT have no such files.
static int open_draft(Sink* self) {
    g_autofree char* folder = g_path_get_dirname(self->path);
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    if (descriptor >= 0 || errno != EOPNOTSUPP) {
        return descriptor;
    }
    self->draft = draft_name(self->path);
    return open(self->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
}

static int open_target(Sink* self) {
    struct stat old;
    if (g_str_equal(self->path, "-")) {
        self->is_stream = true;
        return dup(STDOUT_FILENO);
    }
    if (stat(self->path, &old) != 0) {
        return errno == ENOENT ? open_draft(self) : -1;
    }
    if (!S_ISREG(old.st_mode)) {
        self->is_stream = true;
        return open(self->path, O_WRONLY | O_CLOEXEC);
    }
    if (!self->replace) {
        errno = EEXIST;
        return -1;
    }
    return open_draft(self);
}

Sink* sink_open(const char* path, bool replace, GError** error) {
    g_autoptr(Sink) self = g_new0(Sink, 1);
    self->path = g_strdup(path);
    self->replace = replace;
    self->descriptor = open_target(self);
    if (self->descriptor < 0) {
        audio_fail_errno(error, path, errno);
        return NULL;
    }
    return g_steal_pointer(&self);
}

bool sink_is_seekable(const Sink* self) {
    return !self->is_stream;
}

// Starting the disk early leaves little for the final sync to wait for.
static void start_writeback(Sink* self) {
    const int64_t waiting = self->size - self->written_back;
    if (!self->is_stream && waiting >= WRITEBACK_BYTES) {
        sync_file_range(self->descriptor, self->written_back, waiting, SYNC_FILE_RANGE_WRITE);
        self->written_back = self->size;
    }
}

void sink_write(Sink* self, const void* bytes, size_t size) {
    for (size_t done = 0; done < size && self->failure == 0;) {
        const ssize_t count = write(self->descriptor, (const char*)bytes + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            self->failure = errno;
        }
    }
    self->position += (int64_t)size;
    self->size = MAX(self->size, self->position);
    start_writeback(self);
}

void sink_seek(Sink* self, int64_t position) {
    if (position != self->position && self->failure == 0 &&
        lseek(self->descriptor, position, SEEK_SET) < 0) {
        self->failure = errno;
    }
    self->position = position;
}

int64_t sink_position(const Sink* self) {
    return self->position;
}

int64_t sink_size(const Sink* self) {
    return self->size;
}

bool sink_check(const Sink* self, GError** error) {
    const char* name = g_str_equal(self->path, "-") ? "standard output" : self->path;
    return self->failure == 0 || audio_fail_errno(error, name, self->failure);
}

static bool link_descriptor(int descriptor, const char* path) {
    g_autofree char* source = g_strdup_printf("/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

// NFS cannot refuse to replace in a rename, but it can in a link.
static bool rename_to_new(const char* from, const char* to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && link(from, to) == 0);
}

static bool give_name(Sink* self) {
    if (self->draft == NULL) {
        if (!self->replace) {
            return link_descriptor(self->descriptor, self->path);
        }
        self->draft = draft_name(self->path);
        if (!link_descriptor(self->descriptor, self->draft)) {
            return false;
        }
    }
    return self->replace ? rename(self->draft, self->path) == 0
                         : rename_to_new(self->draft, self->path);
}

bool sink_commit(Sink* self, GError** error) {
    if (self->failure == 0 && !self->is_stream &&
        (fdatasync(self->descriptor) != 0 || !give_name(self))) {
        self->failure = errno;
    }
    return sink_check(self, error);
}

void sink_free(Sink* self) {
    if (self == NULL) {
        return;
    }
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    if (self->draft != NULL) {
        unlink(self->draft);
    }
    g_free(self->draft);
    g_free(self->path);
    g_free(self);
}
