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

static void add_unreadable(AudioListing* self, const char* path, int cause) {
    g_ptr_array_add(self->unreadable, g_strdup(path));
    g_array_append_val(self->causes, cause);
}

static void visit(AudioListing* self, FTS* tree, FTSENT* entry) {
    const bool is_named = entry->fts_level == FTS_ROOTLEVEL;
    if (!is_named && entry->fts_name[0] == '.') {
        fts_set(tree, entry, FTS_SKIP);
        return;
    }
    const bool is_sound =
        entry->fts_info != FTS_DEFAULT && audio_container_of_name(entry->fts_name);
    switch (entry->fts_info) {
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        add_unreadable(self, entry->fts_path, entry->fts_errno);
        break;
    case FTS_F:
    case FTS_SLNONE:
    case FTS_DEFAULT:
        g_ptr_array_add(is_named || is_sound ? self->files : self->others,
                        g_strdup(entry->fts_path));
        break;
    default:
        break;
    }
}

AudioListing* audio_listing_new(const char* path) {
    AudioListing* self = g_new(AudioListing, 1);
    *self = (AudioListing){.files = g_ptr_array_new_with_free_func(g_free),
                           .others = g_ptr_array_new_with_free_func(g_free),
                           .unreadable = g_ptr_array_new_with_free_func(g_free),
                           .causes = g_array_new(FALSE, FALSE, sizeof(int))};
    g_autofree char* root = g_strdup(path);
    char* roots[] = {root, NULL};
    FTS* tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (tree == NULL) {
        add_unreadable(self, path, errno);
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
    g_ptr_array_unref(self->others);
    g_ptr_array_unref(self->unreadable);
    g_array_unref(self->causes);
    g_free(self);
}

GPtrArray* audio_list(const char* const* paths, GError** error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; *paths != NULL; paths++) {
        AudioListing* listing = audio_listing_new(*paths);
        const bool is_whole = listing->unreadable->len == 0 ||
                              audio_fail_errno(error, listing->unreadable->pdata[0],
                                               g_array_index(listing->causes, int, 0));
        for (size_t i = 0; i < listing->files->len; i++) {
            inputs_add(listing->files->pdata[i]);
        }
        g_ptr_array_extend_and_steal(files, g_ptr_array_ref(listing->files));
        audio_listing_free(listing);
        if (!is_whole) {
            return NULL;
        }
    }
    return g_steal_pointer(&files);
}
