#include "audio/error.h"
#include "audio/inputs.h"
#include "audio/listing.h"
#include "audio/sink.h"
#include "cli/messages.h"
#include "cli/settings.h"
#include "commands.h"
#include "train/library.h"
#include "train/run.h"

#include <glib/gstdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TacetCorpus, tacet_corpus_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TacetModel, tacet_model_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TacetTrainer, tacet_trainer_free)

typedef struct {
    Words sounds[TACET_SOUND_KINDS];
    const char* output;
    const char* start;
    TacetRecipe recipe;
    uint64_t networks;
    uint64_t jobs;
    bool steady;
    bool detector;
    bool resume;
    bool force;
} Request;

static void parse(Request* request, int argc, const char** argv) {
    const Option options[] = {
        {"speech", 0, "DIR", "Clean speech; each DIR may be given many times",
         .texts = &request->sounds[TACET_SOUND_SPEECH]},
        {"studio", 0, "DIR", "The best speech, which is drawn as often as all the rest",
         .texts = &request->sounds[TACET_SOUND_STUDIO]},
        {"expressive", 0, "DIR", "Laughs, screams, whispers and singing, to be kept",
         .texts = &request->sounds[TACET_SOUND_EXPRESSIVE]},
        {"noise", 0, "DIR", "Noise with no speech in it",
         .texts = &request->sounds[TACET_SOUND_NOISE]},
        {"rooms", 0, "DIR", "Impulse responses of rooms",
         .texts = &request->sounds[TACET_SOUND_ROOM]},
        {"music", 0, "DIR", "Clean music: kept with --steady, and removed by a chain",
         .texts = &request->sounds[TACET_SOUND_MUSIC]},
        {"output", 'o', "MODEL", "The model file to write", .text = &request->output},
        {"steps", 0, "N", "Steps of RPROP, each on fresh mixtures [10000]",
         .whole = &request->recipe.steps, .minimum = 1, .maximum = 1e9},
        {"networks", 0, "N", "Networks in the chain [1, or as many as --from has]",
         .whole = &request->networks, .minimum = 1, .maximum = TACET_MAX_NETWORKS},
        {"steady", 0, NULL, "Remove only steady noise, as the music model does",
         .flag = &request->steady},
        {"detector", 0, NULL, "Make the network that tells whether there is music",
         .flag = &request->detector},
        {"long-window", 0, NULL, "Use the 30 ms transform, as fine does",
         .flag = &request->recipe.long_window},
        {"from", 0, "MODEL", "Start from voice, deep, fine, music or a model file",
         .text = &request->start},
        {"seed", 0, "N", "Fix everything random [0]", .whole = &request->recipe.seed},
        {"jobs", 'j', "N", "Threads; the result is the same for any number",
         .whole = &request->jobs, .minimum = 1, .maximum = 1024},
        {"resume", 0, NULL, "Go on from MODEL.checkpoint, if it is there",
         .flag = &request->resume},
        {"force", 'f', NULL, "Replace an existing model or checkpoint", .flag = &request->force},
        {0},
    };
    const Usage usage = {
        "train", NULL,
        "Trains a model with RPROP on mixtures of your recordings, in any format and at any rate.\n"
        "It saves MODEL.checkpoint every minute, and removes it at the end.\n",
        "  tacet train --speech voices/ --noise noises/ -o mine.model\n"
        "  tacet train --speech voices/ --noise noises/ -o mine.model --resume\n"
        "  tacet train --from deep --speech voices/ --noise my-room/ --steps 300 -o mine.model\n"
        "  tacet file --weights mine.model noisy.wav clean.wav\n",
        options};
    options_parse(&usage, NULL, argc, argv);
}

/// Lists the recordings now, so that no output can be one of them.
static bool guard_inputs(const Request* request, const char* checkpoint, GError** error) {
    for (size_t kind = 0; kind < TACET_SOUND_KINDS; ++kind) {
        for (size_t i = 0; i < request->sounds[kind].count; ++i) {
            g_autoptr(GPtrArray) found =
                audio_list((const char*[]){request->sounds[kind].items[i], NULL}, error);
            if (!found) {
                return false;
            }
        }
    }
    return inputs_check_output(checkpoint, error);
}

/// A built-in model's name means that model; `./deep` is a file of that name.
static TacetModel* load_start(const char* name) {
    const char* const* names = tacet_control_info(TACET_MODEL)->choices;
    for (size_t kind = 0; names[kind]; ++kind) {
        TacetModel* model = NULL;
        if (g_str_equal(name, names[kind])) {
            tacet_model_builtin((TacetModelKind)kind, &model);
            return need_memory(model);
        }
    }
    return settings_read_model(name);
}

/// Returns NULL if nothing is.
static const char* what_is_missing(const Request* request) {
    if (!request->sounds[TACET_SOUND_SPEECH].count) {
        return "--speech DIR: recordings of clean speech, which it mixes with the noise. Ten "
               "minutes of your own voice in a quiet room will do for --from";
    }
    if (!request->sounds[TACET_SOUND_NOISE].count) {
        return "--noise DIR: recordings of noise with no speech in them";
    }
    if (request->detector && !request->sounds[TACET_SOUND_MUSIC].count) {
        return "--music DIR for a detector";
    }
    return request->output ? NULL : "-o MODEL: the file to write";
}

static bool train(const Request* request, const char* checkpoint, GError** error) {
    if (!guard_inputs(request, checkpoint, error)) {
        return false;
    }
    const bool has_checkpoint = g_file_test(checkpoint, G_FILE_TEST_EXISTS);
    if (has_checkpoint && !request->resume && !request->force) {
        return audio_fail(
            error, checkpoint,
            "holds an unfinished run; --resume goes on with it, and --force starts again");
    }
    // Opened first, so that a bad name is refused before the work and not after it.
    g_autoptr(Sink) sink = sink_open(request->output, request->force, error);
    if (!sink) {
        return false;
    }
    g_autoptr(TacetCorpus) corpus = need_memory(tacet_corpus_new());
    for (size_t kind = 0; kind < TACET_SOUND_KINDS; ++kind) {
        if (!library_load(corpus, (TacetSoundKind)kind, request->sounds[kind],
                          (unsigned)request->jobs, error)) {
            return false;
        }
    }
    g_autoptr(TacetTrainer) trainer = NULL;
    const TacetStatus status =
        tacet_trainer_new(corpus, &request->recipe, (unsigned)request->jobs, &trainer);
    if (status != TACET_OK) {
        return audio_fail(error, request->output, "%s", tacet_status_text(status));
    }
    if ((has_checkpoint && request->resume && !training_resume(trainer, checkpoint, error)) ||
        !training_run(trainer, request->recipe.steps, checkpoint, error)) {
        return false;
    }
    g_printerr("measuring error against SNR and connections\n");
    g_autofree void* bytes = g_malloc(TACET_MODEL_MAX_BYTES);
    sink_write(sink, bytes, tacet_model_write(tacet_trainer_finish(trainer), bytes));
    if (!sink_commit(sink, error)) {
        return false;
    }
    g_unlink(checkpoint);
    return true;
}

int command_train(int argc, const char** argv) {
    Request request = {.recipe = {.steps = 10000}, .jobs = g_get_num_processors()};
    parse(&request, argc, argv);
    if (what_is_missing(&request)) {
        return refuse_usage("train needs %s", what_is_missing(&request));
    }
    if (request.steady && request.detector) {
        return refuse_usage("--steady and --detector make different models; give one");
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TacetModel) start = request.start ? load_start(request.start) : NULL;
    request.recipe.start = start;
    request.recipe.purpose = request.steady     ? TACET_KEEPS_CHANGES
                             : request.detector ? TACET_DETECTS_MUSIC
                             : start            ? tacet_model_purpose(start)
                                                : TACET_KEEPS_SPEECH;
    const unsigned networks_given = start ? tacet_model_networks(start) : 1;
    request.recipe.networks = request.networks ? (unsigned)request.networks : networks_given;
    if (request.recipe.networks < networks_given) {
        return refuse_usage("%s has %u networks, which is more than --networks", request.start,
                            networks_given);
    }
    g_autofree char* checkpoint = g_strconcat(request.output, ".checkpoint", NULL);
    return train(&request, checkpoint, &error) ? EXIT_DONE : fail("%s", error->message);
}
