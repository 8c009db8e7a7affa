#include "job.h"

#include "audio/error.h"
#include "audio/metadata/carry.h"
#include "audio/writer.h"
#include "cleaner.h"
#include "existing.h"
#include "interrupt.h"
#include "music.h"
#include "picture.h"
#include "plot/gnuplot.h"
#include "target.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

/// The products that are sound come first.
enum { SOUND_COUNT = PRODUCT_PLOT };

typedef struct {
    const Request* request;
    const Journal* journal;
    Task* task;
    GError** error;
    AudioReader* reader;
    Cleaner* cleaner;
    int types[SOUND_COUNT];
    Metadata* metadata[SOUND_COUNT];
    AudioWriter* writers[SOUND_COUNT];
    Sink* sinks[PRODUCT_COUNT];
    Spectrogram* spectrogram;
    MusicDetector* music;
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
    if (self->request->is_batch && g_mkdir_with_parents(folder, 0777) != 0) {
        return audio_fail_errno(self->error, folder, errno);
    }
    self->sinks[product] = (product == PRODUCT_PLOT ? gnuplot_open : sink_open)(
        path, self->task->exists[product], self->error);
    if (self->sinks[product] == NULL) {
        return false;
    }
    sink_keep_as_private_as(self->sinks[product], self->task->input);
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

/// Nothing is known of what a user's own weights were trained on.
static bool would_harm_music(const Request* request) {
    return request_is_for_speech(request) && request->settings.weights_path == NULL &&
           request->settings.controls.values[TACET_REDUCTION] > 0.0F;
}

static void observe(Job* self, const Block* block) {
    Task* task = self->task;
    if (self->spectrogram != NULL) {
        spectrogram_add(self->spectrogram, block);
    }
    if (self->music != NULL) {
        music_detector_hear(self->music, block->original, block->frames);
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
    self->cleaner = cleaner_new(self->request, self->reader, task_name(task), self->error);
    if (self->cleaner == NULL) {
        return false;
    }
    if (((task->output_type ^ task->source.type) & SF_FORMAT_SUBMASK) == 0) {
        cleaner_keep_to_bits(self->cleaner, task->source.valid_bits);
    }
    self->spectrogram = task->paths[PRODUCT_PLOT] != NULL ? spectrogram_new(&task->source) : NULL;
    self->music = would_harm_music(self->request) ? music_detector_new(&task->source) : NULL;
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

/// The journal is written first, so that no output is ever there without its entry.
static bool commit(Job* self, Product product) {
    Sink* sink = self->sinks[product];
    const Entry entry = {.product = product,
                         .is_whole = audio_reader_damage(self->reader) == NULL,
                         .input = self->task->input_digest,
                         .output = wants_digests(self) ? digest_descriptor(sink_descriptor(sink))
                                                       : (Digest){""}};
    if (!sink_check(sink, self->error) ||
        (self->journal != NULL && !journal_add(self->journal, &entry, self->error)) ||
        !(must_outlast_a_power_cut(self, product) ? sink_commit : sink_publish)(sink,
                                                                                self->error)) {
        return false;
    }
    if (product == PRODUCT_CLEANED) {
        self->task->output_digest = entry.output;
    }
    return true;
}

/// The cleaned file comes last, so that when it is there, all are.
static bool commit_outputs(Job* self) {
    // In this order, a signal either stops the task here or waits until it has been reported.
    self->task->is_committing = true;
    if (interrupt_is_held()) {
        return audio_fail(self->error, task_name(self->task), "stopped");
    }
    for (int product = PRODUCT_COUNT - 1; product >= 0; product--) {
        if (self->sinks[product] != NULL && !commit(self, (Product)product)) {
            return false;
        }
    }
    return true;
}

static void note_results(Job* self) {
    Task* task = self->task;
    task->outcome = OUTCOME_CLEANED;
    task->noise = pauses_levels(&self->pauses);
    task->clipped = audio_writer_clipped(self->writers[PRODUCT_CLEANED]);
    if (task->clipped > 0) {
        task_warn(task, "samples clipped: %" PRIu64 "; --encoding float would hold them",
                  task->clipped);
    }
    if (self->music != NULL && music_detector_is_convinced(self->music)) {
        task_warn(task,
                  "this looks like music, which a speech model takes for noise; use --model music");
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

static bool perform(Job* self) {
    if (*self->error != NULL || !open_input(self) || !choose_types(self) || !check_outputs(self)) {
        return *self->error == NULL;
    }
    carry_metadata(self);
    if (!self->request->dry_run) {
        if (!open_outputs(self) || !clean(self) || !finish_outputs(self) || !commit_outputs(self)) {
            return false;
        }
        note_results(self);
    }
    note_damage(self);
    return true;
}

void job_run(const Request* request, const Journal* journal, Task* task) {
    g_autoptr(GArray) removed = g_array_new(FALSE, FALSE, sizeof(double));
    Job self = {.request = request,
                .journal = journal,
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
    music_detector_free(self.music);
    spectrogram_free(self.spectrogram);
    cleaner_free(self.cleaner);
    audio_reader_free(self.reader);
}
