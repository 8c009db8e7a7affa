/// The one table of controls and meters. Flags, ports, preset keys and labels all come from it.
#ifndef TACET_CONTROLS_H
#define TACET_CONTROLS_H

#include <tacet/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    TACET_REDUCTION,
    TACET_MODEL,
    TACET_GATE,
    TACET_ECONOMY,
    TACET_LEARN,
    TACET_USE_PROFILE,
    TACET_LISTEN,
    TACET_LINK,
    TACET_GUARD,
    TACET_FAULT_KIND,
    TACET_FAULT_RATE,
    TACET_ENABLED,
    TACET_KEEP_MUSIC,
    TACET_DEREVERB,
    TACET_CONTROL_COUNT,
} TacetControl;

typedef enum {
    TACET_METER_LATENCY,
    TACET_METER_SNR,
    TACET_METER_VOICE,
    TACET_METER_ATTENUATION,
    TACET_METER_CONNECTIONS,
    TACET_METER_REPAIRED,
    TACET_METER_UNREPAIRED,
    TACET_METER_MUSIC,
    TACET_METER_COUNT,
} TacetMeter;

typedef enum {
    TACET_MODEL_VOICE,
    TACET_MODEL_DEEP,
    TACET_MODEL_MUSIC,
    TACET_MODEL_FINE,
    TACET_MODEL_COUNT,
} TacetModelKind;

typedef enum { TACET_GUARD_OFF, TACET_GUARD_CODED, TACET_GUARD_REPAIR } TacetGuardMode;
typedef enum { TACET_FAULT_ERASE, TACET_FAULT_FLIP } TacetFaultKind;

typedef enum { TACET_NUMBER, TACET_TOGGLE, TACET_CHOICE } TacetValueKind;

/// Describes a control or a meter.
typedef struct {
    const char* symbol; ///< Port symbol and preset key; the flag has `-` for `_`.
    const char* label;
    const char* unit; ///< "dB", "%", "frames" or "".
    const char* help; ///< One line.
    TacetValueKind kind;
    float minimum;
    float maximum;
    float initial;
    const char* const* choices; ///< For TACET_CHOICE: the names of 0 to `maximum`, then NULL.
    bool in_presets;
} TacetValueInfo;

/// A value for every control, indexed by TacetControl.
typedef struct {
    float values[TACET_CONTROL_COUNT];
} TacetControls;

/// [audio] Describes a control.
TACET_API const TacetValueInfo* tacet_control_info(TacetControl control);

/// [audio] Describes a meter.
TACET_API const TacetValueInfo* tacet_meter_info(TacetMeter meter);

/// [audio] Returns every control at its default.
TACET_API TacetControls tacet_controls_default(void);

/// [audio] Returns the nearest legal value. NaN gives the default; a toggle is on above zero.
TACET_API float tacet_control_clamp(TacetControl control, float value);

/// [setup] Reads a value as people type it, in any locale: `12`, `12 dB`, `deep`, `on`. One that
/// is out of range is refused, and `*error` then says what would be right.
TACET_API TacetStatus tacet_value_parse(const TacetValueInfo* info, const char* text, float* value,
                                        TacetTextError* error);

#endif
