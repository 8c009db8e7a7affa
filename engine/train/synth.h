/// Made-up sounds, for what recordings are short of. Each adds itself to `samples`.
#ifndef TACET_TRAIN_SYNTH_H
#define TACET_TRAIN_SYNTH_H

#include "train/corpus.h"

void tacet_synth_hiss(TacetDraw* draw, float gain, float* samples, size_t count);

/// Mains hum or buzz, and now and then a motor's whine, over a little hiss.
void tacet_synth_hum(TacetDraw* draw, float* samples, size_t count);

/// Clicks, knocks and clinks, from typing to crockery.
void tacet_synth_clatter(TacetDraw* draw, float* samples, size_t count);

/// Held notes, one after another: sung vowels, or else an instrument.
void tacet_synth_notes(TacetDraw* draw, bool sung, float* samples, size_t count);

/// One instrument, playing notes of the tempered scale in time.
void tacet_synth_melody(TacetDraw* draw, float* samples, size_t count);

/// A pattern on a few tuned and untuned drums.
void tacet_synth_drums(TacetDraw* draw, float* samples, size_t count);

enum { TACET_LONGEST_BREATH = TACET_TRAINING_RATE * 6 / 5 };

/// One breath, through the mouth or the nose, of at most TACET_LONGEST_BREATH samples.
void tacet_synth_breath(TacetDraw* draw, float rms, float* samples, size_t count);

/// Long, high and rough vowels.
void tacet_synth_screams(TacetDraw* draw, float* samples, size_t count);

/// Bouts of breathy calls, about five a second.
void tacet_synth_laughter(TacetDraw* draw, float* samples, size_t count);

/// Beeps, horns, sirens or bells.
void tacet_synth_tones(TacetDraw* draw, float* samples, size_t count);

/// Scales what is there by a level that wanders, as wind's does.
void tacet_synth_gusts(TacetDraw* draw, float* samples, size_t count);

/// An impulse response: direct sound, a few reflections, and a tail that dulls as it decays.
void tacet_synth_room(TacetDraw* draw, float* response, size_t count);

#endif
