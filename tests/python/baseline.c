// What a C program would do in the Python package's place, for bench.py to time beside it.
#include <tacet/denoiser.h>

/// `in` and `out` hold one channel after another. With `block` 0 it is a whole recording.
TACET_API bool clean(TacetModelKind kind, double rate_hz, unsigned channels, size_t frames,
                     size_t block, const float* in, float* out);

bool clean(TacetModelKind kind, double rate_hz, unsigned channels, size_t frames, size_t block,
           const float* in, float* out) {
    const bool is_whole = block == 0;
    TacetModel* model = NULL;
    TacetStatus status = is_whole ? tacet_model_builtin(kind, &model) : TACET_OK;
    const TacetSetup setup = {rate_hz, channels, model, .offline = is_whole};
    TacetDenoiser* denoiser = NULL;
    if (status == TACET_OK) {
        status = tacet_denoiser_new(&setup, &denoiser);
    }
    const size_t last = (channels - 1) * frames;
    if (status == TACET_OK) {
        tacet_denoiser_set(denoiser, TACET_MODEL, (float)kind);
        if (is_whole) {
            block = (size_t)rate_hz / 50;
            status = tacet_denoiser_prime(denoiser, (const float*[]){in, in + last}, frames);
        }
    }
    for (size_t at = 0; status == TACET_OK && at + block <= frames; at += block) {
        const size_t shown = at + tacet_denoiser_priming_frames(denoiser);
        if (is_whole && shown + block <= frames) {
            tacet_denoiser_look_ahead(denoiser, (const float*[]){in + shown, in + last + shown},
                                      block);
        }
        tacet_denoiser_process(denoiser, (const float*[]){in + at, in + last + at},
                               (float*[]){out + at, out + last + at}, block);
    }
    tacet_denoiser_free(denoiser);
    tacet_model_free(model);
    return status == TACET_OK;
}
