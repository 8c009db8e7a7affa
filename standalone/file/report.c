#include "report.h"

#include "audio/error.h"

#include <errno.h>
#include <fcntl.h>
#include <json.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_VERSION = 1, STYLE = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE };

struct Report {
    const char* path;
    int descriptor;
    json_object* settings;
    GMutex lock; ///< json-c counts references without atomics.
};

/// JSON must be UTF-8, and a file's name need not be.
static json_object* text(const char* string) {
    if (string == NULL || *string == '\0') {
        return NULL;
    }
    g_autofree char* valid = g_utf8_make_valid(string, -1);
    return json_object_new_string(valid);
}

static json_object* number(double value, const char* format) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return isfinite(value) ? json_object_new_double_s(
                                 value, g_ascii_formatd(digits, sizeof digits, format, value))
                           : NULL;
}

static json_object* control_value(const TacetValueInfo* info, float value) {
    switch (info->kind) {
    case TACET_TOGGLE:
        return json_object_new_boolean(value > 0.0F);
    case TACET_CHOICE:
        return text(info->choices[(int)value]);
    default:
        return number((double)value, "%.7g");
    }
}

static json_object* describe_model(const TacetModel* model) {
    g_autofree void* bytes = g_malloc(TACET_MODEL_MAX_BYTES);
    const Digest digest = digest_bytes(bytes, tacet_model_write(model, bytes));
    return text(digest.text);
}

static json_object* describe_profile(const TacetProfileSet* profiles) {
    const Digest digest =
        digest_bytes(profiles->channels, profiles->count * sizeof *profiles->channels);
    return profiles->count > 0 ? text(digest.text) : NULL;
}

static json_object* describe_stretch(const Request* request) {
    if (!request_learns(request)) {
        return NULL;
    }
    json_object* stretch = json_object_new_array();
    json_object_array_add(stretch, number(request->learn_from, "%.12g"));
    json_object_array_add(stretch, number(request->learn_to, "%.12g"));
    return stretch;
}

static json_object* describe_tracks(const Request* request) {
    json_object* numbers = request->tracks != 0 ? json_object_new_array() : NULL;
    for (unsigned index = 0; index < MOST_TRACKS; index++) {
        if (request->tracks >> index & 1U) {
            json_object_array_add(numbers, json_object_new_uint64(index + 1));
        }
    }
    return numbers;
}

static json_object* describe_settings(const Request* request) {
    const Settings* settings = &request->settings;
    json_object* object = json_object_new_object();
    for (int control = 0; control < TACET_CONTROL_COUNT; control++) {
        const TacetValueInfo* info = tacet_control_info((TacetControl)control);
        if (control != TACET_LEARN && control != TACET_ENABLED) {
            json_object_object_add(object, info->symbol,
                                   control_value(info, settings->controls.values[control]));
        }
    }
    json_object_object_add(object, "weights_xxh128", describe_model(settings->model));
    json_object_object_add(object, "profile_xxh128", describe_profile(&settings->profiles));
    json_object_object_add(object, "learn", describe_stretch(request));
    json_object_object_add(object, "stream", json_object_new_boolean(request->stream));
    json_object_object_add(object, "seed", json_object_new_uint64(settings->seed));
    json_object_object_add(object, "format", text(request->extension));
    json_object_object_add(object, "encoding",
                           request->encoding ? text(audio_encoding_name(request->encoding)) : NULL);
    json_object_object_add(object, "bitrate",
                           request->bit_rate > 0 ? json_object_new_uint64(request->bit_rate)
                                                 : NULL);
    json_object_object_add(object, "tracks", describe_tracks(request));
    return object;
}

char* report_settings_text(const Request* request) {
    json_object* settings = describe_settings(request);
    // The text is what Tacet 0.2 put in its journals, for as long as the settings are the same.
    if (request->settings.weights_path != NULL) {
        json_object_object_add(settings, "model", text("voice"));
    }
    static const char* const newer[] = {"keep_music", "dereverb", "bitrate", "tracks"};
    for (size_t i = 0; i < G_N_ELEMENTS(newer); i++) {
        json_object* value = json_object_object_get(settings, newer[i]);
        if (!json_object_get_boolean(value) && !json_object_is_type(value, json_type_array)) {
            json_object_object_del(settings, newer[i]);
        }
    }
    char* result = g_strdup(json_object_to_json_string_ext(settings, STYLE));
    json_object_put(settings);
    return result;
}

static json_object* describe_file(const char* path, int type, const Digest* digest) {
    json_object* object = json_object_new_object();
    json_object_object_add(object, "path", text(path));
    json_object_object_add(object, "format", type ? text(audio_container_name(type)) : NULL);
    json_object_object_add(object, "encoding", type ? text(audio_encoding_name(type)) : NULL);
    json_object_object_add(object, "xxh128", text(digest->text));
    return object;
}

static void add_figure(json_object* line, const char* key, double value, bool is_known) {
    json_object_object_add(line, key,
                           is_known ? number(round(100.0 * value) / 100.0, "%.12g") : NULL);
}

static void add_measurements(json_object* line, const Task* task) {
    const AudioFormat* source = &task->source;
    // A dry run tells of truncation too, but reads no sound.
    const bool was_run = task->outcome == OUTCOME_CLEANED ||
                         (task->outcome == OUTCOME_TRUNCATED && task->meters.readings > 0);
    const bool is_known = source->type != 0;
    json_object_object_add(line, "rate", is_known ? json_object_new_int(source->rate_hz) : NULL);
    json_object_object_add(line, "channels",
                           is_known ? json_object_new_uint64(source->channels) : NULL);
    json_object_object_add(line, "frames",
                           is_known && source->frames >= 0 ? json_object_new_int64(source->frames)
                                                           : NULL);
    for (int meter = TACET_METER_SNR; meter < TACET_METER_COUNT; meter++) {
        add_figure(line, tacet_meter_info((TacetMeter)meter)->symbol,
                   meter_summary_value(&task->meters, (TacetMeter)meter), was_run);
    }
    add_figure(line, "noise_before", task->noise.before_db, was_run);
    add_figure(line, "noise_after", task->noise.after_db, was_run);
    json_object_object_add(line, "clipped", was_run ? json_object_new_uint64(task->clipped) : NULL);
}

bool report_add(Report* self, const Task* task, GError** error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    json_object* line = json_object_new_object();
    json_object_object_add(line, "report", json_object_new_int(REPORT_VERSION));
    json_object_object_add(line, "tacet", text(TACET_VERSION));
    json_object_object_add(line, "status", text(outcome_name(task->outcome)));
    json_object_object_add(line, "input",
                           describe_file(task->input, task->source.type, &task->input_digest));
    json_object_object_add(
        line, "output",
        describe_file(task->paths[PRODUCT_CLEANED], task->output_type, &task->output_digest));
    add_measurements(line, task);
    json_object* warnings = json_object_new_array();
    for (size_t i = 0; i < task->warnings->len; i++) {
        json_object_array_add(warnings, text(task->warnings->pdata[i]));
    }
    json_object_object_add(line, "warnings", warnings);
    json_object_object_add(line, "error", task->error != NULL ? text(task->error->message) : NULL);
    json_object_object_add(line, "settings", json_object_get(self->settings));

    // One write keeps the line whole when several processes share a report.
    g_autofree char* bytes = g_strconcat(json_object_to_json_string_ext(line, STYLE), "\n", NULL);
    json_object_put(line);
    const ssize_t count = write(self->descriptor, bytes, strlen(bytes));
    return count == (ssize_t)strlen(bytes) ||
           audio_fail_errno(error, self->path, count < 0 ? errno : ENOSPC);
}

/// `--report *.wav` must not append to a recording.
static bool holds_something_else(const char* path) {
    static const char sign[] = "{\"report\":";
    char start[sizeof sign] = "";
    FILE* file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (file == NULL) {
        return false;
    }
    const size_t count = fread(start, 1, sizeof sign - 1, file);
    fclose(file);
    return memcmp(start, sign, count) != 0;
}

Report* report_open(const Request* request, GError** error) {
    const char* path = request->report;
    const bool is_dash = g_str_equal(path, "-");
    if (!is_dash && holds_something_else(path)) {
        audio_fail(error, path, "exists, and is not a report");
        return NULL;
    }
    const int descriptor =
        is_dash ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        audio_fail_errno(error, path, errno);
        return NULL;
    }
    Report* self = g_new(Report, 1);
    *self =
        (Report){.path = path, .descriptor = descriptor, .settings = describe_settings(request)};
    return self;
}

void report_free(Report* self) {
    if (self != NULL) {
        close(self->descriptor);
        json_object_put(self->settings);
        g_free(self);
    }
}
