#include "train/library.h"

#include "audio/clip.h"
#include "audio/error.h"
#include "audio/listing.h"
#include "cli/messages.h"

static const char* const kind_names[TACET_SOUND_KINDS] = {"speech", "noise",  "rooms",
                                                          "music",  "studio", "expressive"};

typedef struct {
    const char* path;
    AudioClip* clip;
    GError* error;
} Decoding;

static void decode(gpointer job, gpointer unused G_GNUC_UNUSED) {
    Decoding* decoding = job;
    decoding->clip = audio_clip_load(decoding->path, TACET_TRAINING_RATE, true, &decoding->error);
}

static bool add(TacetCorpus* corpus, TacetSoundKind kind, const Decoding* decoding, size_t* frames,
                GError** error) {
    if (!decoding->clip) {
        g_propagate_error(error, g_error_copy(decoding->error));
        return false;
    }
    const TacetStatus status =
        tacet_corpus_add(corpus, kind, decoding->clip->samples, decoding->clip->frames);
    if (status == TACET_TOO_LITTLE_AUDIO) {
        warning("%s: silent, so left out", decoding->path);
        return true;
    }
    *frames += decoding->clip->frames;
    return status == TACET_OK || audio_fail(error, decoding->path, "%s", tacet_status_text(status));
}

/// A few files at a time bounds the memory that decoded audio takes.
static bool load_some(TacetCorpus* corpus, TacetSoundKind kind, char** paths, size_t count,
                      unsigned threads, size_t* frames, GError** error) {
    g_autofree Decoding* decodings = g_new0(Decoding, count);
    GThreadPool* pool = g_thread_pool_new(decode, NULL, (gint)threads, FALSE, NULL);
    for (size_t i = 0; i < count; ++i) {
        decodings[i].path = paths[i];
        g_thread_pool_push(pool, &decodings[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    bool added = true;
    for (size_t i = 0; i < count; ++i) {
        added = added && add(corpus, kind, &decodings[i], frames, error);
        audio_clip_free(decodings[i].clip);
        g_clear_error(&decodings[i].error);
    }
    return added;
}

bool library_load(TacetCorpus* corpus, TacetSoundKind kind, Words paths, unsigned threads,
                  GError** error) {
    size_t frames = 0;
    size_t files = 0;
    for (size_t path = 0; path < paths.count; ++path) {
        g_autoptr(GPtrArray) found = audio_list((const char*[]){paths.items[path], NULL}, error);
        if (!found) {
            return false;
        }
        const size_t frames_before = frames;
        const size_t at_once = 8 * (size_t)threads;
        for (size_t first = 0; first < found->len; first += at_once) {
            if (!load_some(corpus, kind, (char**)found->pdata + first,
                           MIN(at_once, found->len - first), threads, &frames, error)) {
                return false;
            }
        }
        if (frames == frames_before) {
            return audio_fail(error, paths.items[path], "no sound to train on");
        }
        files += found->len;
    }
    if (files > 0) {
        g_printerr("%s: %zu files, %.1f minutes\n", kind_names[kind], files,
                   (double)frames / (60.0 * TACET_TRAINING_RATE));
    }
    return true;
}
