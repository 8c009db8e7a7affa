/// Magnitude pruning's order: which connections go first.
#ifndef TACET_NET_RANKING_H
#define TACET_NET_RANKING_H

#include "net/layer.h"

/// Writes the indices of `count` saliencies into `order`, largest first; ties go by index.
/// None is negative, and `count` is at most TACET_CONNECTIONS.
void tacet_rank(const float* saliencies, size_t count, uint16_t* order);

/// Ranks a layer's bundles by the joint magnitude of their weights.
void tacet_rank_layer(const TacetStoredLayer* stored, TacetRanking* ranking);

#endif
