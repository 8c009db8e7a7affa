#include "clashes.h"

#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    GHashTable* inputs;  ///< From a file's identity to its name.
    GHashTable* outputs; ///< From a resolved path to what it is to be made from.
    bool is_safe;
} Claims;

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

bool is_inside(const char* path, const char* folder) {
    const size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && path[length + 1] != '\0';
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

static void claim_input(Claims* self, const char* path) {
    char* key = path != NULL ? identity(path, STDIN_FILENO) : NULL;
    if (key != NULL) {
        g_hash_table_insert(self->inputs, key, g_strdup(path));
    }
}

/// Returns whether a file stands there already.
static bool claim_output(Claims* self, const char* path, const char* maker) {
    const bool is_dash = g_str_equal(path, "-");
    char* place = is_dash ? g_strdup(path) : resolve_path(path);
    g_autofree char* key = identity(place, STDOUT_FILENO);
    const char* input = key != NULL ? g_hash_table_lookup(self->inputs, key) : NULL;
    const char* rival = g_hash_table_lookup(self->outputs, place);
    if (input != NULL) {
        fail("%s: this is the input %s, and an input is never overwritten", path, input);
    } else if (rival != NULL) {
        fail("%s: would be written for both %s and %s", path, rival, maker);
    }
    self->is_safe = self->is_safe && input == NULL && rival == NULL;
    g_hash_table_insert(self->outputs, place, g_strdup(maker));
    return key != NULL && !is_dash;
}

bool check_for_clashes(const Request* request, GPtrArray* tasks) {
    static const char* const roles[PRODUCT_COUNT] = {"", "the residual of ", "the plot of "};
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Claims claims = {.inputs = inputs, .outputs = outputs, .is_safe = true};
    claim_input(&claims, request->settings.preset_name);
    claim_input(&claims, request->settings.profile_path);
    claim_input(&claims, request->settings.weights_path);
    for (size_t i = 0; i < tasks->len; i++) {
        claim_input(&claims, ((Task*)tasks->pdata[i])->input);
    }
    if (request->report != NULL) {
        claim_output(&claims, request->report, "the report");
    }
    for (size_t i = 0; i < tasks->len; i++) {
        Task* task = tasks->pdata[i];
        for (int product = 0; product < PRODUCT_COUNT; product++) {
            if (task->paths[product] != NULL) {
                g_autofree char* maker = g_strconcat(roles[product], task_name(task), NULL);
                task->exists[product] = claim_output(&claims, task->paths[product], maker);
            }
        }
    }
    return claims.is_safe;
}
