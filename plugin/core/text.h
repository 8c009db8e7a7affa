/// Values as the window and the hosts write them, and as people type them back.
#ifndef TACET_CORE_TEXT_H
#define TACET_CORE_TEXT_H

#include "parameters.h"

Words number_words(double value, int decimals, const char* unit);

/// Writes a legal value: a number with its unit, or a name with a capital.
Words value_words(Parameter parameter, float value);

/// Reads what value_words wrote or a user typed, with a decimal point or comma. On failure
/// `*error` says what would be right.
bool value_parse(Parameter parameter, const char* text, float* value, TacetTextError* error);

#endif
