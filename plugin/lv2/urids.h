/// The URIs that the plugin and its window use, as the host's numbers, and the message about the
/// model file that passes both ways.
#ifndef TACET_LV2_URIDS_H
#define TACET_LV2_URIDS_H

#include "core/status.h"

#include <lv2/atom/forge.h>

/// All 0 if the host maps no URIs. There are then no messages and no state.
typedef struct {
    LV2_Atom_Forge forge; ///< Also holds the atom types.
    LV2_URID get, set, property, value, model_file, model_message;
    LV2_URID spectrum, curves[CURVE_COUNT], peaks;
    LV2_URID state_changed, profile, keep_profile, model, model_path;
    LV2_URID transfer, scale, rate;
} Urids;

/// No message about the model is larger than this, as an event.
enum { MODEL_MESSAGE_BYTES = MODEL_PATH_BYTES + MESSAGE_BYTES + 128 };

/// `map` may be NULL.
Urids urids_map(LV2_URID_Map* map);

/// Returns the text of a terminated string or path, or NULL.
const char* atom_text(const LV2_Atom* atom, LV2_URID type);

/// Forges a patch:Set of the model file. `message` may be NULL.
void forge_model_set(Urids* urids, const char* path, const char* message);

/// Returns the path in a patch:Set of the model file, or NULL for any other object.
const char* read_model_set(const Urids* urids, const LV2_Atom_Object* object);

#endif
