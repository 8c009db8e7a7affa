#include "live/recording.h"

#include "audio/format.h"
#include "audio/inputs.h"
#include "audio/sink.h"
#include "cli/messages.h"

#include <tacet/denoiser.h>

#include <unistd.h>

static bool is_stream(const char* path) {
    return g_str_equal(path, "-") ||
           (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

bool recording_has_reader(const Recording* self) {
    return (self->paths[TRACK_CLEAN] && is_stream(self->paths[TRACK_CLEAN])) ||
           (self->paths[TRACK_RAW] && is_stream(self->paths[TRACK_RAW]));
}

/// A name such as talk.wav promises a header.
static bool is_bare(const Recording* self, const char* path) {
    return self->is_headerless && path && audio_container_of_name(path) == 0;
}

int recording_type(const Recording* self, const char* path) {
    const int named = audio_container_of_name(path);
    const bool is_piped = named == 0 && is_stream(path);
    const int container = is_bare(self, path) ? SF_FORMAT_RAW | SF_ENDIAN_LITTLE
                          : is_piped          ? SF_FORMAT_WAV
                                              : named;
    const int usual = named == 0 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24;
    const bool is_fit = container != 0 && (container & SF_FORMAT_SUBMASK) == 0;
    return is_fit ? container | (self->encoding ? self->encoding : usual) : 0;
}

static int check_path(const Recording* self, const char* path) {
    if (g_str_equal(path, "-") && isatty(STDOUT_FILENO)) {
        return refuse_usage("standard output is a terminal; pipe the audio to a program");
    }
    const SF_INFO info = {
        .samplerate = TACET_MIN_RATE, .channels = 1, .format = recording_type(self, path)};
    if (!sf_format_check(&info)) {
        return refuse_usage(
            "%s: record to .wav, .aiff, .caf or .w64, or to .flac as pcm16 or pcm24", path);
    }
    // Opening a named pipe would wait for its reader, and closing it would then end the stream.
    if (is_stream(path) && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return EXIT_DONE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Sink) trial = sink_open(path, self->replace, &error);
    return trial ? EXIT_DONE : fail("%s", error->message);
}

int recording_check(const Recording* self) {
    if (self->is_headerless && !is_bare(self, self->paths[TRACK_CLEAN]) &&
        !is_bare(self, self->paths[TRACK_RAW])) {
        return refuse_usage("--headerless needs --record with - or a name such as talk.pcm");
    }
    if (self->paths[TRACK_CLEAN] && self->paths[TRACK_RAW]) {
        g_autofree char* clean = resolve_path(self->paths[TRACK_CLEAN]);
        g_autofree char* raw = resolve_path(self->paths[TRACK_RAW]);
        if (g_str_equal(clean, raw)) {
            return refuse_usage("--record and --record-raw need different files");
        }
    }
    int status = EXIT_DONE;
    for (Track track = 0; track < TRACK_COUNT && status == EXIT_DONE; ++track) {
        status = self->paths[track] ? check_path(self, self->paths[track]) : EXIT_DONE;
    }
    return status;
}
