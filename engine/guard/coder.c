#include "guard/coder.h"

static void build_code(TacetCoder* self) {
    self->codec->build(&self->code);
    self->seal->blocks(self->blocks, TACET_SEAL_BLOCKS(sizeof self->code), &self->code_seal);
}

void tacet_coder_init(TacetCoder* self, TacetCpu cpu) {
    self->codec = TACET_CHOOSE(tacet_code, cpu);
    self->locate = TACET_CHOOSE(tacet_locate, cpu);
    self->seal = TACET_CHOOSE(tacet_seal, cpu);
    self->coded = TACET_CHOOSE(tacet_coded, cpu);
    self->connect = TACET_CHOOSE(tacet_connect, cpu);
    build_code(self);
}

void tacet_coder_check(TacetCoder* self) {
    TacetSeal seal;
    self->seal->blocks(self->blocks, TACET_SEAL_BLOCKS(sizeof self->code), &seal);
    if (!tacet_seals_match(&seal, &self->code_seal)) {
        build_code(self);
    }
}
