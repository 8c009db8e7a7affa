#include "guard/coder.h"

static void build_code(TacetCoder* self) {
    self->codec->build(&self->code);
    self->checksum->blocks(self->blocks, TACET_CHECKSUM_BLOCKS(sizeof self->code),
                           &self->code_checksum);
}

void tacet_coder_init(TacetCoder* self, TacetCpu cpu) {
    self->codec = TACET_CHOOSE(tacet_code, cpu);
    self->locate = TACET_CHOOSE(tacet_locate, cpu);
    self->checksum = TACET_CHOOSE(tacet_checksum, cpu);
    self->coded = TACET_CHOOSE(tacet_coded, cpu);
    self->matmul = TACET_CHOOSE(tacet_matmul, cpu);
    build_code(self);
}

void tacet_coder_check(TacetCoder* self) {
    TacetChecksum checksum;
    self->checksum->blocks(self->blocks, TACET_CHECKSUM_BLOCKS(sizeof self->code), &checksum);
    if (!tacet_checksums_match(&checksum, &self->code_checksum)) {
        build_code(self);
    }
}
