#include "job.h"

#include "audio/error.h"
#include "existing.h"
#include "interrupt.h"
#include "outputs.h"
#include "picture.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

typedef struct {
    const Request* request;
    Journal* journal;
    Report* report;
    Task* task;
    GError** error;
    Tracks tracks;
    Outputs outputs;
    Spectrogram* spectrogram;
    Pauses pauses;
    GArray* removed;
} Job;

/// Returns whether there is work to do.
static bool check_outputs(Job* self) {
    Task* task = self->task;
    task->input_digest =
        request_wants_digests(self->request) ? digest_file(task->input) : (Digest){""};
    check_existing(self->request, self->journal, task);
    return task->error == NULL && task->outcome != OUTCOME_SKIPPED;
}

static const double* removed_from(Job* self, unsigned track, const Block* block) {
    const size_t count =
        block->frames * audio_reader_format(self->tracks.items[track].reader)->channels;
    double* removed = (void*)g_array_set_size(self->removed, (guint)count)->data;
    for (size_t i = 0; i < count; i++) {
        removed[i] = block->original[i] - block->cleaned[i];
    }
    return removed;
}

static bool write_block(Job* self, unsigned track, const Block* block) {
    const bool listens = self->request->settings.controls.values[TACET_LISTEN] > 0.0F;
    AudioWriter* residual = self->outputs.writers[PRODUCT_RESIDUAL];
    const double* removed = listens || residual != NULL ? removed_from(self, track, block) : NULL;
    return audio_writer_write_track(self->outputs.writers[PRODUCT_CLEANED], track,
                                    listens ? removed : block->cleaned, block->frames,
                                    self->error) &&
           (residual == NULL ||
            audio_writer_write_track(residual, track, removed, block->frames, self->error));
}

/// The plot and the report's figures are of the first track.
static void observe(Job* self, const Block* block) {
    Task* task = self->task;
    if (self->spectrogram != NULL) {
        spectrogram_add(self->spectrogram, block);
    }
    if (self->request->report != NULL) {
        pauses_add(&self->pauses, block, task->source.channels);
    }
    meter_summary_add(&task->meters, &block->meters);
    task->source.frames += (int64_t)block->frames;
    atomic_store_explicit(&task->progress, (float)audio_reader_progress(self->tracks.items->reader),
                          memory_order_relaxed);
}

static bool start_cleaners(Job* self) {
    for (unsigned i = 0; i < self->tracks.count && *self->error == NULL; i++) {
        tracks_start(&self->tracks, i, self->outputs.formats[PRODUCT_CLEANED][i].format.type,
                     self->request, self->task);
    }
    return *self->error == NULL;
}

static bool clean(Job* self) {
    Task* task = self->task;
    self->spectrogram = task->paths[PRODUCT_PLOT] != NULL ? spectrogram_new(&task->source) : NULL;
    task->source.frames = 0;
    unsigned track = 0;
    for (Block block; tracks_next(&self->tracks, &block, &track);) {
        if (!write_block(self, track, &block)) {
            return false;
        }
        if (track == 0) {
            observe(self, &block);
        }
    }
    return outputs_finish(&self->outputs) &&
           (self->spectrogram == NULL ||
            picture_draw(self->outputs.sinks[PRODUCT_PLOT], self->spectrogram, task_name(task),
                         self->error));
}

static void note_results(Job* self) {
    Task* task = self->task;
    task->outcome = OUTCOME_CLEANED;
    task->noise = pauses_levels(&self->pauses);
    task->clipped = audio_writer_clipped(self->outputs.writers[PRODUCT_CLEANED]);
    if (task->clipped > 0) {
        task_warn(task,
                  "samples clipped, being over full scale in the input: %" PRIu64
                  "; WAV of float samples would hold them",
                  task->clipped);
    }
    if (task->meters.readings_unrepaired > 0) {
        task_warn(
            task,
            "memory faults left weights unrepaired during %.0f%% of it, so it may be cleaned less "
            "or not at all",
            ceil(100.0 * (double)task->meters.readings_unrepaired / (double)task->meters.readings));
    }
    const uint64_t invalid = tracks_invalid_samples(&self->tracks);
    if (invalid > 0) {
        task_warn(task, "samples taken as silence, being NaN or infinite: %" PRIu64, invalid);
    }
}

static void note_damage(Job* self, const char* damage) {
    Task* task = self->task;
    if (audio_reader_was_unfinished(self->tracks.items->reader)) {
        task_warn(task, "its header has the wrong length, so the file's own is used");
    }
    if (damage != NULL && task->outcome == OUTCOME_CLEANED) {
        audio_fail(self->error, task_name(task), "%s; cleaned the %.3f s that could be read",
                   damage, (double)task->source.frames / task->source.rate_hz);
    } else if (damage != NULL) {
        audio_fail(self->error, task_name(task), "%s", damage);
    }
    task->outcome = damage != NULL ? OUTCOME_TRUNCATED : task->outcome;
}

/// The journal and the report are written before any output has its name, so that no kill leaves a
/// file that they lack.
static bool commit(Job* self) {
    Task* task = self->task;
    // In this order, a signal either stops the task here or waits until it has been announced.
    task->is_committing = true;
    if (interrupt_is_held()) {
        return audio_fail(self->error, task_name(task), "stopped");
    }
    g_autofree char* damage = tracks_damage(&self->tracks);
    if (!outputs_save(&self->outputs, self->journal, damage == NULL)) {
        return false;
    }
    note_results(self);
    note_damage(self, damage);
    const bool is_reported = self->report != NULL && report_add(self->report, task, NULL);
    const bool is_named = outputs_publish(&self->outputs);
    task->is_reported = is_reported && is_named;
    return is_named;
}

static bool perform(Job* self) {
    Outputs* outputs = &self->outputs;
    if (*self->error != NULL || !tracks_open(&self->tracks, self->request, self->task) ||
        !outputs_choose_formats(outputs) || !check_outputs(self)) {
        return *self->error == NULL;
    }
    outputs_choose_bit_rates(outputs);
    if (!self->request->dry_run) {
        return outputs_open(outputs) && start_cleaners(self) && outputs_start(outputs) &&
               clean(self) && tracks_check(&self->tracks, self->task) && commit(self);
    }
    if (!outputs_start(outputs)) {
        return false;
    }
    g_autofree char* damage = tracks_damage(&self->tracks);
    note_damage(self, damage);
    return true;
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
    self.outputs = (Outputs){request, task, &self.tracks};
    if (!perform(&self)) {
        task->outcome = OUTCOME_FAILED;
    }
    outputs_clear(&self.outputs);
    spectrogram_free(self.spectrogram);
    tracks_clear(&self.tracks);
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
