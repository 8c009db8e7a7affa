/// A kernel that cannot prune, and so reads no indices: the yardstick for the one that can.
#ifndef TACET_BENCH_DENSE_H
#define TACET_BENCH_DENSE_H

#include "net/connect.h"

/// It ignores `kept` and takes the weights as if they were in input order: it is only for timing.
TACET_DECLARE_FOR_CPUS(TacetConnectKernel, dense);

#endif
