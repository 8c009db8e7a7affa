#include "live/panel.h"

void panel_init(Panel* self, const Settings* settings) {
    *self = (Panel){.has_fixed_model = settings->weights_path != NULL,
                    .has_loaded_profile = settings->profiles.count > 0};
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        self->controls[control] = settings->controls.values[control];
    }
    panel_set_state(self, RUN_STARTING);
}

void panel_set(Panel* self, TacetControl control, float value) {
    if (control != TACET_LISTEN || !self->is_virtual) {
        self->controls[control] = tacet_control_clamp(control, value);
    }
}

void panel_set_state(Panel* self, RunState state) {
    self->state = state;
    if (state != RUN_ACTIVE) {
        self->input_db = PANEL_SILENCE_DB;
        self->output_db = PANEL_SILENCE_DB;
        self->meters[TACET_METER_VOICE] = 0;
        self->meters[TACET_METER_MUSIC] = 0;
        self->load = 0;
    }
}

double panel_engine_ms(const Panel* self) {
    const unsigned rate_hz = self->rate_hz;
    if (rate_hz == 0) {
        return 0;
    }
    const float model = self->controls[TACET_MODEL];
    const size_t frames = self->has_fixed_model
                              ? self->fixed_latency
                              : tacet_builtin_latency((TacetModelKind)model, rate_hz);
    return 1000.0 * (double)frames / rate_hz;
}

double panel_seconds(const Panel* self) {
    const unsigned rate_hz = self->rate_hz;
    return rate_hz > 0 ? (double)self->frames / rate_hz : 0;
}
