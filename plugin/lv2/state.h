/// The noise profiles and the user's model, under LV2's keys. The host itself saves the ports.
#ifndef TACET_LV2_STATE_H
#define TACET_LV2_STATE_H

#include "core/core.h"
#include "urids.h"

#include <lv2/log/logger.h>
#include <lv2/state/state.h>

/// Stores nothing where there is no profile or no model.
LV2_State_Status lv2_state_store(Core* core, const Urids* urids, LV2_State_Store_Function store,
                                 LV2_State_Handle host);

/// What is missing or damaged is left out, and damage is logged. One of our presets changes
/// nothing.
void lv2_state_restore(Core* core, const Urids* urids, LV2_Log_Logger* logger,
                       LV2_State_Retrieve_Function retrieve, LV2_State_Handle host);

#endif
