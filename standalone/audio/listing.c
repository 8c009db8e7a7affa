#include "listing.h"

#include "error.h"
#include "format.h"
#include "inputs.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int by_name(const FTSENT** a, const FTSENT** b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void omit(AudioListing* self, const char* path, const char* reason, bool is_unreadable) {
    const Omission omission = {g_strdup(path), reason, is_unreadable};
    g_array_append_val(self->omissions, omission);
}

static void visit(AudioListing* self, FTS* tree, FTSENT* entry) {
    const bool is_named = entry->fts_level == FTS_ROOTLEVEL;
    const char* path = entry->fts_path;
    const int kind = entry->fts_info;
    if (kind == FTS_DP) {
        return;
    }
    if (!is_named && entry->fts_name[0] == '.') {
        fts_set(tree, entry, FTS_SKIP);
        omit(self, path, "it is hidden", false);
    } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS || kind == FTS_SLNONE) {
        omit(self, path, g_strerror(kind == FTS_SLNONE ? ENOENT : entry->fts_errno), true);
    } else if (kind == FTS_DC) {
        omit(self, path, "it leads back to a folder above it", false);
    } else if (kind != FTS_D && (is_named || (kind == FTS_F && audio_container_of_name(path)))) {
        g_ptr_array_add(self->files, g_strdup(path));
    } else if (kind != FTS_D) {
        omit(self, path, kind == FTS_F ? "it is not named as sound" : "it is not a file", false);
    }
}

static void clear_omission(void* omission) {
    g_free(((Omission*)omission)->path);
}

AudioListing* audio_listing_new(const char* path) {
    AudioListing* self = g_new(AudioListing, 1);
    *self = (AudioListing){.files = g_ptr_array_new_with_free_func(g_free),
                           .omissions = g_array_new(FALSE, FALSE, sizeof(Omission))};
    g_array_set_clear_func(self->omissions, clear_omission);
    g_autofree char* root = g_strdup(path);
    char* roots[] = {root, NULL};
    FTS* tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (tree == NULL) {
        omit(self, path, g_strerror(errno), true);
        return self;
    }
    for (FTSENT* entry = fts_read(tree); entry != NULL; entry = fts_read(tree)) {
        visit(self, tree, entry);
    }
    fts_close(tree);
    return self;
}

void audio_listing_free(AudioListing* self) {
    g_ptr_array_unref(self->files);
    g_array_unref(self->omissions);
    g_free(self);
}

GPtrArray* audio_list(const char* const* paths, GError** error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; *paths != NULL; paths++) {
        AudioListing* listing = audio_listing_new(*paths);
        for (size_t i = 0; i < listing->omissions->len; i++) {
            const Omission* omission = &g_array_index(listing->omissions, Omission, i);
            if (omission->is_unreadable) {
                audio_fail(error, omission->path, "%s", omission->reason);
                audio_listing_free(listing);
                return NULL;
            }
        }
        for (size_t i = 0; i < listing->files->len; i++) {
            inputs_add(listing->files->pdata[i]);
            g_ptr_array_add(files, g_strdup(listing->files->pdata[i]));
        }
        audio_listing_free(listing);
    }
    return g_steal_pointer(&files);
}
