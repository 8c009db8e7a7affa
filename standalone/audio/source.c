#include "source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 65536, MOST_HEAD_BYTES = 16 << 20 };

static bool note_failure(Source* self, int number) {
    self->failure = self->failure != 0 ? self->failure : number;
    return false;
}

bool source_open(Source* self, const char* path) {
    *self = (Source){.size = INT64_MAX};
    self->descriptor =
        g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0) {
        return note_failure(self, errno);
    }
    if (S_ISREG(status.st_mode) && lseek(self->descriptor, 0, SEEK_CUR) == 0) {
        self->size = status.st_size;
    } else {
        self->head = g_byte_array_new();
    }
    return !S_ISDIR(status.st_mode) || note_failure(self, EISDIR);
}

Source source_duplicate(const Source* self) {
    const int descriptor = fcntl(self->descriptor, F_DUPFD_CLOEXEC, 0);
    return (Source){
        .descriptor = descriptor, .size = self->size, .failure = descriptor < 0 ? errno : 0};
}

// Unlike tmpfile(), this heeds TMPDIR, and /tmp is often too small for a recording.
int open_temporary(void) {
    g_autofree char* name = g_build_filename(g_get_tmp_dir(), "tacet-XXXXXX", NULL);
    const int descriptor = g_mkstemp(name);
    if (descriptor >= 0) {
        unlink(name);
    }
    return descriptor;
}

bool source_is_pipe(const Source* self) {
    return self->head != NULL;
}

static size_t read_fully(Source* self, int64_t position, uint8_t* bytes, size_t size) {
    size_t done = 0;
    while (done < size && self->failure == 0) {
        const ssize_t count =
            source_is_pipe(self)
                ? read(self->descriptor, bytes + done, size - done)
                : pread(self->descriptor, bytes + done, size - done, position + (int64_t)done);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            note_failure(self, errno);
        }
    }
    return done;
}

static void extend_head(Source* self, size_t size) {
    const guint had = self->head->len;
    if (size > had) {
        g_byte_array_set_size(self->head, (guint)size);
        const size_t count = read_fully(self, had, self->head->data + had, size - had);
        g_byte_array_set_size(self->head, had + (guint)count);
    }
}

size_t source_read(Source* self, int64_t position, void* bytes, size_t size) {
    if (source_is_pipe(self) && !self->is_streaming) {
        if ((uint64_t)position + size <= MOST_HEAD_BYTES) {
            extend_head(self, (size_t)position + size);
        } else if (!source_spool(self)) {
            return 0;
        }
    }
    size_t kept = 0;
    if (source_is_pipe(self) && position < self->head->len) {
        kept = MIN(size, self->head->len - (size_t)position);
        memcpy(bytes, self->head->data + position, kept);
    }
    if (source_is_pipe(self) && !self->is_streaming) {
        return kept;
    }
    return kept + read_fully(self, position, (uint8_t*)bytes + kept, size - kept);
}

GBytes* source_read_bytes(Source* self, int64_t position, size_t size) {
    const size_t most = (size_t)MIN((uint64_t)MAX(self->size - position, 0), size);
    void* bytes = g_malloc(most + 1);
    return g_bytes_new_take(bytes, source_read(self, position, bytes, most));
}

bool source_has_text(Source* self, int64_t position, const char* text) {
    char found[16];
    const size_t length = MIN(strlen(text), sizeof found);
    return position >= 0 && source_read(self, position, found, length) == length &&
           memcmp(found, text, length) == 0;
}

void source_stream(Source* self) {
    self->is_streaming = true;
}

static bool copy_to(Source* self, FILE* copy) {
    uint8_t piece[PIECE_BYTES];
    size_t count = 0;
    source_stream(self);
    self->size = 0;
    while ((count = source_read(self, self->size, piece, sizeof piece)) > 0) {
        if (fwrite(piece, 1, count, copy) != count) {
            return false;
        }
        self->size += (int64_t)count;
    }
    return fflush(copy) == 0 && dup2(fileno(copy), self->descriptor) >= 0;
}

bool source_spool(Source* self) {
    if (!source_is_pipe(self)) {
        return true;
    }
    const int descriptor = open_temporary();
    FILE* copy = descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
    if (copy == NULL || !copy_to(self, copy)) {
        note_failure(self, errno);
    }
    if (copy != NULL) {
        fclose(copy);
    }
    g_byte_array_unref(g_steal_pointer(&self->head));
    return self->failure == 0;
}

void source_close(Source* self) {
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    if (self->head != NULL) {
        g_byte_array_unref(self->head);
    }
}
