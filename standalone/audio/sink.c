#include "sink.h"

#include "error.h"
#include "inputs.h"
#include "privacy.h"
#include "source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 32 << 10, WRITEBACK_BYTES = 8 << 20, NEW_FILE_MODE = 0666 };

struct Sink {
    char* name;
    char* path;    ///< Where the name leads, if it is a link.
    char* partial; ///< The hidden name of the unfinished file, if it has one.
    int descriptor;
    int held_stream; ///< Where the temporary file `descriptor` is to go, or -1.
    int failure;
    bool replace;
    bool is_stream;
    bool is_named;
    int64_t position;
    int64_t size;
    int64_t written_back;
    size_t buffered;
    uint8_t buffer[BUFFER_BYTES];
};

static GMutex partials_lock;
static GSList* partials; ///< The names that sink_abandon_all removes.

/// Call with partials_lock held.
static void name_partial(Sink* self) {
    g_autofree char* folder = g_path_get_dirname(self->path);
    self->partial =
        g_strdup_printf("%s/.tacet-%08x%08x.partial", folder, g_random_int(), g_random_int());
    partials = g_slist_prepend(partials, self->partial);
}

// A file with no name vanishes however the process ends. NFS and FAT have no such files, and
// without /proc one could never be given a name.
static int open_unfinished(Sink* self) {
    g_autofree char* folder = g_path_get_dirname(self->path);
    if (access("/proc/self/fd", X_OK) == 0) {
        const int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor >= 0 || errno != EOPNOTSUPP) {
            return descriptor;
        }
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&partials_lock);
    name_partial(self);
    return open(self->partial, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
}

static int open_target(Sink* self) {
    struct stat old;
    if (g_str_equal(self->path, "-")) {
        self->is_stream = true;
        return dup(STDOUT_FILENO);
    }
    if (stat(self->path, &old) != 0) {
        const bool is_free = errno == ENOENT && !g_file_test(self->path, G_FILE_TEST_IS_SYMLINK);
        return is_free ? open_unfinished(self) : -1;
    }
    if (!S_ISREG(old.st_mode)) {
        self->is_stream = true;
        return open(self->path, O_WRONLY | O_CLOEXEC);
    }
    if (!self->replace) {
        errno = EEXIST;
        return -1;
    }
    char* real = realpath(self->path, NULL);
    if (real == NULL) {
        return -1;
    }
    g_free(self->path);
    self->path = real;
    return open_unfinished(self);
}

Sink* sink_open(const char* path, bool replace, GError** error) {
    if (!inputs_check_output(path, error)) {
        return NULL;
    }
    Sink* self = g_new0(Sink, 1);
    self->path = g_strdup(path);
    self->name = g_strdup(g_str_equal(path, "-") ? "standard output" : path);
    self->replace = replace;
    self->held_stream = -1;
    self->descriptor = open_target(self);
    if (self->descriptor < 0) {
        audio_fail(error, path, "%s",
                   errno == EEXIST ? "exists; --force replaces it" : g_strerror(errno));
        sink_free(self);
        return NULL;
    }
    sink_keep_as_private_as(self, self->path);
    return self;
}

void sink_keep_as_private_as(Sink* self, const char* path) {
    if (!self->is_stream) {
        privacy_match(self->descriptor, path);
    }
}

bool sink_is_seekable(const Sink* self) {
    return !self->is_stream || self->held_stream >= 0;
}

// Starting the disk early leaves little for the final sync to wait for.
static void start_writeback(Sink* self) {
    const int64_t waiting = self->size - self->written_back;
    if (!self->is_stream && waiting >= WRITEBACK_BYTES) {
        sync_file_range(self->descriptor, self->written_back, waiting, SYNC_FILE_RANGE_WRITE);
        self->written_back = self->size;
    }
}

static void flush(Sink* self) {
    for (size_t done = 0; done < self->buffered && self->failure == 0;) {
        const ssize_t count = write(self->descriptor, self->buffer + done, self->buffered - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            self->failure = errno;
        }
    }
    self->buffered = 0;
    start_writeback(self);
}

void sink_write(Sink* self, const void* bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const size_t count = MIN(size - done, BUFFER_BYTES - self->buffered);
        memcpy(self->buffer + self->buffered, (const uint8_t*)bytes + done, count);
        done += count;
        self->buffered += count;
        self->position += (int64_t)count;
        self->size = MAX(self->size, self->position);
        if (self->buffered == BUFFER_BYTES || self->is_stream) {
            flush(self);
        }
    }
}

void sink_hold(Sink* self) {
    if (self->is_stream) {
        self->held_stream = self->descriptor;
        self->descriptor = open_temporary();
        self->failure = self->descriptor < 0 ? errno : 0;
    }
}

void sink_release(Sink* self) {
    if (self->held_stream < 0) {
        return;
    }
    const int copy = self->descriptor;
    self->descriptor = self->held_stream;
    self->held_stream = -1;
    for (int64_t done = 0; done < self->size && self->failure == 0;) {
        const ssize_t count = pread(copy, self->buffer, BUFFER_BYTES, done);
        self->failure = count > 0 ? 0 : EIO;
        self->buffered = (size_t)MAX(count, 0);
        done += count;
        flush(self);
    }
    close(copy);
}

void sink_seek(Sink* self, int64_t position) {
    if (position == self->position) {
        return;
    }
    flush(self);
    if (self->failure == 0 && lseek(self->descriptor, position, SEEK_SET) < 0) {
        self->failure = errno;
    }
    self->position = position;
}

void sink_truncate(Sink* self, int64_t size) {
    flush(self);
    if (self->failure == 0 && ftruncate(self->descriptor, size) != 0) {
        self->failure = errno;
    }
    self->size = size;
}

const char* sink_name(const Sink* self) {
    return self->name;
}

int sink_descriptor(Sink* self) {
    flush(self);
    return self->is_stream ? -1 : self->descriptor;
}

int64_t sink_size(const Sink* self) {
    return self->size;
}

bool sink_check(const Sink* self, GError** error) {
    return self->failure == 0 || audio_fail_errno(error, sink_name(self), self->failure);
}

static bool link_descriptor(int descriptor, const char* path) {
    g_autofree char* source = g_strdup_printf("/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

// NFS and FUSE cannot refuse to replace in a rename, so there it takes two steps.
static bool rename_to_new(const char* from, const char* to) {
    const int result = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
    if (result == 0 || errno != EINVAL) {
        return result == 0;
    }
    if (access(to, F_OK) == 0) {
        errno = EEXIST;
        return false;
    }
    return rename(from, to) == 0;
}

static bool give_name(Sink* self) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&partials_lock);
    if (self->partial == NULL) {
        if (!self->replace) {
            return link_descriptor(self->descriptor, self->path);
        }
        name_partial(self);
        if (!link_descriptor(self->descriptor, self->partial)) {
            return false;
        }
    }
    return self->replace ? rename(self->partial, self->path) == 0
                         : rename_to_new(self->partial, self->path);
}

bool sink_flush(Sink* self, GError** error) {
    flush(self);
    // A network file system tells of a full disk only when a descriptor is closed.
    if (self->failure == 0 && close(dup(self->descriptor)) != 0) {
        self->failure = errno;
    }
    return sink_check(self, error);
}

bool sink_publish(Sink* self, GError** error) {
    if (sink_flush(self, error) && !self->is_stream && !self->is_named) {
        if (!inputs_check_output(self->path, error)) {
            return false;
        }
        self->is_named = give_name(self);
        self->failure = self->is_named ? 0 : errno;
    }
    return sink_check(self, error);
}

bool sink_sync(Sink* self, GError** error) {
    flush(self);
    if (self->failure == 0 && !self->is_stream && fdatasync(self->descriptor) != 0) {
        self->failure = errno;
    }
    return sink_check(self, error);
}

bool sink_commit(Sink* self, GError** error) {
    return sink_sync(self, error) && sink_publish(self, error);
}

void sink_free(Sink* self) {
    if (self == NULL) {
        return;
    }
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    if (self->held_stream >= 0) {
        close(self->held_stream);
    }
    if (self->partial != NULL) {
        g_mutex_lock(&partials_lock);
        unlink(self->partial);
        partials = g_slist_remove(partials, self->partial);
        g_mutex_unlock(&partials_lock);
    }
    g_free(self->name);
    g_free(self->partial);
    g_free(self->path);
    g_free(self);
}

void sink_abandon_all(void) {
    g_mutex_lock(&partials_lock);
    for (const GSList* partial = partials; partial != NULL; partial = partial->next) {
        unlink(partial->data);
    }
}
