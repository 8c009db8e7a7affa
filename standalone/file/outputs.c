#include "outputs.h"

#include "audio/error.h"
#include "audio/metadata/carry.h"
#include "audio/privacy.h"
#include "plot/gnuplot.h"
#include "target.h"

static bool is_wanted(const Outputs* self, Product product) {
    return self->task->paths[product] != NULL;
}

static bool choose_formats(Outputs* self, Product product) {
    Task* task = self->task;
    AudioTrack* formats = self->formats[product];
    for (unsigned i = 0; i < self->tracks->count; i++) {
        const AudioFormat* source = audio_reader_format(self->tracks->items[i].reader);
        if (!target_format(self->request, task, product, source, &formats[i].format)) {
            return false;
        }
    }
    const int type = formats->format.type;
    if (self->tracks->count > 1 &&
        !(audio_is_movie(type) && audio_reader_movie(self->tracks->items->reader) != NULL)) {
        return audio_fail(&task->error, task_name(task),
                          "%s holds one sound track, and there are %u; choose one with --track",
                          audio_container_name(type), self->tracks->count);
    }
    const bool is_pointless = self->request->bit_rate > 0 && !self->request->is_batch &&
                              product == PRODUCT_CLEANED && !audio_is_lossy(type);
    return !is_pointless ||
           audio_fail(&task->error, task->paths[product],
                      "--bitrate is for lossy output, and this is %s", audio_encoding_name(type));
}

bool outputs_choose_formats(Outputs* self) {
    for (Product product = 0; product < (Product)SOUND_COUNT; product++) {
        if (is_wanted(self, product) && !choose_formats(self, product)) {
            return false;
        }
    }
    self->task->output_type = self->formats[PRODUCT_CLEANED]->format.type;
    return true;
}

void outputs_choose_bit_rates(Outputs* self) {
    for (unsigned i = 0; i < self->tracks->count; i++) {
        int64_t source_rate = 0;
        for (Product product = 0; product < (Product)SOUND_COUNT; product++) {
            AudioTrack* track = &self->formats[product][i];
            track->bit_rate = 1000 * (int64_t)self->request->bit_rate;
            if (is_wanted(self, product) && audio_is_lossy(track->format.type) &&
                track->bit_rate + source_rate == 0) {
                source_rate = audio_reader_bit_rate(self->tracks->items[i].reader);
            }
            track->source_bit_rate = source_rate;
        }
    }
}

static bool open_sink(Outputs* self, Product product) {
    Task* task = self->task;
    const char* path = task->paths[product];
    g_autofree char* folder = g_path_get_dirname(path);
    g_autofree char* input_folder = g_path_get_dirname(task->input);
    if (self->request->is_batch &&
        !privacy_make_folder(folder, input_folder, task->depth, &task->error)) {
        return false;
    }
    self->sinks[product] = (product == PRODUCT_PLOT ? gnuplot_open : sink_open)(
        path, task->exists[product], &task->error);
    // An output folder that was there already may be more open than the one that it mirrors.
    g_autofree char* model = g_strdup(task->input);
    for (unsigned level = 0; level <= task->depth && self->sinks[product] != NULL; level++) {
        sink_keep_as_private_as(self->sinks[product], model);
        g_autofree char* child = model;
        model = g_path_get_dirname(child);
    }
    return self->sinks[product] != NULL;
}

bool outputs_open(Outputs* self) {
    for (Product product = 0; product < PRODUCT_COUNT; product++) {
        if (is_wanted(self, product) && !open_sink(self, product)) {
            return false;
        }
    }
    return true;
}

/// Returns a line in the form of EBU R 98, or NULL if the samples are only copied.
static char* coding_history(const Outputs* self, const AudioFormat* format, Product product) {
    const float* controls = self->request->settings.controls.values;
    const bool is_cleaned = controls[TACET_REDUCTION] > 0.0F || controls[TACET_GATE] > 0.0F ||
                            controls[TACET_DEREVERB] > 0.0F;
    const bool is_residual = product == PRODUCT_RESIDUAL || controls[TACET_LISTEN] > 0.0F;
    const bool is_lossy = audio_is_lossy(format->type);
    if (!is_cleaned && !is_residual && !is_lossy &&
        ((format->type ^ self->task->source.type) & SF_FORMAT_SUBMASK) == 0) {
        return NULL;
    }
    static const char* const modes[] = {"multichannel", "mono", "stereo"};
    g_autofree char* algorithm =
        g_ascii_strup(is_lossy ? audio_encoding_name(format->type) : "pcm", -1);
    g_autofree char* width =
        is_lossy ? g_strdup("") : g_strdup_printf("W=%u,", 8 * audio_sample_bytes(format->type));
    const char* process = is_cleaned ? "noise reduction" : "conversion";
    return g_strdup_printf("A=%s,F=%d,%sM=%s,T=Tacet " TACET_VERSION "; %s", algorithm,
                           format->rate_hz, width,
                           modes[format->channels <= 2 ? format->channels : 0],
                           is_residual ? "removed noise" : process);
}

static void warn_of_losses(Outputs* self, GPtrArray* lost) {
    Task* task = self->task;
    const int type = task->output_type;
    const char* container = audio_container_name(type);
    if (self->metadata[PRODUCT_CLEANED]->is_ambisonic &&
        (type & SF_FORMAT_SUBMASK) != SF_FORMAT_OPUS) {
        g_ptr_array_add(lost, g_strdup("the mark that its channels are ambisonic"));
    }
    if (lost->len > 0) {
        g_ptr_array_add(lost, NULL);
        g_autofree char* names = g_strjoinv(", ", (char**)lost->pdata);
        task_warn(task, "not carried over to %s: %s", container, names);
    }
    if (self->request->encoding == 0 && target_is_coarser(&task->source, type)) {
        task_warn(task, "%s cannot hold %s samples, so they become %s", container,
                  audio_encoding_name(task->source.type), audio_encoding_name(type));
    }
    for (unsigned i = 0; i < self->tracks->count && audio_is_movie(type); i++) {
        const AudioFormat* source = audio_reader_format(self->tracks->items[i].reader);
        const char* codec = self->formats[PRODUCT_CLEANED][i].format.codec;
        if (audio_is_movie(source->type) && self->request->encoding == 0 &&
            !g_str_equal(source->codec, codec)) {
            task_warn(task, "%s cannot be written to %s, so it becomes %s", source->codec,
                      container, codec);
        }
    }
}

static bool start(Outputs* self, Product product) {
    Task* task = self->task;
    AudioTrack* tracks = self->formats[product];
    const int type = tracks->format.type;
    for (unsigned i = 0; i < self->tracks->count && audio_is_movie(type); i++) {
        tracks[i].origin = audio_reader_movie(self->tracks->items[i].reader);
    }
    g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
    g_autofree char* history = coding_history(self, &tracks->format, product);
    self->metadata[product] =
        metadata_carry(audio_reader_metadata(self->tracks->items->reader), task->source.channels,
                       family_of_type(type), history, lost);
    const AudioPlan plan = {tracks, self->tracks->count, self->metadata[product], lost};
    if (self->request->dry_run) {
        audio_writer_try(&plan, task->paths[product], &task->error);
    } else {
        self->writers[product] = audio_writer_new(self->sinks[product], &plan, &task->error);
    }
    if (task->error == NULL && product == PRODUCT_CLEANED) {
        warn_of_losses(self, lost);
    }
    return task->error == NULL;
}

bool outputs_start(Outputs* self) {
    return start(self, PRODUCT_CLEANED) &&
           (!is_wanted(self, PRODUCT_RESIDUAL) || start(self, PRODUCT_RESIDUAL));
}

bool outputs_finish(Outputs* self) {
    for (int product = 0; product < SOUND_COUNT; product++) {
        if (self->writers[product] != NULL &&
            !audio_writer_finish(self->writers[product], &self->task->error)) {
            return false;
        }
    }
    return true;
}

/// One new file, made from a file that is still there, is left to the system's cache, as by cp.
static bool must_outlast_a_power_cut(const Outputs* self, Product product) {
    const Task* task = self->task;
    return self->request->is_batch || task->exists[product] || g_str_equal(task->input, "-") ||
           !g_file_test(task->input, G_FILE_TEST_IS_REGULAR);
}

bool outputs_save(Outputs* self, Journal* journal, bool is_whole) {
    Task* task = self->task;
    for (Product product = 0; product < PRODUCT_COUNT; product++) {
        Sink* sink = self->sinks[product];
        Entry entry = {.product = product, .is_whole = is_whole, .input = task->input_digest};
        if (sink == NULL) {
            continue;
        }
        if (request_wants_digests(self->request)) {
            entry.output = digest_descriptor(sink_descriptor(sink));
        }
        if (!(must_outlast_a_power_cut(self, product) ? sink_sync : sink_flush)(sink,
                                                                                &task->error) ||
            (journal != NULL && !journal_add(journal, &entry, &task->error))) {
            return false;
        }
        task->output_digest = product == PRODUCT_CLEANED ? entry.output : task->output_digest;
    }
    return true;
}

// The cleaned file comes last, so that when it is there, all are.
bool outputs_publish(Outputs* self) {
    for (int product = PRODUCT_COUNT - 1; product >= 0; product--) {
        GError* error = NULL;
        if (self->sinks[product] != NULL && !sink_publish(self->sinks[product], &error)) {
            g_clear_error(&self->task->error);
            self->task->error = error;
            return false;
        }
    }
    return true;
}

void outputs_clear(Outputs* self) {
    for (int product = 0; product < SOUND_COUNT; product++) {
        audio_writer_free(self->writers[product]);
        metadata_free(self->metadata[product]);
    }
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        sink_free(self->sinks[product]);
    }
}
