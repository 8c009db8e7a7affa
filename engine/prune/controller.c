#include "prune/controller.h"

#include "dsp/stft.h"

/// The economy scale. Between these marks the allowed error moves evenly in decibels.
static const float inaudible_economy = 25;  ///< A hair more error than the whole network makes.
static const float worst_case_economy = 75; ///< The error that the whole network makes at 0 dB SNR.
static const float most_economy = 100;      ///< Whatever a quarter of the connections make.

static const float inaudible_rise_db = 0.135F;

/// Pruning waits for this much more SNR than it needs, so a wavering estimate causes no flutter.
static const float hysteresis_db = 2;
enum { PRUNE_HOPS = TACET_HOPS_A_SECOND / 5, SETTLE_HOPS = TACET_HOPS_A_SECOND / 2 };

typedef struct {
    const int16_t* below;
    const int16_t* above;
    float along;
} ErrorRow;

static ErrorRow errors_at(const TacetModel* model, float snr_db) {
    const float place = (snr_db - TACET_TABLE_FIRST_DB) / TACET_TABLE_STEP_DB;
    const float within = place < 0                      ? 0
                         : place > TACET_TABLE_ROWS - 1 ? TACET_TABLE_ROWS - 1
                                                        : place;
    const size_t row = within < TACET_TABLE_ROWS - 1 ? (size_t)within : TACET_TABLE_ROWS - 2;
    return (ErrorRow){model->errors[row], model->errors[row + 1], within - (float)row};
}

static float error_db(ErrorRow row, unsigned budget) {
    const float below = row.below[budget - 1];
    return 0.01F * (below + row.along * ((float)row.above[budget - 1] - below));
}

static float between(float economy, float from, float to, float first_db, float last_db) {
    return first_db +
           (last_db > first_db ? last_db - first_db : 0) * (economy - from) / (to - from);
}

static float allowed_db(const TacetModel* model, ErrorRow row, float economy) {
    // A chain's last connections mend what is heard more than they lower this error.
    const float inaudible_db = inaudible_rise_db / (float)model->stages;
    const unsigned full = tacet_model_full_budget(model);
    const float best = error_db(row, full);
    if (economy <= inaudible_economy) {
        return best + inaudible_db * economy / inaudible_economy;
    }
    // Past the error of the smallest network, more allowance would leave the control doing nothing.
    const float most = error_db(row, full / 4) + 1e-3F;
    const float worst_case = error_db(errors_at(model, 0), full);
    const float rule = worst_case < most ? worst_case : most;
    if (economy <= worst_case_economy) {
        return between(economy, inaudible_economy, worst_case_economy, best + inaudible_db, rule);
    }
    const float from = rule > best + inaudible_db ? rule : best + inaudible_db;
    return between(economy, worst_case_economy, most_economy, from, most);
}

unsigned tacet_budget_needed(const TacetModel* model, float snr_db, float economy) {
    const unsigned full = tacet_model_full_budget(model);
    if (economy <= 0 || economy >= most_economy) {
        return economy <= 0 ? full : full / 4;
    }
    const ErrorRow row = errors_at(model, snr_db);
    const float allowed = allowed_db(model, row, economy);
    unsigned budget = full / 4;
    // A lone dip in the measured curve is not to be trusted, so the next budget must pass too.
    while (budget < full &&
           (error_db(row, budget) > allowed || error_db(row, budget + 1) > allowed)) {
        ++budget;
    }
    return budget;
}

unsigned tacet_controller_update(TacetController* self, const TacetModel* model, float snr_db,
                                 float economy) {
    const unsigned needed = tacet_budget_needed(model, snr_db, economy);
    if (needed >= self->budget) {
        *self = (TacetController){needed};
    } else if (++self->calm_hops >= SETTLE_HOPS) {
        if (tacet_budget_needed(model, snr_db - hysteresis_db, economy) < self->budget) {
            const unsigned step = self->budget - needed < model->stages ? 1 : model->stages;
            self->budget -= step;
        }
        self->calm_hops -= PRUNE_HOPS;
    }
    return self->budget;
}
