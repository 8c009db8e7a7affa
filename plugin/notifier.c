#include "notifier.h"

#include <lv2/state/state.h>

enum { SPECTRA_A_SECOND = 30, EVENT_BYTES = sizeof(LV2_Atom_Event) + sizeof(LV2_Atom_Object_Body) };

enum {
    CURVE_BYTES = sizeof(LV2_Atom_Property_Body) + sizeof(LV2_Atom_Vector_Body) +
                  2 * sizeof(float) * CURVE_MAX_POINTS,
    SPECTRUM_BYTES = EVENT_BYTES + CURVE_COUNT * CURVE_BYTES,
};

_Static_assert(TACET_SPECTRUM_BANDS <= CURVE_MAX_POINTS &&
                   TACET_PROFILE_MAX_POINTS <= CURVE_MAX_POINTS,
               "every curve fits");
_Static_assert(sizeof(LV2_Atom_Sequence) + EVENT_BYTES + SPECTRUM_BYTES <= NOTIFY_BYTES,
               "the port holds both events");

void notifier_init(Notifier* self, LV2_URID_Map* map, double rate_hz) {
    lv2_atom_forge_init(&self->forge, map);
    self->state_changed = map->map(map->handle, LV2_STATE__StateChanged);
    self->spectrum = map->map(map->handle, SPECTRUM_URI);
    const char* const curves[CURVE_COUNT] = SPECTRUM_CURVE_URIS;
    for (CurveKind curve = 0; curve < CURVE_COUNT; ++curve) {
        self->curves[curve] = map->map(map->handle, curves[curve]);
    }
    self->period_frames = (size_t)rate_hz / SPECTRA_A_SECOND;
}

static bool has_room(const Notifier* self, uint32_t bytes) {
    return self->forge.size - self->forge.offset >= bytes;
}

static void begin_event(Notifier* self, LV2_Atom_Forge_Frame* frame, LV2_URID type) {
    lv2_atom_forge_frame_time(&self->forge, 0);
    lv2_atom_forge_object(&self->forge, frame, 0, type);
}

static void write_curve(Notifier* self, CurveKind curve, const float* hz, const float* db,
                        unsigned count) {
    LV2_Atom_Forge* forge = &self->forge;
    LV2_Atom_Forge_Frame frame;
    lv2_atom_forge_key(forge, self->curves[curve]);
    lv2_atom_forge_vector_head(forge, &frame, sizeof(float), forge->Float);
    lv2_atom_forge_raw(forge, hz, count * (uint32_t)sizeof(float));
    lv2_atom_forge_raw(forge, db, count * (uint32_t)sizeof(float));
    lv2_atom_forge_pop(forge, &frame);
}

static void write_spectrum(Notifier* self, const Learner* learner) {
    TacetSpectrum spectrum;
    tacet_denoiser_spectrum(learner->denoiser, &spectrum);
    const TacetProfile* profiles = learner->profiles.channels;
    const TacetProfile* profile = &profiles[profiles[0].count > 0 ? 0 : 1];
    LV2_Atom_Forge_Frame frame;
    begin_event(self, &frame, self->spectrum);
    write_curve(self, CURVE_INPUT, spectrum.hz, spectrum.input_db, spectrum.count);
    write_curve(self, CURVE_OUTPUT, spectrum.hz, spectrum.output_db, spectrum.count);
    write_curve(self, CURVE_PROFILE, profile->hz, profile->db, profile->count);
    lv2_atom_forge_pop(&self->forge, &frame);
}

void notifier_run(Notifier* self, LV2_Atom_Sequence* port, Learner* learner, size_t frames) {
    LV2_Atom_Forge* forge = &self->forge;
    if (self->period_frames == 0 || !port || port->atom.size < sizeof *port ||
        (port->atom.type != forge->Chunk && port->atom.type != forge->Sequence)) {
        return;
    }
    LV2_Atom_Forge_Frame sequence;
    lv2_atom_forge_set_buffer(forge, (uint8_t*)port, port->atom.size);
    lv2_atom_forge_sequence_head(forge, &sequence, 0);
    if (learner->state_changed && has_room(self, EVENT_BYTES)) {
        LV2_Atom_Forge_Frame frame;
        begin_event(self, &frame, self->state_changed);
        lv2_atom_forge_pop(forge, &frame);
        learner->state_changed = false;
    }
    self->waited_frames += frames;
    if (self->waited_frames >= self->period_frames && has_room(self, SPECTRUM_BYTES)) {
        self->waited_frames %= self->period_frames;
        write_spectrum(self, learner);
    }
    lv2_atom_forge_pop(forge, &sequence);
}
