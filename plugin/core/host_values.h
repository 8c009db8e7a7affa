/// Parameters as CLAP and VST3 hosts see them: with permanent ids, and `enabled` turned into the
/// Bypass switch that they expect.
#ifndef TACET_CORE_HOST_VALUES_H
#define TACET_CORE_HOST_VALUES_H

#include "parameters.h"

#include <stdint.h>

uint32_t host_id(Parameter parameter);

/// Returns PARAMETER_COUNT for an id that is not ours.
Parameter host_parameter(uint32_t id);

Words host_name(Parameter parameter);

/// Turns a value of ours into the host's, or the host's into a legal one of ours.
float host_value(Parameter parameter, float value);

/// Writes any value of the host's as text.
Words host_words(Parameter parameter, float value);

#endif
