#include "job.h"

#include "audio/error.h"
#include "audio/metadata/carry.h"
#include "audio/privacy.h"
#include "audio/writer.h"
#include "cleaner.h"
#include "existing.h"
#include "interrupt.h"
#include "picture.h"
#include "plot/gnuplot.h"
#include "target.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

/// The products that are sound come first.
enum { SOUND_COUNT = PRODUCT_PLOT };

typedef struct {
    const Request* request;
    Journal* journal;
    Report* report;
    Task* task;
    GError** error;
    AudioReader* reader;
    Cleaner* cleaner;
    int types[SOUND_COUNT];
    Metadata* metadata[SOUND_COUNT];
    AudioWriter* writers[SOUND_COUNT];
    Sink* sinks[PRODUCT_COUNT];
    Spectrogram* spectrogram;
    Pauses pauses;
    GArray* removed;
} Job;

static bool open_input(Job* self) {
    Task* task = self->task;
    self->reader = request_learns(self->request)
                       ? audio_reader_open_rewindable(task->input, self->error)
                       : audio_reader_open(task->input, self->error);
    if (self->reader == NULL) {
        return false;
    }
    task->source = *audio_reader_format(self->reader);
    return bank_accepts(&task->source, task_name(task), self->error);
}

static bool choose_types(Job* self) {
    for (int product = 0; product < SOUND_COUNT && *self->error == NULL; product++) {
        if (self->task->paths[product] != NULL) {
            self->types[product] = target_type(self->request, self->task, (Product)product);
        }
    }
    self->task->output_type = self->types[PRODUCT_CLEANED];
    return *self->error == NULL;
}

static bool wants_digests(const Job* self) {
    return self->request->resume ||
           (!self->request->dry_run && (self->journal != NULL || self->request->report != NULL));
}

/// Returns whether there is work to do.
static bool check_outputs(Job* self) {
    Task* task = self->task;
    task->input_digest = wants_digests(self) ? digest_file(task->input) : (Digest){""};
    check_existing(self->request, self->journal, task);
    return task->error == NULL && task->outcome != OUTCOME_SKIPPED;
}

static void carry_metadata(Job* self) {
    Task* task = self->task;
    for (int product = 0; product < SOUND_COUNT; product++) {
        const int type = self->types[product];
        g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
        if (type != 0) {
            self->metadata[product] =
                metadata_carry(audio_reader_metadata(self->reader), task->source.channels,
                               family_of_type(type), lost);
        }
        if (lost->len > 0 && product == PRODUCT_CLEANED) {
            g_ptr_array_add(lost, NULL);
            g_autofree char* names = g_strjoinv(", ", (char**)lost->pdata);
            task_warn(task, "not carried over to %s: %s", audio_container_name(type), names);
        }
    }
    if (self->request->encoding == 0 && target_is_coarser(&task->source, task->output_type)) {
        task_warn(task, "%s cannot hold %s samples, so they become %s",
                  audio_container_name(task->output_type), audio_encoding_name(task->source.type),
                  audio_encoding_name(task->output_type));
    }
}

static bool open_sink(Job* self, Product product) {
    const char* path = self->task->paths[product];
    g_autofree char* folder = g_path_get_dirname(path);
    g_autofree char* input_folder = g_path_get_dirname(self->task->input);
    if (self->request->is_batch &&
        !privacy_make_folder(folder, input_folder, self->task->depth, self->error)) {
        return false;
    }
    self->sinks[product] = (product == PRODUCT_PLOT ? gnuplot_open : sink_open)(
        path, self->task->exists[product], self->error);
    if (self->sinks[product] == NULL) {
        return false;
    }
    // An output folder that was there already may be more open than the one that it mirrors.
    g_autofree char* model = g_strdup(self->task->input);
    for (unsigned level = 0; level <= self->task->depth; level++) {
        sink_keep_as_private_as(self->sinks[product], model);
        g_autofree char* child = model;
        model = g_path_get_dirname(child);
    }
    return true;
}

static bool open_outputs(Job* self) {
    for (int product = 0; product < PRODUCT_COUNT && *self->error == NULL; product++) {
        if (self->task->paths[product] != NULL && open_sink(self, (Product)product) &&
            product < SOUND_COUNT) {
            AudioFormat format = self->task->source;
            if (family_of_type(format.type) == FAMILY_MPEG) {
                // MP3 files joined end to end run past the length that the first one gives.
                format.frames = AUDIO_UNKNOWN_LENGTH;
            }
            format.type = self->types[product];
            self->writers[product] = audio_writer_new(self->sinks[product], &format,
                                                      self->metadata[product], self->error);
        }
    }
    return *self->error == NULL;
}

static const double* removed_from(Job* self, const Block* block) {
    const size_t count = block->frames * self->task->source.channels;
    double* removed = (void*)g_array_set_size(self->removed, (guint)count)->data;
    for (size_t i = 0; i < count; i++) {
        removed[i] = block->original[i] - block->cleaned[i];
    }
    return removed;
}

static bool write_block(Job* self, const Block* block) {
    const bool listens = self->request->settings.controls.values[TACET_LISTEN] > 0.0F;
    AudioWriter* residual = self->writers[PRODUCT_RESIDUAL];
    const double* removed = listens || residual != NULL ? removed_from(self, block) : NULL;
    return audio_writer_write(self->writers[PRODUCT_CLEANED], listens ? removed : block->cleaned,
                              block->frames, self->error) &&
           (residual == NULL || audio_writer_write(residual, removed, block->frames, self->error));
}

static void observe(Job* self, const Block* block) {
    Task* task = self->task;
    if (self->spectrogram != NULL) {
        spectrogram_add(self->spectrogram, block);
    }
    if (self->request->report != NULL) {
        pauses_hear(&self->pauses, block, task->source.channels);
    }
    tally_add(&task->tally, &block->meters);
    task->source.frames += (int64_t)block->frames;
    atomic_store_explicit(&task->progress, (float)audio_reader_progress(self->reader),
                          memory_order_relaxed);
}

static bool clean(Job* self) {
    Task* task = self->task;
    self->cleaner =
        cleaner_new(self->request, self->reader, task->output_type, task_name(task), self->error);
    if (self->cleaner == NULL) {
        return false;
    }
    self->spectrogram = task->paths[PRODUCT_PLOT] != NULL ? spectrogram_new(&task->source) : NULL;
    task->source.frames = 0;
    for (Block block; cleaner_next(self->cleaner, &block);) {
        if (!write_block(self, &block)) {
            return false;
        }
        observe(self, &block);
    }
    return audio_reader_check(self->reader, self->error);
}

static bool finish_outputs(Job* self) {
    for (int product = 0; product < SOUND_COUNT && *self->error == NULL; product++) {
        if (self->writers[product] != NULL) {
            audio_writer_finish(self->writers[product], self->error);
        }
    }
    if (*self->error == NULL && self->spectrogram != NULL) {
        picture_draw(self->sinks[PRODUCT_PLOT], self->spectrogram, task_name(self->task),
                     self->error);
    }
    return *self->error == NULL;
}

/// One new file, made from a file that is still there, is left to the system's cache, as by cp.
static bool must_outlast_a_power_cut(const Job* self, Product product) {
    const Task* task = self->task;
    return self->request->is_batch || task->exists[product] || g_str_equal(task->input, "-") ||
           !g_file_test(task->input, G_FILE_TEST_IS_REGULAR);
}

static bool save(Job* self, Product product) {
    Sink* sink = self->sinks[product];
    const Entry entry = {.product = product,
                         .is_whole = audio_reader_damage(self->reader) == NULL,
                         .input = self->task->input_digest,
                         .output = wants_digests(self) ? digest_descriptor(sink_descriptor(sink))
                                                       : (Digest){""}};
    if (product == PRODUCT_CLEANED) {
        self->task->output_digest = entry.output;
    }
    return (must_outlast_a_power_cut(self, product) ? sink_sync : sink_flush)(sink, self->error) &&
           (self->journal == NULL || journal_add(self->journal, &entry, self->error));
}

static void note_results(Job* self) {
    Task* task = self->task;
    task->outcome = OUTCOME_CLEANED;
    task->noise = pauses_levels(&self->pauses);
    task->clipped = audio_writer_clipped(self->writers[PRODUCT_CLEANED]);
    if (task->clipped > 0) {
        task_warn(task,
                  "samples clipped, being over full scale in the input: %" PRIu64
                  "; WAV of float samples would hold them",
                  task->clipped);
    }
    if (task->tally.readings_unrepaired > 0) {
        task_warn(
            task,
            "memory faults left weights unrepaired during %.0f%% of it, so it may be cleaned less "
            "or not at all",
            ceil(100.0 * (double)task->tally.readings_unrepaired / (double)task->tally.readings));
    }
    if (cleaner_invalid_samples(self->cleaner) > 0) {
        task_warn(task, "samples taken as silence, being NaN or infinite: %" PRIu64,
                  cleaner_invalid_samples(self->cleaner));
    }
}

static void note_damage(Job* self) {
    Task* task = self->task;
    const char* damage = audio_reader_damage(self->reader);
    audio_reader_list_oddities(self->reader, task->warnings);
    if (damage != NULL && task->outcome == OUTCOME_CLEANED) {
        audio_fail(self->error, task_name(task), "%s; cleaned the %.3f s that could be read",
                   damage, (double)task->source.frames / task->source.rate_hz);
    } else if (damage != NULL) {
        audio_fail(self->error, task_name(task), "%s", damage);
    }
    task->outcome = damage != NULL ? OUTCOME_TRUNCATED : task->outcome;
}

/// The journal and the report are written before any output has its name, so that no kill leaves a
/// file that they lack. The cleaned file is named last, so that when it is there, all are.
static bool commit(Job* self) {
    Task* task = self->task;
    // In this order, a signal either stops the task here or waits until it has been announced.
    task->is_committing = true;
    if (interrupt_is_held()) {
        return audio_fail(self->error, task_name(task), "stopped");
    }
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        if (self->sinks[product] != NULL && !save(self, (Product)product)) {
            return false;
        }
    }
    note_results(self);
    note_damage(self);
    task->is_reported = self->report != NULL && report_add(self->report, task, NULL);
    for (int product = PRODUCT_COUNT - 1; product >= 0; product--) {
        GError* error = NULL;
        if (self->sinks[product] != NULL && !sink_publish(self->sinks[product], &error)) {
            g_clear_error(self->error);
            *self->error = error;
            task->is_reported = false;
            return false;
        }
    }
    return true;
}

static bool perform(Job* self) {
    if (*self->error != NULL || !open_input(self) || !choose_types(self) || !check_outputs(self)) {
        return *self->error == NULL;
    }
    carry_metadata(self);
    if (self->request->dry_run) {
        note_damage(self);
        return true;
    }
    return open_outputs(self) && clean(self) && finish_outputs(self) && commit(self);
}

/// Returns false if the task is to be tried again later.
static bool lock_output(const Request* request, const Journal* journal, Task* task, int* lock) {
    const char* path = task->paths[PRODUCT_CLEANED];
    if (!request->resume || request->dry_run || path == NULL) {
        return true;
    }
    g_autofree char* name =
        g_build_filename("/", path + strlen(request->targets[PRODUCT_CLEANED]), NULL);
    const bool waits = task->was_put_off;
    task->was_put_off = true;
    return journal_lock(journal, name, waits, lock);
}

static void run(const Request* request, Journal* journal, Report* report, Task* task) {
    g_autoptr(GArray) removed = g_array_new(FALSE, FALSE, sizeof(double));
    Job self = {.request = request,
                .journal = journal,
                .report = report,
                .task = task,
                .error = &task->error,
                .removed = removed};
    if (!perform(&self)) {
        task->outcome = OUTCOME_FAILED;
    }
    for (int product = 0; product < SOUND_COUNT; product++) {
        audio_writer_free(self.writers[product]);
        metadata_free(self.metadata[product]);
    }
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        sink_free(self.sinks[product]);
    }
    spectrogram_free(self.spectrogram);
    cleaner_free(self.cleaner);
    audio_reader_free(self.reader);
}

bool job_run(const Request* request, Journal* journal, Report* report, Task* task) {
    int lock = -1;
    const bool is_ours = lock_output(request, journal, task, &lock);
    if (is_ours && task->outcome != OUTCOME_IGNORED) {
        run(request, journal, report, task);
    }
    if (lock >= 0) {
        close(lock);
    }
    return is_ours;
}
