#include "journal.h"

#include "audio/error.h"
#include "report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define JOURNAL_NAME ".tacet-finished"
#define LINE_VERSION "v1:"

struct Journal {
    char* path;
    char* settings;
    GHashTable* lines;
};

static void load(Journal* self) {
    g_autofree char* text = NULL;
    if (!g_file_get_contents(self->path, &text, NULL, NULL)) {
        return;
    }
    // A full disk can leave half a line, which the next one then follows directly.
    const size_t length = sizeof LINE_VERSION + sizeof(Digest) - 2;
    char* rest = NULL;
    for (char* line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        g_hash_table_add(self->lines, g_strdup(line + MAX(strlen(line), length) - length));
    }
}

static char* path_for(const Request* request) {
    return g_build_filename(request->targets[PRODUCT_CLEANED], JOURNAL_NAME, NULL);
}

bool journal_exists(const Request* request) {
    g_autofree char* path = path_for(request);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

Journal* journal_open(const Request* request) {
    Journal* self = g_new0(Journal, 1);
    self->path = path_for(request);
    self->settings = report_settings_text(request);
    self->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (request->resume) {
        load(self);
    }
    return self;
}

static char* line_for(const Journal* self, const Entry* entry) {
    g_autofree char* facts =
        g_strdup_printf("%s %d %d %s %s", self->settings, entry->product, entry->is_whole,
                        entry->input.text, entry->output.text);
    const Digest digest = digest_bytes(facts, strlen(facts));
    return g_strconcat(LINE_VERSION, digest.text, NULL);
}

bool journal_has(const Journal* self, const Entry* entry) {
    g_autofree char* line = line_for(self, entry);
    return entry->input.text[0] != '\0' && g_hash_table_contains(self->lines, line);
}

bool journal_add(const Journal* self, const Entry* entry, GError** error) {
    g_autofree char* line = line_for(self, entry);
    FILE* file = fopen(self->path, "ae");
    if (file == NULL) {
        return audio_fail_errno(error, self->path, errno);
    }
    // The output goes to the disk next, and a power cut must not keep it and lose this.
    const bool is_saved =
        fprintf(file, "%s\n", line) > 0 && fflush(file) == 0 && fdatasync(fileno(file)) == 0;
    const int cause = errno;
    fclose(file);
    return is_saved || audio_fail_errno(error, self->path, cause);
}

void journal_free(Journal* self) {
    if (self != NULL) {
        g_hash_table_unref(self->lines);
        g_free(self->settings);
        g_free(self->path);
        g_free(self);
    }
}
