#include "clashes.h"

#include "audio/inputs.h"
#include "cli/messages.h"

#include <string.h>

typedef struct {
    GHashTable* outputs; ///< From a resolved path to what it is to be made from.
    bool is_safe;
} OutputSet;

bool is_inside(const char* path, const char* folder) {
    const size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && path[length + 1] != '\0';
}

/// Returns whether a file stands there already.
static bool add_output(OutputSet* self, const char* path, const char* maker) {
    const bool is_dash = g_str_equal(path, "-");
    char* place = is_dash ? g_strdup(path) : resolve_path(path);
    const char* rival = g_hash_table_lookup(self->outputs, place);
    g_autoptr(GError) error = NULL;
    if (!inputs_check_output(path, &error)) {
        fail("%s", error->message);
    } else if (rival != NULL) {
        fail("%s: would be written for both %s and %s", path, rival, maker);
    }
    self->is_safe = self->is_safe && error == NULL && rival == NULL;
    const bool exists = !is_dash && g_file_test(place, G_FILE_TEST_IS_REGULAR);
    g_hash_table_insert(self->outputs, place, g_strdup(maker));
    return exists;
}

bool check_for_clashes(const Request* request, GPtrArray* tasks) {
    static const char* const roles[PRODUCT_COUNT] = {"", "the residual of ", "the plot of "};
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    OutputSet set = {.outputs = outputs, .is_safe = true};
    for (size_t i = 0; i < tasks->len; i++) {
        inputs_add(((Task*)tasks->pdata[i])->input);
    }
    if (request->report != NULL) {
        add_output(&set, request->report, "the report");
    }
    for (size_t i = 0; i < tasks->len; i++) {
        Task* task = tasks->pdata[i];
        for (int product = 0; product < PRODUCT_COUNT; product++) {
            if (task->paths[product] != NULL) {
                g_autofree char* maker = g_strconcat(roles[product], task_name(task), NULL);
                task->exists[product] = add_output(&set, task->paths[product], maker);
            }
        }
    }
    return set.is_safe;
}
