#include "journal.h"

#include "audio/error.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_PREFIX "v1:"
#define OUTPUT_PREFIX "o1:"

struct Journal {
    char* path;
    char* settings;
    GMutex lock; ///< Guards the next two.
    GHashTable* lines;
    off_t bytes_loaded;
};

Journal* journal_open(const Request* request) {
    Journal* self = g_new0(Journal, 1);
    self->path = g_build_filename(request->targets[PRODUCT_CLEANED], JOURNAL_NAME, NULL);
    self->settings = report_settings_text(request);
    self->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

/// Other runs may have added lines since the last look.
static void load_new_lines(Journal* self) {
    FILE* file = fopen(self->path, "re");
    if (file == NULL) {
        return;
    }
    g_autofree char* line = NULL;
    size_t capacity = 0;
    ssize_t size = 0;
    fseeko(file, self->bytes_loaded, SEEK_SET);
    while ((size = getline(&line, &capacity, file)) > 0 && line[size - 1] == '\n') {
        self->bytes_loaded += size;
        // A full disk can leave half a line, which the next one then follows directly.
        const size_t length = sizeof ENTRY_PREFIX + sizeof(Digest) - 2;
        const size_t end = strlen(g_strchomp(line));
        g_hash_table_add(self->lines, g_strdup(line + MAX(end, length) - length));
    }
    fclose(file);
}

static bool has_line(Journal* self, const char* line) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    load_new_lines(self);
    return g_hash_table_contains(self->lines, line);
}

static char* line_for(const Journal* self, const Entry* entry) {
    g_autofree char* facts =
        g_strdup_printf("%s %d %d %s %s", self->settings, entry->product, entry->is_whole,
                        entry->input.text, entry->output.text);
    const Digest digest = digest_bytes(facts, strlen(facts));
    return g_strconcat(ENTRY_PREFIX, digest.text, NULL);
}

Origin journal_origin(Journal* self, Entry entry) {
    entry.is_whole = true;
    g_autofree char* whole = line_for(self, &entry);
    entry.is_whole = false;
    g_autofree char* truncated = line_for(self, &entry);
    if (entry.input.text[0] == '\0') {
        return ORIGIN_UNKNOWN;
    }
    if (has_line(self, whole)) {
        return ORIGIN_WHOLE_INPUT;
    }
    return has_line(self, truncated) ? ORIGIN_TRUNCATED_INPUT : ORIGIN_UNKNOWN;
}

bool journal_has_output(Journal* self, const Digest* output) {
    g_autofree char* line = g_strconcat(OUTPUT_PREFIX, output->text, NULL);
    return output->text[0] != '\0' && has_line(self, line);
}

bool journal_add(const Journal* self, const Entry* entry, GError** error) {
    g_autofree char* line = line_for(self, entry);
    FILE* file = fopen(self->path, "ae");
    if (file == NULL) {
        return audio_fail_errno(error, self->path, errno);
    }
    // The output gets its name next, and a power cut must not keep it and lose this.
    const bool is_saved =
        fprintf(file, "%s\n" OUTPUT_PREFIX "%s\n", line, entry->output.text) > 0 &&
        fflush(file) == 0 && fdatasync(fileno(file)) == 0;
    const int cause = errno;
    fclose(file);
    return is_saved || audio_fail_errno(error, self->path, cause);
}

// Each output stands for one byte of the journal, far past its end, and the lock is on that byte.
bool journal_lock(const Journal* self, const char* name, bool waits, int* lock) {
    Digest digest = digest_bytes(name, strlen(name));
    digest.text[15] = '\0';
    const struct flock range = {
        .l_type = F_WRLCK, .l_start = strtoll(digest.text, NULL, 16), .l_len = 1};
    *lock = open(self->path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    return *lock < 0 || fcntl(*lock, waits ? F_OFD_SETLKW : F_OFD_SETLK, &range) == 0 ||
           (errno != EAGAIN && errno != EACCES);
}

void journal_free(Journal* self) {
    if (self != NULL) {
        g_hash_table_unref(self->lines);
        g_free(self->settings);
        g_free(self->path);
        g_free(self);
    }
}
