// A model that loads is written back byte for byte, and gives finite sound or is a detector.
#include "fuzz.h"

#include "base/bytes.h"

#include <tacet/denoiser.h>

#include <math.h>
#include <string.h>

enum { HASH_BYTES = 8, FRAMES = 800 };

static void run(const TacetModel* model) {
    TacetDenoiser* denoiser = NULL;
    const TacetSetup setup = {.rate_hz = 8000, .channels = 1, .model = model};
    const TacetStatus status = tacet_denoiser_new(&setup, &denoiser);
    if (tacet_model_purpose(model) == TACET_DETECTS_MUSIC) {
        require(status == TACET_ONLY_DETECTS && denoiser == NULL);
        return;
    }
    require(status == TACET_OK);
    float samples[FRAMES];
    for (size_t i = 0; i < FRAMES; i++) {
        samples[i] = sinf((float)(i * i));
    }
    tacet_denoiser_process(denoiser, (const float*[]){samples}, (float*[]){samples}, FRAMES);
    for (size_t i = 0; i < FRAMES; i++) {
        require(isfinite(samples[i]));
    }
    tacet_denoiser_free(denoiser);
}

static void load(const uint8_t* bytes, size_t size) {
    static uint8_t written[TACET_MODEL_MAX_BYTES];
    TacetModel* model = NULL;
    const TacetStatus status = tacet_model_parse(bytes, size, &model);
    require((status == TACET_OK) == (model != NULL));
    if (model != NULL) {
        require(tacet_model_write(model, written) == size && memcmp(written, bytes, size) == 0);
        run(model);
    }
    tacet_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    load(bytes, size);
    // A fuzzer would never find the checksum, and so never reach what lies behind it.
    if (size >= HASH_BYTES) {
        uint8_t* summed = malloc(size);
        require(summed != NULL);
        memcpy(summed, bytes, size);
        uint8_t* hash = summed + size - HASH_BYTES;
        tacet_put(&hash, tacet_hash(TACET_HASH_START, bytes, size - HASH_BYTES), HASH_BYTES);
        load(summed, size);
        free(summed);
    }
    return 0;
}
