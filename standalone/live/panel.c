#include "live/panel.h"

void panel_init(Panel* self, const Settings* settings) {
    *self = (Panel){.has_fixed_model = settings->weights_path != NULL,
                    .has_loaded_profile = settings->profiles.count > 0};
    self->can_learn = true;
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        self->controls[control] = settings->controls.values[control];
    }
    panel_set_activity(self, ACTIVITY_STARTING);
}

void panel_set(Panel* self, TacetControl control, float value) {
    self->controls[control] = tacet_control_clamp(control, value);
}

void panel_set_activity(Panel* self, Activity activity) {
    self->activity = activity;
    if (activity != ACTIVITY_RUNNING) {
        self->input_db = PANEL_SILENCE_DB;
        self->output_db = PANEL_SILENCE_DB;
        self->meters[TACET_METER_VOICE] = 0;
        self->load = 0;
    }
}

double panel_seconds(const Panel* self) {
    const unsigned rate_hz = self->rate_hz;
    return rate_hz > 0 ? (double)self->frames / rate_hz : 0;
}
