// The distance is the least norm in the hull of all differences between the classes. This is the
// method of Mitchell, Demyanov and Malozemov: move weight from the worst difference to the best.
#include "hulls.h"

#include <math.h>

enum { MOST_DIFFERENCES = MOST_POINTS * MOST_POINTS / 4, MOST_STEPS = 1000000 };

static const double TOLERANCE = 1e-5;

static size_t list_differences(const Vector* points, size_t count, TruthTable positive,
                               Vector* differences) {
    size_t listed = 0;
    for (size_t high = 0; high < count; ++high) {
        for (size_t low = 0; low < count; ++low) {
            if (positive >> high & ~positive >> low & 1) {
                differences[listed] = points[high];
                add_scaled(&differences[listed++], &points[low], -1);
            }
        }
    }
    return listed;
}

double hull_distance(const Vector* points, size_t count, TruthTable positive) {
    Vector differences[MOST_DIFFERENCES] = {0};
    const size_t listed = list_differences(points, count, positive, differences);
    double weights[MOST_DIFFERENCES] = {1};
    Vector nearest = differences[0];
    for (size_t step = 0; step < MOST_STEPS; ++step) {
        double along[MOST_DIFFERENCES] = {0};
        size_t best = 0;
        size_t worst = 0;
        for (size_t i = 0; i < listed; ++i) {
            along[i] = dot(&differences[i], &nearest);
            best = along[i] < along[best] ? i : best;
            worst = weights[i] > 0 && (weights[worst] <= 0 || along[i] > along[worst]) ? i : worst;
        }
        // The distance is at most `length`, and at least the gap between the classes in its
        // direction.
        const double length = sqrt(dot(&nearest, &nearest));
        if (length < TOLERANCE || length - along[best] / length < TOLERANCE) {
            return length;
        }
        Vector move = differences[best];
        add_scaled(&move, &differences[worst], -1);
        const double moved = fmin(weights[worst], (along[worst] - along[best]) / dot(&move, &move));
        weights[worst] -= moved;
        weights[best] += moved;
        add_scaled(&nearest, &move, moved);
    }
    return (double)NAN;
}
