#include "urids.h"

#include "ports.h"

#include <lv2/atom/util.h>
#include <lv2/parameters/parameters.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>
#include <lv2/ui/ui.h>

#include <string.h>

Urids urids_map(LV2_URID_Map* map) {
    if (!map) {
        return (Urids){0};
    }
    Urids urids = {
        .get = map->map(map->handle, LV2_PATCH__Get),
        .set = map->map(map->handle, LV2_PATCH__Set),
        .property = map->map(map->handle, LV2_PATCH__property),
        .value = map->map(map->handle, LV2_PATCH__value),
        .model_file = map->map(map->handle, MODEL_FILE_URI),
        .model_message = map->map(map->handle, MODEL_MESSAGE_URI),
        .spectrum = map->map(map->handle, SPECTRUM_URI),
        .peaks = map->map(map->handle, SPECTRUM_PEAKS_URI),
        .state_changed = map->map(map->handle, LV2_STATE__StateChanged),
        .profile = map->map(map->handle, STATE_PROFILE_URI),
        .keep_profile = map->map(map->handle, STATE_KEEP_PROFILE_URI),
        .model = map->map(map->handle, STATE_MODEL_URI),
        .model_path = map->map(map->handle, STATE_MODEL_PATH_URI),
        .transfer = map->map(map->handle, LV2_ATOM__eventTransfer),
        .scale = map->map(map->handle, LV2_UI__scaleFactor),
        .rate = map->map(map->handle, LV2_PARAMETERS__sampleRate),
    };
    const char* const curves[CURVE_COUNT] = SPECTRUM_CURVE_URIS;
    for (CurveKind curve = 0; curve < CURVE_COUNT; ++curve) {
        urids.curves[curve] = map->map(map->handle, curves[curve]);
    }
    lv2_atom_forge_init(&urids.forge, map);
    return urids;
}

const char* atom_text(const LV2_Atom* atom, LV2_URID type) {
    const bool is_text = atom && atom->type == type && memchr(atom + 1, '\0', atom->size);
    return is_text ? (const char*)(atom + 1) : NULL;
}

void forge_model_set(Urids* urids, const char* path, const char* message) {
    LV2_Atom_Forge* forge = &urids->forge;
    LV2_Atom_Forge_Frame frame;
    lv2_atom_forge_object(forge, &frame, 0, urids->set);
    lv2_atom_forge_key(forge, urids->property);
    lv2_atom_forge_urid(forge, urids->model_file);
    lv2_atom_forge_key(forge, urids->value);
    lv2_atom_forge_path(forge, path, (uint32_t)strlen(path));
    if (message) {
        lv2_atom_forge_key(forge, urids->model_message);
        lv2_atom_forge_string(forge, message, (uint32_t)strlen(message));
    }
    lv2_atom_forge_pop(forge, &frame);
}

const char* read_model_set(const Urids* urids, const LV2_Atom_Object* object) {
    if (object->body.otype != urids->set) {
        return NULL;
    }
    const LV2_Atom_URID* property = NULL;
    const LV2_Atom* value = NULL;
    lv2_atom_object_get(object, urids->property, &property, urids->value, &value, 0);
    const bool ours =
        property && property->atom.type == urids->forge.URID && property->body == urids->model_file;
    return ours ? atom_text(value, urids->forge.Path) : NULL;
}
