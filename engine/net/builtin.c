#include "builtin_models.h"
#include "net/model.h"

#include <stdint.h>

#if defined(_WIN32)
#define READ_ONLY ".section .rdata\n"
#define BACK ".text"
#define HIDDEN
#else
#define READ_ONLY ".pushsection .rodata\n"
#define BACK ".popsection"
#define HIDDEN __attribute__((visibility("hidden")))
#endif

// The assembler includes each file as it is, which needs no generator and serves cross builds.
#define EMBED(name)                                                                                \
    __asm__(READ_ONLY "tacet_" #name "_start: .incbin \"" TACET_MODEL_FOLDER "/" #name             \
                      ".model\"\n"                                                                 \
                      "tacet_" #name "_end:\n" BACK);                                              \
    extern HIDDEN const uint8_t tacet_##name##_start[];                                            \
    extern HIDDEN const uint8_t tacet_##name##_end[]

EMBED(voice);
EMBED(deep);
EMBED(music);
EMBED(fine);
EMBED(detector);
EMBED(long_detector);

static TacetStatus unpack(const uint8_t* start, const uint8_t* end, TacetModel** out) {
    return tacet_model_unpack(start, (uintptr_t)end - (uintptr_t)start, out);
}

TacetStatus tacet_model_builtin(TacetModelKind kind, TacetModel** out) {
    const uint8_t* const files[TACET_MODEL_COUNT][2] = {{tacet_voice_start, tacet_voice_end},
                                                        {tacet_deep_start, tacet_deep_end},
                                                        {tacet_music_start, tacet_music_end},
                                                        {tacet_fine_start, tacet_fine_end}};
    if ((unsigned)kind >= TACET_MODEL_COUNT) {
        *out = NULL;
        return TACET_NOT_A_MODEL;
    }
    return unpack(files[kind][0], files[kind][1], out);
}

TacetStatus tacet_model_detector(TacetTransform transform, TacetModel** out) {
    return transform == TACET_LONG_TRANSFORM
               ? unpack(tacet_long_detector_start, tacet_long_detector_end, out)
               : unpack(tacet_detector_start, tacet_detector_end, out);
}

size_t tacet_builtin_latency(TacetModelKind kind, double rate_hz) {
    return tacet_transform_latency(
        kind == TACET_MODEL_FINE ? TACET_LONG_TRANSFORM : TACET_SHORT_TRANSFORM, rate_hz);
}
