#include "music.h"

#include "periodogram.h"

#include <glib.h>
#include <math.h>

#define WINDOW_SECONDS 0.085
#define GAP_SECONDS 0.17
#define PAIR_SECONDS 0.5
/// Speech seldom passes 0.15, and most music with harmony is above this.
#define LEAST_CORRELATION 0.18

enum { LOWEST_HZ = 100, HIGHEST_HZ = 3000, SMOOTHING_HZ = 100, MOST_BINS = 512 };
enum { FEWEST_PAIRS = 12, DENSE_PAIRS = 100 };

struct MusicDetector {
    Periodogram periodogram;
    int rate_hz;
    uint64_t frames;
    uint64_t due; ///< The frame at which the next spectrum is taken.
    uint64_t spectra;
    double earlier[MOST_BINS];
    double sums[2][MOST_BINS]; ///< Of the earlier and of the later spectra.
    double squares;
    double products;
};

MusicDetector* music_detector_new(const AudioFormat* format) {
    if (format->frames >= 0 &&
        (double)format->frames < FEWEST_PAIRS * PAIR_SECONDS * format->rate_hz) {
        return NULL;
    }
    MusicDetector* self = g_new0(MusicDetector, 1);
    self->periodogram = periodogram_make(WINDOW_SECONDS * format->rate_hz, format->channels);
    self->rate_hz = format->rate_hz;
    self->due = self->periodogram.size;
    return self;
}

static size_t bin_of(const MusicDetector* self, size_t hz) {
    return hz * self->periodogram.size / (size_t)self->rate_hz;
}

/// Gives how far each bin stands above its neighbours, and returns the number of bins.
static size_t measure_peaks(MusicDetector* self, double* peaks) {
    const float* power = periodogram_measure(&self->periodogram) + bin_of(self, LOWEST_HZ);
    const size_t count = bin_of(self, HIGHEST_HZ - LOWEST_HZ);
    const size_t reach = bin_of(self, SMOOTHING_HZ);
    double below[MOST_BINS + 1] = {0}; // The sum of the levels below each bin.
    for (size_t bin = 0; bin < count; bin++) {
        peaks[bin] = (double)logf(power[bin] + 1e-20F);
        below[bin + 1] = below[bin] + peaks[bin];
    }
    for (size_t bin = 0; bin < count; bin++) {
        const size_t first = bin - MIN(bin, reach);
        const size_t end = MIN(bin + reach + 1, count);
        peaks[bin] -= (below[end] - below[first]) / (double)(end - first);
    }
    return count;
}

static void take_spectrum(MusicDetector* self) {
    const bool is_later = self->spectra++ % 2 == 1;
    double later[MOST_BINS];
    const size_t count = measure_peaks(self, is_later ? later : self->earlier);
    for (size_t bin = 0; is_later && bin < count; bin++) {
        self->sums[0][bin] += self->earlier[bin];
        self->sums[1][bin] += later[bin];
        self->squares += (self->earlier[bin] * self->earlier[bin] + later[bin] * later[bin]) / 2.0;
        self->products += self->earlier[bin] * later[bin];
    }
    // Pairs thin out as a recording goes on, so that a long one costs next to nothing.
    const uint64_t rest = (uint64_t)((PAIR_SECONDS - GAP_SECONDS) * self->rate_hz);
    self->due +=
        is_later ? MAX(rest, self->frames / DENSE_PAIRS) : (uint64_t)(GAP_SECONDS * self->rate_hz);
}

void music_detector_hear(MusicDetector* self, const double* frames, size_t count) {
    if (self->frames + count + self->periodogram.size > self->due) {
        periodogram_hear(&self->periodogram, frames, count);
    }
    self->frames += count;
    if (self->frames >= self->due) {
        take_spectrum(self);
    }
}

bool music_detector_is_convinced(const MusicDetector* self) {
    const uint64_t pairs = self->spectra / 2;
    if (pairs < FEWEST_PAIRS) {
        return false;
    }
    double products = self->products;
    double squares = self->squares;
    for (size_t bin = 0; bin < MOST_BINS; bin++) {
        const double earlier = self->sums[0][bin];
        const double later = self->sums[1][bin];
        products -= earlier * later / (double)pairs;
        squares -= (earlier * earlier + later * later) / 2.0 / (double)pairs;
    }
    // What is left of a steady tone or of silence is only rounding error.
    return squares > 0.1 * self->squares && squares > (double)pairs &&
           products > LEAST_CORRELATION * squares;
}

void music_detector_free(MusicDetector* self) {
    if (self != NULL) {
        periodogram_clear(&self->periodogram);
        g_free(self);
    }
}
