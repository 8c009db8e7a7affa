#include "hum/phase.h"

#include <math.h>
#include <stddef.h>

/// How far each filter expects the drift to change in a second, in hertz a second.
static const double drift_changes[TACET_PHASE_FILTERS] = {0.0003, 0.003, 0.025, 0.2};

static double square(double value) {
    return value * value;
}

static void mix(TacetMainsPhase* self) {
    double best = -HUGE_VAL;
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        best = fmax(best, self->filters[i].log_likelihood);
    }
    double weights[TACET_PHASE_FILTERS];
    double total = 0;
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        TacetPhaseFilter* filter = &self->filters[i];
        // The floor lets a filter come back soon when the mains changes its ways.
        filter->log_likelihood = fmax(filter->log_likelihood - best, -20);
        weights[i] = exp(filter->log_likelihood);
        total += weights[i];
    }
    self->phase = self->speed = self->variance = 0;
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        self->phase += weights[i] / total * self->filters[i].state[0];
        self->speed += weights[i] / total * self->filters[i].state[1];
    }
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        const TacetPhaseFilter* filter = &self->filters[i];
        self->variance += weights[i] / total *
                          (filter->covariance[0][0] + square(filter->state[0] - self->phase));
    }
}

void tacet_mains_phase_start(TacetMainsPhase* self, double frequency_hz, double doubt_hz) {
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        self->filters[i] = (TacetPhaseFilter){
            .state = {0, 2 * M_PI * frequency_hz, 0},
            .covariance = {[1][1] = square(2 * M_PI * doubt_hz),
                           [2][2] = square(2 * M_PI * drift_changes[i])},
            .log_likelihood = -0.5 * (double)i,
        };
    }
    mix(self);
}

static void advance(double* phase, double* speed, double drift, double seconds) {
    *phase += seconds * (*speed + seconds / 2 * drift);
    *speed += seconds * drift;
}

void tacet_mains_phase_predict(TacetMainsPhase* self, double seconds) {
    // Whole cycles are dropped, so that precision lasts.
    const double cycles = 2 * M_PI * round(self->phase / (2 * M_PI));
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        double* state = self->filters[i].state;
        double(*p)[3] = self->filters[i].covariance;
        state[0] -= cycles;
        advance(&state[0], &state[1], state[2], seconds);
        for (size_t j = 0; j < 3; ++j) {
            advance(&p[0][j], &p[1][j], p[2][j], seconds);
        }
        for (size_t j = 0; j < 3; ++j) {
            advance(&p[j][0], &p[j][1], p[j][2], seconds);
        }
        const double noise = square(2 * M_PI * drift_changes[i]) * fabs(seconds);
        p[2][2] += noise;
        p[1][1] += 0.05 * noise;
    }
    mix(self);
}

void tacet_mains_phase_correct(TacetMainsPhase* self, double error, double variance) {
    for (size_t i = 0; i < TACET_PHASE_FILTERS; ++i) {
        TacetPhaseFilter* filter = &self->filters[i];
        const double* row = filter->covariance[0];
        const double cross[3] = {row[0], row[1], row[2]};
        const double spread = cross[0] + variance;
        const double innovation = self->phase + error - filter->state[0];
        for (size_t j = 0; j < 3; ++j) {
            filter->state[j] += cross[j] / spread * innovation;
            for (size_t k = 0; k < 3; ++k) {
                filter->covariance[j][k] -= cross[j] * cross[k] / spread;
            }
        }
        filter->log_likelihood -= (square(innovation) / spread + log(spread)) / 2;
    }
    mix(self);
}
