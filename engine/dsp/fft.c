#include "dsp/fft.h"

#include <math.h>

bool tacet_fft_init(TacetFft* self, size_t size, TacetCpu cpu) {
    self->size = size;
    self->run = TACET_CHOOSE(tacet_fft, cpu);
    for (size_t bin = 0; bin < size / 4 + 16; ++bin) {
        const double angle = 2 * M_PI * (double)bin / (double)size;
        self->cosine[bin] = (float)cos(angle);
        self->sine[bin] = (float)sin(angle);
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
