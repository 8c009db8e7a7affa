/// The sparse matrix product, where most of the engine's time goes.
#ifndef TACET_NET_MATMUL_H
#define TACET_NET_MATMUL_H

#include "base/cpu.h"
#include "net/layer.h"

typedef struct {
    /// Writes each neuron's bias plus the weighted inputs of the bundles that `level` keeps. Every
    /// instruction set gives the same sums, for inputs below a million. They may replace the
    /// inputs.
    void (*run)(const TacetLayer* layer, unsigned level, const TacetActivations* inputs,
                TacetActivations* sums);
    /// The same, with a scale for each tile in place of TACET_INPUT_SCALE.
    void (*run_scaled)(const TacetLayer* layer, unsigned level, const float* scales,
                       const TacetActivations* inputs, TacetActivations* sums);
} TacetMatmulKernel;

TACET_DECLARE_FOR_CPUS(TacetMatmulKernel, tacet_matmul);

#endif
