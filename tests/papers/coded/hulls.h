/// The l2 distance between the convex hulls of a neuron's positive and negative points.
#ifndef TACET_PAPERS_CODED_HULLS_H
#define TACET_PAPERS_CODED_HULLS_H

#include "neurons.h"

enum { MOST_POINTS = 1 << MOST_CUBE_SIDES };

/// Bit i of `positive` gives the class of point i. Each class needs a point. The result is within
/// 1e-5 of the truth, or NaN if the search could not prove that.
double hull_distance(const Vector* points, size_t count, TruthTable positive);

#endif
