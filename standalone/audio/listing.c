#include "listing.h"

#include "format.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int by_name(const FTSENT** a, const FTSENT** b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void visit(FTS* tree, FTSENT* entry, GPtrArray* files, GPtrArray* problems) {
    const bool is_named = entry->fts_level == FTS_ROOTLEVEL;
    if (!is_named && entry->fts_name[0] == '.') {
        fts_set(tree, entry, FTS_SKIP);
        return;
    }
    switch (entry->fts_info) {
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        g_ptr_array_add(problems,
                        g_strdup_printf("%s: %s", entry->fts_path, g_strerror(entry->fts_errno)));
        break;
    case FTS_F:
    case FTS_SLNONE:
    case FTS_DEFAULT:
        if (is_named ||
            (entry->fts_info != FTS_DEFAULT && audio_container_of_name(entry->fts_name) != 0)) {
            g_ptr_array_add(files, g_strdup(entry->fts_path));
        }
        break;
    default:
        break;
    }
}

void audio_list_into(const char* path, GPtrArray* files, GPtrArray* problems) {
    g_autofree char* root = g_strdup(path);
    char* roots[] = {root, NULL};
    FTS* tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (tree == NULL) {
        g_ptr_array_add(problems, g_strdup_printf("%s: %s", path, g_strerror(errno)));
        return;
    }
    for (FTSENT* entry = fts_read(tree); entry != NULL; entry = fts_read(tree)) {
        visit(tree, entry, files, problems);
    }
    fts_close(tree);
}

GPtrArray* audio_list(const char* const* paths, GError** error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    for (; *paths != NULL; paths++) {
        audio_list_into(*paths, files, problems);
    }
    if (problems->len > 0) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, problems->pdata[0]);
        return NULL;
    }
    return g_steal_pointer(&files);
}
