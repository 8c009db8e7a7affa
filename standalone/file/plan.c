#include "plan.h"

#include "audio/error.h"
#include "audio/inputs.h"
#include "audio/listing.h"
#include "audio/reader.h"
#include "clashes.h"
#include "cli/messages.h"
#include "journal.h"
#include "target.h"

#include <string.h>
#include <sys/stat.h>

/// Sound that libsndfile cannot read. To pass over it in silence would leave a hole in an archive.
static const char* const foreign_extensions[] = {"aac", "ac3", "amr", "ape", "dff", "dsf",
                                                 "m4a", "m4b", "mka", "mpc", "ra",  "shn",
                                                 "spx", "tta", "wma", "wv",  NULL};

typedef struct {
    const Request* request;
    GPtrArray* tasks;
    size_t passed_over;
} Planner;

/// Reads the input's header, to know what its output is called and how long it will take.
static void probe(Task* task) {
    struct stat status = {0};
    if (stat(task->input, &status) == 0 && !S_ISREG(status.st_mode)) {
        audio_fail(&task->error, task->input, "not a file; for a pipe, use 'tacet file IN OUT'");
        return;
    }
    g_autoptr(AudioReader) reader = audio_reader_open(task->input, &task->error);
    if (reader != NULL) {
        task->source = *audio_reader_format(reader);
        const double samples = (double)task->source.frames * task->source.channels;
        task->work += samples >= 0.0 ? samples : 4.0 * (double)status.st_size;
        bank_accepts(&task->source, task->input, &task->error);
    }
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

static void add_mirrored(Planner* self, const char* input, const char* relative) {
    Task* task = task_new(input);
    g_ptr_array_add(self->tasks, task);
    probe(task);
    for (int product = 0; product < PRODUCT_COUNT && task->error == NULL; product++) {
        const char* folder = self->request->targets[product];
        if (folder != NULL) {
            g_autofree char* name = with_extension(
                relative, product == PRODUCT_PLOT ? "png" : target_extension(self->request, task));
            task->paths[product] = g_build_filename(folder, name, NULL);
        }
    }
}

static Task* add_failure(Planner* self, const char* input) {
    Task* task = task_new(input);
    g_ptr_array_add(self->tasks, task);
    return task;
}

/// Tells whether a file found in the folder `root` is there because an earlier run put it there.
static bool is_earlier_output(const Request* request, const char* root, const char* file) {
    if (!journal_exists(request)) {
        return false;
    }
    g_autofree char* real_root = resolve_path(root);
    g_autofree char* real_file = resolve_path(file);
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        if (request->targets[product] != NULL) {
            g_autofree char* target = resolve_path(request->targets[product]);
            if (is_inside(real_file, target) && is_inside(target, real_root)) {
                return true;
            }
        }
    }
    return false;
}

static void add_others(Planner* self, const char* root, const GPtrArray* others) {
    for (size_t i = 0; i < others->len; i++) {
        const char* path = others->pdata[i];
        g_autofree char* extension = g_ascii_strdown(audio_extension(path), -1);
        if (is_earlier_output(self->request, root, path)) {
            continue;
        }
        if (g_strv_contains(foreign_extensions, extension)) {
            audio_fail(&add_failure(self, path)->error, path,
                       "cannot read .%s files; have ffmpeg turn it into WAV or FLAC", extension);
        } else {
            self->passed_over++;
        }
    }
}

/// A lone folder becomes the output folder. Among several inputs, each keeps its own name there.
static void add_tree(Planner* self, const char* root) {
    g_autoptr(AudioListing) listing = audio_listing_new(root);
    const bool is_folder = g_file_test(root, G_FILE_TEST_IS_DIR);
    g_autofree char* absolute = g_canonicalize_filename(root, NULL);
    g_autofree char* name = g_path_get_basename(absolute);
    const char* top = is_folder && self->request->inputs.count == 1 ? "" : name;
    for (size_t i = 0; i < listing->files->len; i++) {
        const char* file = listing->files->pdata[i];
        if (!is_folder || !is_earlier_output(self->request, root, file)) {
            g_autofree char* relative = g_build_filename(top, file + strlen(root), NULL);
            add_mirrored(self, file, relative);
        }
    }
    for (size_t i = 0; i < listing->unreadable->len; i++) {
        const char* path = listing->unreadable->pdata[i];
        audio_fail_errno(&add_failure(self, path)->error, path,
                         g_array_index(listing->causes, int, i));
    }
    add_others(self, root, listing->others);
}

static void add_single(Planner* self) {
    Task* task = task_new(self->request->inputs.items[0]);
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        task->paths[product] = g_strdup(self->request->targets[product]);
    }
    g_ptr_array_add(self->tasks, task);
}

GPtrArray* plan_tasks(const Request* request) {
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free);
    Planner self = {.request = request, .tasks = tasks};
    if (!request->is_batch) {
        add_single(&self);
    }
    for (size_t i = 0; request->is_batch && i < request->inputs.count; i++) {
        add_tree(&self, request->inputs.items[i]);
    }
    if (tasks->len == 0) {
        fail("%s: no sound files in it", request->inputs.items[0]);
        return NULL;
    }
    if (self.passed_over > 0 && !request->quiet) {
        g_printerr("Passing over %zu %s not named as sound.\n", self.passed_over,
                   self.passed_over == 1 ? "file that is" : "files that are");
    }
    return check_for_clashes(request, tasks) ? g_steal_pointer(&tasks) : NULL;
}
