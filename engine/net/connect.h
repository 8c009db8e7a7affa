/// The multiply-add kernel, where most of the engine's time goes.
#ifndef TACET_NET_CONNECT_H
#define TACET_NET_CONNECT_H

#include "base/cpu.h"
#include "net/layer.h"

typedef struct {
    /// Writes each neuron's bias plus the weighted inputs of its kept bundles.
    void (*run)(const TacetLayer* layer, const TacetKept* kept, const TacetActivity* inputs,
                TacetActivity* sums);
} TacetConnectKernel;

TACET_DECLARE_FOR_CPUS(TacetConnectKernel, tacet_connect);

#endif
