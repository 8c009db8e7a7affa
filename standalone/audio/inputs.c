#include "inputs.h"

#include "error.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static GMutex lock;
static GHashTable* names; ///< By identity.

char* resolve_path(const char* path) {
    char* real = realpath(path, NULL);
    g_autofree char* parent = g_path_get_dirname(path);
    if (real != NULL || g_str_equal(parent, path)) {
        return real != NULL ? real : g_strdup(path);
    }
    g_autofree char* real_parent = resolve_path(parent);
    g_autofree char* name = g_path_get_basename(path);
    g_autofree char* joined =
        g_canonicalize_filename(name, g_path_is_absolute(real_parent) ? real_parent : "/");
    // After "new/..", which exists once "new" is made, the path is back among real files.
    real = realpath(joined, NULL);
    return real != NULL ? real : g_steal_pointer(&joined);
}

/// Returns what all names of a regular file have in common, or NULL for anything else.
static char* identity(const char* path, int descriptor_for_dash) {
    struct stat status;
    const int result =
        g_str_equal(path, "-") ? fstat(descriptor_for_dash, &status) : stat(path, &status);
    return result == 0 && S_ISREG(status.st_mode)
               ? g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : NULL;
}

void inputs_add(const char* path) {
    char* key = path != NULL ? identity(path, STDIN_FILENO) : NULL;
    if (key != NULL) {
        g_mutex_lock(&lock);
        names = names ? names : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(names, key, g_strdup(path));
        g_mutex_unlock(&lock);
    }
}

bool inputs_check_output(const char* path, GError** error) {
    g_autofree char* place = g_str_equal(path, "-") ? g_strdup(path) : resolve_path(path);
    g_autofree char* key = identity(place, STDOUT_FILENO);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const char* input = key != NULL && names != NULL ? g_hash_table_lookup(names, key) : NULL;
    return input == NULL ||
           audio_fail(error, path, "this is the input %s, and an input is never overwritten",
                      input);
}
