#include "batch.h"

#include "audio/privacy.h"
#include "audio/sink.h"
#include "cli/messages.h"
#include "interrupt.h"
#include "job.h"
#include "progress.h"
#include "report.h"

#include <errno.h>
#include <glib-unix.h>
#include <math.h>
#include <stdio.h>

enum { TICK_MILLISECONDS = 250 };

typedef struct {
    const Request* request;
    GPtrArray* tasks;
    Journal* journal;
    GThreadPool* pool;
    Report* report;
    GError* report_error;
    Progress progress;
    int64_t start_time;
    size_t counts[OUTCOME_COUNT];
    size_t finished;
    double work_avoided; ///< Of tasks that were skipped or failed.
} Batch;

/// A finished task on its way to the main thread, which alone prints.
typedef struct {
    Batch* batch;
    Task* task;
} Completion;

static void print_plan(const Task* task) {
    const AudioFormat* source = &task->source;
    printf("%s (%s %s, %d Hz, %u ch", task->input, audio_container_name(source->type),
           audio_encoding_name(source->type), source->rate_hz, source->channels);
    if (source->frames >= 0) {
        printf(", %.1f s", (double)source->frames / source->rate_hz);
    }
    printf(") -> %s (%s %s)%s\n", task->paths[PRODUCT_CLEANED],
           audio_container_name(task->output_type), audio_encoding_name(task->output_type),
           task->outcome == OUTCOME_SKIPPED ? ", finished already" : "");
    fflush(stdout);
}

static void announce(Batch* self, const Task* task) {
    progress_hide(&self->progress);
    const bool is_reported = g_strcmp0(self->request->report, "-") == 0;
    const bool is_ignored = task->outcome == OUTCOME_IGNORED;
    if (is_ignored && !self->request->quiet) {
        g_printerr("Passing over %s: %s.\n", task->input, (const char*)task->warnings->pdata[0]);
    }
    if (self->request->dry_run && task->outcome != OUTCOME_FAILED && !is_ignored && !is_reported) {
        print_plan(task);
    }
    for (size_t i = 0; i < task->warnings->len && !is_ignored; i++) {
        warning("%s: %s", task_name(task), (const char*)task->warnings->pdata[i]);
    }
    if (task->error != NULL) {
        fail("%s", task->error->message);
    }
    if (self->report != NULL && !task->is_reported) {
        report_add(self->report, task, &self->report_error);
    }
    self->work_avoided += (1.0 - (double)task->progress) * task->work;
    self->counts[task->outcome]++;
}

static gboolean receive(void* data) {
    const Completion* completion = data;
    completion->task->is_committing = false;
    completion->batch->finished++;
    if (completion->task->outcome != OUTCOME_FAILED || !interrupt_is_held()) {
        announce(completion->batch, completion->task);
    }
    return G_SOURCE_REMOVE;
}

static void work(void* task, void* batch) {
    Batch* self = batch;
    if (!job_run(self->request, self->journal, self->report, task)) {
        g_thread_pool_push(self->pool, task, NULL);
        return;
    }
    const Completion completion = {self, task};
    g_idle_add_full(G_PRIORITY_DEFAULT, receive, g_memdup2(&completion, sizeof completion), g_free);
}

static gboolean tick(void* batch) {
    Batch* self = batch;
    ProgressState state = {.seconds = (double)(g_get_monotonic_time() - self->start_time) * 1e-6,
                           .work_total = -self->work_avoided,
                           .files_done = self->finished,
                           .files_total = self->tasks->len};
    for (size_t i = 0; i < self->tasks->len; i++) {
        const Task* task = self->tasks->pdata[i];
        state.work_total += task->work;
        state.work_done += task->work * (double)task->progress;
    }
    if (!self->request->quiet) {
        progress_show(&self->progress, &state);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_interrupt(int descriptor, GIOCondition condition, void* batch) {
    (void)condition;
    Batch* self = batch;
    // A resumed run skips what is finished, so this is the only chance to report on it.
    for (size_t i = 0; i < self->tasks->len; i++) {
        while (((Task*)self->tasks->pdata[i])->is_committing) {
            g_main_context_iteration(NULL, TRUE);
        }
    }
    sink_abandon_all();
    progress_hide(&self->progress);
    const bool can_resume = self->request->is_batch && !self->request->dry_run;
    fail("stopped%s", can_resume ? "; the same command with --resume carries on" : "");
    interrupt_release(descriptor);
    _exit(EXIT_FAILED);
}

static int longest_first(const void* a, const void* b) {
    const double first = (*(Task* const*)a)->work;
    const double second = (*(Task* const*)b)->work;
    return (first < second) - (first > second);
}

/// A file that is much of the work gets as much of the threads.
static void share_threads(const Batch* self) {
    double total = 0.0;
    for (size_t i = 0; i < self->tasks->len; i++) {
        total += ((const Task*)self->tasks->pdata[i])->work;
    }
    for (size_t i = 0; i < self->tasks->len; i++) {
        Task* task = self->tasks->pdata[i];
        task->threads = (unsigned)lround((double)self->request->jobs * task->work / total);
    }
}

static void run_tasks(Batch* self, int signals) {
    const guint sources[] = {
        g_unix_fd_add_full(G_PRIORITY_HIGH, signals, G_IO_IN, on_interrupt, self, NULL),
        g_timeout_add(TICK_MILLISECONDS, tick, self)};
    const int threads =
        self->request->dry_run ? 1 : (int)MIN(self->request->jobs, self->tasks->len);
    if (threads > 1) {
        // A long file started last would leave every other thread idle.
        g_ptr_array_sort(self->tasks, longest_first);
    }
    share_threads(self);
    self->pool = g_thread_pool_new(work, self, threads, TRUE, NULL);
    for (size_t i = 0; i < self->tasks->len; i++) {
        g_thread_pool_push(self->pool, self->tasks->pdata[i], NULL);
    }
    while (self->finished < self->tasks->len) {
        g_main_context_iteration(NULL, TRUE);
    }
    g_thread_pool_free(self->pool, FALSE, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_source_remove(sources[i]);
    }
    progress_hide(&self->progress);
    interrupt_release(signals);
}

static void print_summary(const Batch* self) {
    const char* separator = "";
    fprintf(stderr, "%u %s: ", self->tasks->len, self->tasks->len == 1 ? "file" : "files");
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (self->counts[outcome] > 0) {
            fprintf(stderr, "%s%zu %s", separator, self->counts[outcome],
                    outcome_name((Outcome)outcome));
            separator = ", ";
        }
    }
    fputs(".\n", stderr);
}

/// The output folder comes first, since the report may lie in it.
static bool prepare(const Request* request, Report** report, GError** error) {
    const char* folder = request->targets[PRODUCT_CLEANED];
    const char* first = request->inputs.items[0];
    const bool is_mirror = request->inputs.count == 1 && g_file_test(first, G_FILE_TEST_IS_DIR);
    if (request->is_batch && !request->dry_run &&
        !privacy_make_folder(folder, first, is_mirror, error)) {
        return false;
    }
    const bool wants_report =
        request->report != NULL && (!request->dry_run || g_str_equal(request->report, "-"));
    return !wants_report || (*report = report_open(request, error)) != NULL;
}

int batch_run(const Request* request, Journal* journal, GPtrArray* tasks) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = NULL;
    if (!prepare(request, &report, &error)) {
        return fail("%s", error->message);
    }
    Batch self = {.request = request,
                  .tasks = tasks,
                  .journal = journal,
                  .report = report,
                  .progress = {.is_terminal = isatty(STDERR_FILENO) != 0},
                  .start_time = g_get_monotonic_time()};
    const int signals = interrupt_hold();
    if (signals < 0) {
        return fail("cannot watch for signals: %s", g_strerror(errno));
    }
    run_tasks(&self, signals);
    if (request->is_batch && !request->quiet) {
        print_summary(&self);
    }
    error = self.report_error;
    if (error != NULL) {
        return fail("%s", error->message);
    }
    return self.counts[OUTCOME_FAILED] + self.counts[OUTCOME_TRUNCATED] > 0 ? EXIT_FAILED
                                                                            : EXIT_DONE;
}
