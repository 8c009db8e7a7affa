// After Modi, Wilson and Brown, "Power Scalable Implementation of Artificial Neural Networks".
// The allowance is an added error beside the speech, so the cleaner the input, the fewer
// connections it takes.
#include "prune/controller.h"

#include <math.h>

/// The economy scale. Between these marks the allowance moves evenly in decibels.
static const float default_economy = 25;    ///< By the anchors below.
static const float worst_case_economy = 75; ///< Up to the whole network's error at 0 dB SNR.
static const float most_economy = 100;      ///< Whatever the fewest connections add.

/// At the default, the allowance is what these shares add at these SNRs. One allowance for them all
/// would prune hardest in moderate noise, where small errors are still heard.
typedef struct {
    float snr_db;
    unsigned share;
} Anchor;

/// A single network misses its smallest connections less than a chain does its last networks.
static const Anchor single_anchors[] = {{2, 13}, {10, 8}, {22, 6}, {27, TACET_LEAST_SHARE}};
static const Anchor chain_anchors[] = {{2, 13}, {20, 8}, {28, TACET_LEAST_SHARE}};

/// Just above economy 0, the allowance is this share of the default's.
static const float strictest = 0.01F;

/// Pruning waits for this much more SNR than it needs, so a wavering estimate causes no flutter.
static const float hysteresis_db = 1;
/// The table is not read again for a smaller change.
static const float resolution_db = 0.25F;
enum { PRUNE_HOPS = TACET_HOPS_A_SECOND / 25, SETTLE_HOPS = TACET_HOPS_A_SECOND / 4 };

/// Two rows of the table, and a place between them.
typedef struct {
    const TacetErrorRow* below;
    float along;
} Place;

static Place place_of(const TacetModel* model, float snr_db) {
    const float rows = (snr_db - TACET_TABLE_FIRST_DB) / TACET_TABLE_STEP_DB;
    const float within = fminf(fmaxf(rows, 0), TACET_TABLE_ROWS - 1);
    const size_t row = within < TACET_TABLE_ROWS - 1 ? (size_t)within : TACET_TABLE_ROWS - 2;
    return (Place){&model->errors[row], within - (float)row};
}

static float added_error(Place place, unsigned share) {
    const float below = place.below[0].added[share];
    return below + place.along * (place.below[1].added[share] - below);
}

static float whole_error(Place place) {
    return place.below[0].whole + place.along * (place.below[1].whole - place.below[0].whole);
}

/// Moves evenly in decibels from `first` to `last`, as `place` goes from `from` to `to`.
static float between(float place, float from, float to, float first, float last) {
    return first > 0 && last > 0 ? first * powf(last / first, (place - from) / (to - from)) : first;
}

static float anchor_error(const TacetModel* model, Anchor anchor) {
    const float rounding = 1.001F;
    return rounding * added_error(place_of(model, anchor.snr_db), anchor.share);
}

static float usual_allowance(const TacetModel* model, float snr_db) {
    const bool is_chain = model->shape.networks > 1;
    const Anchor* anchors = is_chain ? chain_anchors : single_anchors;
    const size_t last =
        (is_chain ? sizeof chain_anchors : sizeof single_anchors) / sizeof *anchors - 1;
    float allowed = anchor_error(model, anchors[last]);
    for (size_t i = last; i > 0 && snr_db < anchors[i].snr_db; --i) {
        const float noisier_db = anchors[i - 1].snr_db;
        allowed = between(fmaxf(snr_db, noisier_db), anchors[i].snr_db, noisier_db, allowed,
                          anchor_error(model, anchors[i - 1]));
    }
    return allowed;
}

static float allowance(const TacetModel* model, float snr_db, float economy) {
    const Place place = place_of(model, snr_db);
    const float usual = usual_allowance(model, snr_db);
    if (economy <= default_economy) {
        return economy < default_economy
                   ? between(economy, 0, default_economy, strictest * usual, usual)
                   : usual;
    }
    // Past the error of the smallest network, more allowance would leave the control doing nothing.
    const float most = added_error(place, TACET_LEAST_SHARE);
    const float headroom = whole_error(place_of(model, 0)) - whole_error(place);
    const float rule = fmaxf(fminf(headroom, 1.001F * most), usual);
    return economy <= worst_case_economy
               ? between(economy, default_economy, worst_case_economy, usual, rule)
               : between(economy, worst_case_economy, most_economy, rule, fmaxf(most, rule));
}

unsigned tacet_share_needed(const TacetModel* model, float snr_db, float economy) {
    if (economy <= 0 || economy >= most_economy) {
        return economy <= 0 ? TACET_FULL_LEVEL : TACET_LEAST_SHARE;
    }
    const Place place = place_of(model, snr_db);
    const float allowed = allowance(model, snr_db, economy);
    unsigned share = TACET_LEAST_SHARE;
    while (share < TACET_FULL_LEVEL && added_error(place, share) > allowed) {
        ++share;
    }
    return share;
}

unsigned tacet_controller_update(TacetController* self, const TacetModel* model, float snr_db,
                                 float economy) {
    if (self->share == 0 || economy != self->economy ||
        fabsf(snr_db - self->snr_db) > resolution_db) {
        self->needed = tacet_share_needed(model, snr_db, economy);
        self->snr_db = snr_db;
        self->economy = economy;
    }
    if (self->needed >= self->share) {
        self->share = self->needed;
        self->calm_hops = 0;
    } else if (++self->calm_hops >= SETTLE_HOPS) {
        self->share -= tacet_share_needed(model, snr_db - hysteresis_db, economy) < self->share;
        self->calm_hops -= PRUNE_HOPS;
    }
    return self->share;
}
