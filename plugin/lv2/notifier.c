#include "notifier.h"

#include "ports.h"

enum {
    EVENT_BYTES = sizeof(LV2_Atom_Event) + sizeof(LV2_Atom_Object_Body),
    VECTOR_BYTES = sizeof(LV2_Atom_Property_Body) + sizeof(LV2_Atom_Vector_Body),
    CURVE_BYTES = VECTOR_BYTES + 2 * sizeof(float) * CURVE_MAX_POINTS,
    SPECTRUM_BYTES =
        EVENT_BYTES + CURVE_COUNT * CURVE_BYTES + VECTOR_BYTES + SIDE_COUNT * sizeof(float),
};

_Static_assert(sizeof(LV2_Atom_Sequence) + EVENT_BYTES + SPECTRUM_BYTES <= NOTIFY_BYTES,
               "the port holds the largest event");

static bool has_room(const LV2_Atom_Forge* forge, uint32_t bytes) {
    return forge->size - forge->offset >= bytes;
}

static void begin_event(LV2_Atom_Forge* forge, LV2_Atom_Forge_Frame* frame, LV2_URID type) {
    lv2_atom_forge_frame_time(forge, 0);
    lv2_atom_forge_object(forge, frame, 0, type);
}

static void write_curve(Urids* urids, CurveKind curve, const float* hz, const float* db,
                        unsigned count) {
    LV2_Atom_Forge* forge = &urids->forge;
    LV2_Atom_Forge_Frame frame;
    lv2_atom_forge_key(forge, urids->curves[curve]);
    lv2_atom_forge_vector_head(forge, &frame, sizeof(float), forge->Float);
    lv2_atom_forge_raw(forge, hz, count * (uint32_t)sizeof(float));
    lv2_atom_forge_raw(forge, db, count * (uint32_t)sizeof(float));
    lv2_atom_forge_pop(forge, &frame);
}

static void write_snapshot(Urids* urids, const Snapshot* snapshot) {
    LV2_Atom_Forge* forge = &urids->forge;
    const TacetSpectrum* spectrum = &snapshot->spectrum;
    const TacetProfile* profile = &snapshot->profile;
    LV2_Atom_Forge_Frame frame;
    begin_event(forge, &frame, urids->spectrum);
    write_curve(urids, CURVE_INPUT, spectrum->hz, spectrum->input_db, spectrum->count);
    write_curve(urids, CURVE_OUTPUT, spectrum->hz, spectrum->output_db, spectrum->count);
    write_curve(urids, CURVE_PROFILE, profile->hz, profile->db, profile->count);
    lv2_atom_forge_key(forge, urids->peaks);
    lv2_atom_forge_vector(forge, sizeof(float), forge->Float, SIDE_COUNT, snapshot->peaks);
    lv2_atom_forge_pop(forge, &frame);
}

void notifier_run(Notifier* self, Urids* urids, Core* core, LV2_Atom_Sequence* port) {
    LV2_Atom_Forge* forge = &urids->forge;
    if (!urids->spectrum || !port || port->atom.size < sizeof *port ||
        (port->atom.type != forge->Chunk && port->atom.type != forge->Sequence)) {
        return;
    }
    LV2_Atom_Forge_Frame sequence;
    lv2_atom_forge_set_buffer(forge, (uint8_t*)port, port->atom.size);
    lv2_atom_forge_sequence_head(forge, &sequence, 0);
    if (has_room(forge, EVENT_BYTES) && core_take_unsaved(core)) {
        LV2_Atom_Forge_Frame frame;
        begin_event(forge, &frame, urids->state_changed);
        lv2_atom_forge_pop(forge, &frame);
    }
    self->model_is_due |= loader_poll(&core->loader, &self->model);
    if (self->model_is_due && has_room(forge, MODEL_MESSAGE_BYTES)) {
        lv2_atom_forge_frame_time(forge, 0);
        forge_model_set(urids, self->model.path, self->model.message);
        self->model_is_due = false;
    }
    Snapshot snapshot;
    if (has_room(forge, SPECTRUM_BYTES) && monitor_take(&core->monitor, &snapshot)) {
        write_snapshot(urids, &snapshot);
    }
    lv2_atom_forge_pop(forge, &sequence);
}
