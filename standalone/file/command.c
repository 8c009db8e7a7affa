#include "commands.h"

#include "audio/format.h"
#include "batch.h"
#include "cli/messages.h"
#include "heap.h"
#include "plan.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_JOBS = 256 };

static const char* const formats[] = {"wav", "rf64", "w64",  "aiff", "caf", "flac",
                                      "au",  "ogg",  "opus", "mp3",  "aac", "m4a",
                                      "mp4", "mov",  "mkv",  "webm", NULL};
static const char* const encodings[] = {"pcm8",   "pcm16", "pcm24", "pcm32", "float",
                                        "double", "ulaw",  "alaw",  NULL};

static const char description[] =
    "Cleans the file IN into OUT, or any number of files and folders into the folder DIR. '-' is\n"
    "standard input or output. Length, timing, sample format and metadata are kept, and an input\n"
    "is never overwritten. Without --stream, the default model is fine.\n";

static const char examples[] = "  tacet file noisy.wav clean.wav\n"
                               "  tacet file --learn 0:2.5 --model music tape.flac clean.flac\n"
                               "  tacet file archive -o cleaned --resume --report report.jsonl\n"
                               "  tacet file talk.mp4 clean.mp4\n";

static int read_stretch(Request* request, const char* text) {
    g_auto(GStrv) times = g_strsplit(text, ":", -1);
    double* seconds[] = {&request->learn_from, &request->learn_to};
    bool is_valid = g_strv_length(times) == G_N_ELEMENTS(seconds);
    for (size_t i = 0; is_valid && i < G_N_ELEMENTS(seconds); i++) {
        char* end = NULL;
        *seconds[i] = g_ascii_strtod(g_strdelimit(times[i], ",", '.'), &end);
        is_valid = end != times[i] && *end == '\0' && *seconds[i] >= 0.0 && *seconds[i] < 1e9;
    }
    if (!is_valid || request->learn_to - request->learn_from < 0.5) {
        return refuse_usage("--learn takes START:END in seconds, at least half a second apart, "
                            "such as 0:2.5; not '%s'",
                            text);
    }
    return request->settings.profile_path == NULL
               ? EXIT_DONE
               : refuse_usage("give --learn or --profile, not both");
}

static int read_tracks(Request* request, Words numbers) {
    for (size_t i = 0; i < numbers.count; i++) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(numbers.items[i], 10, 1, MOST_TRACKS, &number, NULL)) {
            return refuse_usage("--track takes a whole number from 1 to %d, not '%s'", MOST_TRACKS,
                                numbers.items[i]);
        }
        request->tracks |= UINT64_C(1) << (number - 1);
    }
    return EXIT_DONE;
}

static bool is_folder(const char* path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "/");
}

static int check_batch(const Request* request) {
    for (size_t i = 0; i < request->inputs.count; i++) {
        if (g_str_equal(request->inputs.items[i], "-")) {
            return refuse_usage("standard input has no name to keep; use 'tacet file - OUT'");
        }
    }
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        const char* target = request->targets[product];
        if (target != NULL && !is_folder(target) &&
            (audio_container_of_name(target) != 0 || g_str_has_suffix(target, ".png") ||
             g_str_equal(target, "-") || *target == '\0')) {
            return refuse_usage("with -o, '%s' must be a folder; for one file, use "
                                "'tacet file IN OUT'",
                                target);
        }
    }
    return request->inputs.count > 0 ? EXIT_DONE : refuse_usage("name a file or folder to clean");
}

static int check_single(Request* request) {
    if (request->inputs.count != 2) {
        return refuse_usage("give IN and OUT, or any number of inputs and -o DIR");
    }
    const char* output = request->inputs.items[--request->inputs.count];
    request->targets[PRODUCT_CLEANED] = output;
    if (is_folder(request->inputs.items[0]) || is_folder(output)) {
        return refuse_usage("to clean from or into a folder, use 'tacet file IN... -o DIR'");
    }
    if (g_str_equal(output, "-") && isatty(STDOUT_FILENO) && !request->dry_run) {
        return refuse_usage("standard output is a terminal; pipe it, or name a file");
    }
    return request->resume ? refuse_usage("--resume works with -o DIR") : EXIT_DONE;
}

static int parse(Request* request, int argc, const char** argv) {
    const char** targets = request->targets;
    const char* stretch = NULL;
    Words tracks = {0};
    int format = -1;
    int encoding = -1;
    const Option options[] = {
        {"output", 'o', "DIR", "Clean every input into this folder, which mirrors them",
         .text = &targets[PRODUCT_CLEANED]},
        {"jobs", 'j', "N",
         "Files, or minutes of a long file, to clean at a time [one for each processor]",
         .whole = &request->jobs, .minimum = 1, .maximum = MOST_JOBS},
        {"force", 'f', NULL, "Replace outputs that exist", .flag = &request->force},
        {"resume", 0, NULL, "Skip files finished from the same input and settings",
         .flag = &request->resume},
        {"dry-run", 'n', NULL, "List what would be done, and write nothing",
         .flag = &request->dry_run},
        {"format", 0, "NAME",
         "Write wav, rf64, w64, aiff, caf, flac, au, ogg, opus, mp3, aac, m4a, mp4, mov, mkv or "
         "webm, whatever the extension",
         .choice = &format, .choices = formats},
        {"encoding", 0, "NAME",
         "Write pcm8, pcm16, pcm24, pcm32, float, double, ulaw or alaw, whatever the input's "
         "samples",
         .choice = &encoding, .choices = encodings},
        {"bitrate", 0, "KBPS", "Bit rate of lossy output [no lower than the input's]",
         .whole = &request->bit_rate, .minimum = 6, .maximum = 6144},
        {"track", 0, "N", "Clean only this sound track, counting from 1; may be repeated [all]",
         .texts = &tracks},
        {"learn", 0, "START:END", "Learn the noise from these seconds of each file",
         .text = &stretch},
        {"stream", 0, NULL, "Do not look ahead; give what the plugin gives, without its delay",
         .flag = &request->stream},
        {"residual", 0, "FILE", "Save what was removed; with -o, name a folder",
         .text = &targets[PRODUCT_RESIDUAL]},
        {"plot", 0, "FILE.png", "Draw spectrograms before and after; with -o, name a folder",
         .text = &targets[PRODUCT_PLOT]},
        {"report", 0, "FILE", "Append a line of JSON for each file", .text = &request->report},
        {"quiet", 'q', NULL, "Show only warnings and errors", .flag = &request->quiet},
        {0},
    };
    const Usage usage = {"file", "IN OUT | IN... -o DIR", description, examples, options};
    request->jobs = MIN(g_get_num_processors(), MOST_JOBS);
    request->inputs =
        settings_parse_offline(&usage, argc, argv, &request->stream, &request->settings);
    request->is_batch = targets[PRODUCT_CLEANED] != NULL;
    request->extension = format < 0 ? NULL : formats[format];
    request->encoding = encoding < 0 ? 0 : audio_encoding_of_name(encodings[encoding]);
    if ((stretch != NULL && read_stretch(request, stretch) != EXIT_DONE) ||
        read_tracks(request, tracks) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    return request->is_batch ? check_batch(request) : check_single(request);
}

int command_file(int argc, const char** argv) {
    heap_use_huge_page();
    Request request = {0};
    const int status = parse(&request, argc, argv);
    if (status != EXIT_DONE) {
        return status;
    }
    // A limit on file size then fails one write, as a full disk does.
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(Journal) journal = request.is_batch ? journal_open(&request) : NULL;
    g_autoptr(GPtrArray) tasks = plan_tasks(&request, journal);
    return tasks != NULL ? batch_run(&request, journal, tasks) : EXIT_FAILED;
}
