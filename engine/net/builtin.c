#include "builtin_models.h"

#include <tacet/model.h>

#include <stdint.h>

// The assembler includes each file as it is, which needs no generator and serves cross builds.
#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\n"                                                               \
            "tacet_" #name "_start: .incbin \"" TACET_MODEL_FOLDER "/" #name ".model\"\n"          \
            "tacet_" #name "_end:\n"                                                               \
            ".popsection");                                                                        \
    extern __attribute__((visibility("hidden"))) const uint8_t tacet_##name##_start[];             \
    extern __attribute__((visibility("hidden"))) const uint8_t tacet_##name##_end[]

EMBED(voice);
EMBED(deep);
EMBED(music);

TacetStatus tacet_model_builtin(TacetModelKind kind, TacetModel** out) {
    const uint8_t* const starts[] = {tacet_voice_start, tacet_deep_start, tacet_music_start,
                                     tacet_deep_start};
    const uint8_t* const ends[] = {tacet_voice_end, tacet_deep_end, tacet_music_end,
                                   tacet_deep_end};
    if ((unsigned)kind >= TACET_MODEL_COUNT) {
        *out = NULL;
        return TACET_NOT_A_MODEL;
    }
    return tacet_model_parse(starts[kind], (uintptr_t)ends[kind] - (uintptr_t)starts[kind], out);
}
