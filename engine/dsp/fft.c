#include "dsp/fft.h"

#include <math.h>

/// Writes the cosine and the negated sine of `index` / `size` of a cycle.
static void write_root(const TacetFft* self, size_t index, float* re, float* im) {
    const size_t quarter = self->size / 4;
    const float cosine = self->cosine[index % quarter];
    const float sine = self->sine[index % quarter];
    const float cycle[] = {cosine, -sine, -cosine, sine};
    *re = cycle[index / quarter % 4];
    *im = cycle[(index / quarter + 1) % 4];
}

static void init_butterflies(TacetFft* self) {
    const size_t lanes = self->run->lanes;
    for (size_t column = 0; column < self->size / 2 / lanes; ++column) {
        write_root(self, 2 * lanes * column, &self->roots[column][0], &self->roots[column][1]);
        const size_t lane = column % lanes;
        for (size_t row = 0; row < lanes; ++row) {
            float* twiddle = self->first_twiddles + 2 * lanes * (column - lane + row) + lane;
            write_root(self, 2 * row * column, twiddle, twiddle + lanes);
        }
    }
}

bool tacet_fft_init(TacetFft* self, size_t size, TacetCpu cpu) {
    self->size = size;
    self->run = TACET_CHOOSE(tacet_fft, cpu);
    for (size_t bin = 0; bin < size / 4 + 16; ++bin) {
        const double angle = 2 * M_PI * (double)bin / (double)size;
        self->cosine[bin] = (float)cos(angle);
        self->sine[bin] = (float)sin(angle);
    }
    if (tacet_fft_has_butterflies(size, self->run->lanes)) {
        self->plan = NULL;
        init_butterflies(self);
        return true;
    }
    fftwf_make_planner_thread_safe();
    // A measured plan could differ from run to run, and the rounding with it.
    self->plan = fftwf_plan_dft_1d((int)(size / 2), (fftwf_complex*)self->in,
                                   (fftwf_complex*)self->out, FFTW_FORWARD, FFTW_ESTIMATE);
    return self->plan != NULL;
}

void tacet_fft_destroy(TacetFft* self) {
    if (self->plan) {
        fftwf_destroy_plan(self->plan);
    }
}
