#include "core_editor.h"

bool core_editor_open(CoreEditor* self, uintptr_t parent, PanelHost host) {
    core_editor_close(self);
    self->editor = editor_open(self->core->channels, parent, self->scale, host);
    self->model = (ModelStatus){0};
    if (!self->editor) {
        return false;
    }
    self->core->monitor.watched = true;
    // Some hosts run no audio while stopped, and then no snapshot comes.
    TacetProfileSet profiles;
    mailbox_read(&self->core->learner.mailbox, &profiles);
    panel_set_profile(editor_panel(self->editor),
                      holds_profile(&profiles) ? PROFILE_HELD : PROFILE_NONE);
    return true;
}

void core_editor_close(CoreEditor* self) {
    if (self->editor) {
        editor_close(self->editor);
        self->editor = NULL;
        self->core->monitor.watched = false;
    }
}

void core_editor_set_scale(CoreEditor* self, double scale) {
    self->scale = scale;
    if (self->editor) {
        editor_set_scale(self->editor, scale);
    }
}

static void show_snapshot(Panel* panel, const Snapshot* snapshot) {
    const TacetSpectrum* spectrum = &snapshot->spectrum;
    const TacetProfile* profile = &snapshot->profile;
    for (TacetMeter meter = 0; meter < TACET_METER_COUNT; ++meter) {
        panel_set_meter(panel, meter, snapshot->meters[meter]);
    }
    panel_set_profile(panel, (float)snapshot->profile_status);
    panel_set_peaks(panel, snapshot->peaks);
    panel_set_curve(panel, CURVE_INPUT, spectrum->hz, spectrum->input_db, spectrum->count);
    panel_set_curve(panel, CURVE_OUTPUT, spectrum->hz, spectrum->output_db, spectrum->count);
    panel_set_curve(panel, CURVE_PROFILE, profile->hz, profile->db, profile->count);
}

void core_editor_idle(CoreEditor* self, const Parameters* parameters) {
    if (!self->editor) {
        return;
    }
    Panel* panel = editor_panel(self->editor);
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; ++parameter) {
        panel_set_control(panel, parameter, parameters->values[parameter]);
    }
    Snapshot snapshot;
    if (monitor_take(&self->core->monitor, &snapshot)) {
        show_snapshot(panel, &snapshot);
    }
    if (loader_poll(&self->core->loader, &self->model)) {
        panel_set_model(panel, self->model.path, self->model.message);
    }
    panel_set_meter(panel, TACET_METER_LATENCY, (float)core_latency(self->core, parameters));
    panel_set_rate(panel, self->core->rate_hz);
    editor_idle(self->editor);
}
