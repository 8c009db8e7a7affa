/// The code and the kernels that one denoiser's guard works with. It holds no weights.
#ifndef TACET_GUARD_CODER_H
#define TACET_GUARD_CODER_H

#include "guard/coded.h"
#include "guard/locate.h"
#include "guard/seal.h"
#include "net/connect.h"

typedef struct {
    union {
        TacetCode code;
        TACET_SEAL_PADDING(sizeof(TacetCode));
    };
    TacetSeal code_seal;
    TacetLocator locator;
    const TacetCodeKernel* codec;
    const TacetLocateKernel* locate;
    const TacetSealKernel* seal;
    const TacetCodedKernel* coded;
    const TacetConnectKernel* connect;
} TacetCoder;

/// `cpu` is resolved.
void tacet_coder_init(TacetCoder* self, TacetCpu cpu);

/// Checks the code's matrices, and makes them again from their seed if they have changed.
void tacet_coder_check(TacetCoder* self);

#endif
