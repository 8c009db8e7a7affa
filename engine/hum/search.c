#include "hum/search.h"

#include <math.h>
#include <string.h>

static const float nominal_hz[2] = {50, 60};
static const float spacing_hz = 0.03F;
static const float decay = 0.96F; // A frame: the sums remember about a second.

static float offset_hz(size_t index) {
    return spacing_hz * ((float)index - (TACET_SEARCH_OFFSETS - 1) / 2.0F);
}

/// Each point is a triangular mean. The first and the last are the halves of one triangle.
static void init_taps(TacetHumSearch* self, size_t hop) {
    const double spacing = (double)hop / TACET_SEARCH_POINTS;
    self->tap_count = ((size_t)ceil(2 * spacing) + 15) / 16 * 16;
    for (size_t point = 0; point <= TACET_SEARCH_POINTS; ++point) {
        const double centre = (double)point * spacing;
        const size_t start =
            (size_t)fmin(fmax(ceil(centre - spacing), 0), (double)(hop - self->tap_count));
        self->starts[point] = start;
        for (size_t i = 0; i < self->tap_count; ++i) {
            const double height = 1 - fabs((double)(start + i) - centre) / spacing;
            self->taps[point * self->tap_count + i] = (float)(fmax(height, 0) / spacing);
        }
    }
}

static void init_line(TacetHumSearch* self, size_t line, double hop_seconds) {
    const double nominal = (double)nominal_hz[line / TACET_SEARCH_HARMONICS];
    const size_t number = line % TACET_SEARCH_HARMONICS + 1;
    const double radians_per_hz = 2 * M_PI * (double)number * hop_seconds;
    const double step = radians_per_hz * nominal / TACET_SEARCH_POINTS;
    self->steps.re[line] = (float)cos(step);
    self->steps.im[line] = (float)sin(step);
    // No tempered note lies on the first six harmonics, so only they count in full.
    const float ceiling = number <= 6 ? INFINITY : 4;
    self->ceilings[line] = step < 0.97 * M_PI ? ceiling : 0;
    for (size_t i = 0; i < TACET_SEARCH_OFFSETS; ++i) {
        const double rotation =
            radians_per_hz * (nominal + (double)offset_hz(i)) * TACET_SEARCH_HOPS;
        self->rotations[i].re[line] = decay * (float)cos(rotation);
        self->rotations[i].im[line] = decay * (float)sin(rotation);
    }
}

void tacet_hum_search_init(TacetHumSearch* self, double rate_hz, size_t hop, TacetCpu cpu) {
    self->run = TACET_CHOOSE(tacet_search, cpu);
    init_taps(self, hop);
    for (size_t line = 0; line < TACET_SEARCH_LINES; ++line) {
        init_line(self, line, (double)hop / rate_hz);
    }
    for (size_t i = 0; i < TACET_SEARCH_FRAME; ++i) {
        self->window[i] = (float)(1 - cos(2 * M_PI * (double)i / TACET_SEARCH_FRAME));
    }
    tacet_hum_search_reset(self);
}

void tacet_hum_search_reset(TacetHumSearch* self) {
    memset(&self->state, 0, sizeof self->state);
}

static TacetHumCandidate choose_best(float scores[2][TACET_SEARCH_OFFSETS]) {
    TacetHumCandidate best = {.nominal_hz = nominal_hz[0]};
    const float* rivals = scores[0];
    for (size_t mains = 0; mains < 2; ++mains) {
        for (size_t i = 0; i < TACET_SEARCH_OFFSETS; ++i) {
            if (scores[mains][i] > best.score) {
                best = (TacetHumCandidate){nominal_hz[mains], offset_hz(i), 0, scores[mains][i]};
                rivals = scores[mains];
            }
        }
    }
    // High harmonics make a sharp peak, and a lone fundamental a broad one.
    int width = 0;
    for (size_t i = 0; i < TACET_SEARCH_OFFSETS; ++i) {
        width += rivals[i] > 0.6F * best.score;
    }
    best.doubt_hz = 0.35F * spacing_hz * (float)width;
    return best;
}

static void finish_frame(TacetHumSearch* self) {
    self->state.noise_power = decay * decay * self->state.noise_power + 1;
    float scores[2][TACET_SEARCH_OFFSETS];
    self->run->score(self, scores);
    self->state.best = choose_best(scores);
    self->state.filled = TACET_SEARCH_FRAME / 2;
    memcpy(self->state.frame, self->state.frame + TACET_SEARCH_FRAME / 2,
           sizeof self->state.frame / 2);
}

bool tacet_hum_search_update(TacetHumSearch* self, const float* in) {
    self->run->decimate(self, in);
    self->state.filled += TACET_SEARCH_POINTS;
    if (self->state.filled < TACET_SEARCH_FRAME) {
        return false;
    }
    finish_frame(self);
    return true;
}
