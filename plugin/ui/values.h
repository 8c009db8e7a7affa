/// How a control's value relates to a knob's travel, and how it is written.
#ifndef TACET_UI_VALUES_H
#define TACET_UI_VALUES_H

#include <tacet/controls.h>

typedef struct {
    char text[64];
} Words;

/// Returns how far round its knob a legal value lies, from 0 to 1.
double value_travel(TacetControl control, float value);

/// Returns the round value nearest to a point of the knob's travel.
float value_at_travel(TacetControl control, double travel, bool fine);

/// Returns the value one notch of the wheel up (1) or down (-1).
float value_nudged(TacetControl control, float value, int direction, bool fine);

/// Writes a control's value with its unit.
Words value_words(TacetControl control, float value);

/// Writes a meter's value with its unit.
Words meter_words(TacetMeter meter, float value);

/// Returns the name of one of a control's choices, with a capital.
Words choice_words(TacetControl control, unsigned choice);

#endif
