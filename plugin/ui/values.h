/// How a control's value relates to a knob's travel, and how a meter's is written.
#ifndef TACET_UI_VALUES_H
#define TACET_UI_VALUES_H

#include "core/text.h"

/// Returns how far round its knob a legal value lies, from 0 to 1.
double value_travel(Parameter control, float value);

/// Returns the round value nearest to a point of the knob's travel.
float value_at_travel(Parameter control, double travel, bool fine);

/// Returns the value one notch of the wheel up (1) or down (-1).
float value_nudged(Parameter control, float value, int direction, bool fine);

/// Writes a meter's value with its unit.
Words meter_words(TacetMeter meter, float value);

#endif
