/// The code and the kernels that one denoiser's guard works with. It holds no weights.
#ifndef TACET_GUARD_CODER_H
#define TACET_GUARD_CODER_H

#include "guard/checksum.h"
#include "guard/coded.h"
#include "guard/locate.h"
#include "net/matmul.h"

typedef struct {
    union {
        TacetCode code;
        TACET_CHECKSUM_PADDING(sizeof(TacetCode));
    };
    TacetChecksum code_checksum;
    TacetLocator locator;
    const TacetCodeKernel* codec;
    const TacetLocateKernel* locate;
    const TacetChecksumKernel* checksum;
    const TacetCodedKernel* coded;
    const TacetMatmulKernel* matmul;
} TacetCoder;

/// `cpu` is resolved.
void tacet_coder_init(TacetCoder* self, TacetCpu cpu);

/// Checks the code's matrices, and makes them again from their seed if they have changed.
void tacet_coder_check(TacetCoder* self);

#endif
