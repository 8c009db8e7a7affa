#include "plan.h"

#include "audio/error.h"
#include "audio/inputs.h"
#include "audio/listing.h"
#include "clashes.h"
#include "cli/messages.h"
#include "target.h"
#include "tracks.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const Request* request;
    GPtrArray* tasks;
    Journal* journal;
    GHashTable* makers; ///< From the resolved path of each output to its task.
    size_t ignored;
} Planner;

/// Reads the input's header, to know what its output is called and how long it will take.
static void probe(const Request* request, Task* task) {
    struct stat status = {0};
    if (stat(task->input, &status) == 0 && !S_ISREG(status.st_mode)) {
        audio_fail(&task->error, task->input, "not a file; for a pipe, use 'tacet file IN OUT'");
        return;
    }
    Tracks tracks = {0};
    if (tracks_open(&tracks, request, task)) {
        const double samples = (double)task->source.frames * task->source.channels * tracks.count;
        task->work += samples >= 0.0 ? samples : 4.0 * (double)status.st_size;
    }
    tracks_clear(&tracks);
}

static char* with_extension(const char* name, const char* extension) {
    const char* old = audio_extension(name);
    if (extension == NULL || g_ascii_strcasecmp(old, extension) == 0) {
        return g_strdup(name);
    }
    const size_t stem =
        audio_container_of_name(name) != 0 ? (size_t)(old - 1 - name) : strlen(name);
    return g_strdup_printf("%.*s.%s", (int)stem, name, extension);
}

static Task* add_task(Planner* self, const char* input) {
    Task* task = task_new(input);
    g_ptr_array_add(self->tasks, task);
    return task;
}

/// A lone folder becomes the output folder. Among several inputs, each keeps its own name there.
static void add_mirrored(Planner* self, const char* root, const char* input) {
    g_autofree char* absolute = g_canonicalize_filename(root, NULL);
    g_autofree char* top = g_path_get_basename(absolute);
    const bool is_in_folder = !g_str_equal(root, input);
    g_autofree char* below = g_build_filename("/", input + strlen(root), NULL);
    g_autofree char* relative = g_build_filename(
        is_in_folder && self->request->inputs.count == 1 ? "" : top, input + strlen(root), NULL);
    Task* task = add_task(self, input);
    for (const char* letter = below; is_in_folder && *letter != '\0'; letter++) {
        task->depth += *letter == '/';
    }
    probe(self->request, task);
    for (int product = 0; product < PRODUCT_COUNT && task->error == NULL; product++) {
        const char* folder = self->request->targets[product];
        if (folder != NULL) {
            g_autofree char* name = with_extension(
                relative, product == PRODUCT_PLOT ? "png" : target_extension(self->request, task));
            task->paths[product] = g_build_filename(folder, name, NULL);
            g_hash_table_insert(self->makers, resolve_path(task->paths[product]), task);
        }
    }
}

/// Tells whether a file lies in an output folder that itself lies in the folder `root`.
static bool is_among_outputs(const Request* request, const char* root, const char* file) {
    g_autofree char* real_root = resolve_path(root);
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        const char* folder = request->targets[product];
        g_autofree char* target = folder != NULL ? resolve_path(folder) : NULL;
        g_autofree char* real_file =
            target != NULL && is_inside(target, real_root) ? resolve_path(file) : NULL;
        if (real_file != NULL && is_inside(real_file, target)) {
            return true;
        }
    }
    return false;
}

static bool is_earlier_output(const Planner* self, const char* file) {
    Entry entry = {.output = digest_file(file)};
    if (journal_has_output(self->journal, &entry.output)) {
        return true;
    }
    // Tacet 0.2 recorded an output only together with its input and settings.
    g_autofree char* place = resolve_path(file);
    const Task* maker = g_hash_table_lookup(self->makers, place);
    entry.input = maker != NULL ? digest_file(maker->input) : entry.input;
    while (entry.product < PRODUCT_COUNT &&
           journal_origin(self->journal, entry) == ORIGIN_UNKNOWN) {
        entry.product++;
    }
    return entry.product < PRODUCT_COUNT;
}

static void add_omission(Planner* self, const char* root, const Omission* omission) {
    const char* path = omission->path;
    if (g_str_has_suffix(path, "/" JOURNAL_NAME) ||
        (is_among_outputs(self->request, root, path) && is_earlier_output(self, path))) {
        return;
    }
    Task* task = add_task(self, path);
    if (omission->is_unreadable) {
        audio_fail(&task->error, path, "%s", omission->reason);
    } else {
        task->outcome = OUTCOME_IGNORED;
        task_warn(task, "%s", omission->reason);
        self->ignored++;
    }
}

static void add_tree(Planner* self, const char* root) {
    g_autoptr(AudioListing) listing = audio_listing_new(root);
    g_autoptr(GPtrArray) among_outputs = g_ptr_array_new();
    for (size_t i = 0; i < listing->files->len; i++) {
        char* file = listing->files->pdata[i];
        if (is_among_outputs(self->request, root, file)) {
            g_ptr_array_add(among_outputs, file);
        } else {
            add_mirrored(self, root, file);
        }
    }
    for (size_t i = 0; i < among_outputs->len; i++) {
        if (!is_earlier_output(self, among_outputs->pdata[i])) {
            add_mirrored(self, root, among_outputs->pdata[i]);
        }
    }
    for (size_t i = 0; i < listing->omissions->len; i++) {
        add_omission(self, root, &g_array_index(listing->omissions, Omission, i));
    }
}

static void add_single(Planner* self) {
    Task* task = add_task(self, self->request->inputs.items[0]);
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        task->paths[product] = g_strdup(self->request->targets[product]);
    }
}

GPtrArray* plan_tasks(const Request* request, Journal* journal) {
    g_autoptr(GHashTable) makers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free);
    Planner self = {.request = request, .tasks = tasks, .journal = journal, .makers = makers};
    if (!request->is_batch) {
        add_single(&self);
    }
    for (size_t i = 0; request->is_batch && i < request->inputs.count; i++) {
        add_tree(&self, request->inputs.items[i]);
    }
    if (tasks->len == self.ignored) {
        fail("%s: no sound files in it", request->inputs.items[0]);
        return NULL;
    }
    return check_for_clashes(request, tasks) ? g_steal_pointer(&tasks) : NULL;
}
