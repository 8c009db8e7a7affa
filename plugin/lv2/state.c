#include "state.h"

#include "core/state.h"

#include <string.h>

typedef struct {
    const char* bytes;
    size_t size;
    uint32_t type;
} Value;

LV2_State_Status lv2_state_store(Core* core, const Urids* urids, LV2_State_Store_Function store,
                                 LV2_State_Handle host) {
    char text[TACET_PROFILE_MAX_TEXT];
    const size_t text_size = state_profile_text(core, text);
    const ModelFile model = loader_lock(&core->loader);
    // The path is a string, so that no host copies or looks for the file.
    const Value values[] = {
        {text, text_size, urids->forge.String},
        {model.bytes, model.size, urids->forge.Chunk},
        {model.path, model.size > 0 ? strlen(model.path) + 1 : 0, urids->forge.String},
    };
    const LV2_URID keys[] = {urids->profile, urids->model, urids->model_path};
    LV2_State_Status status = LV2_STATE_SUCCESS;
    for (size_t index = 0; index < sizeof keys / sizeof *keys; ++index) {
        const Value value = values[index];
        if (value.size > 0 && status == LV2_STATE_SUCCESS) {
            status = keys[index] ? store(host, keys[index], value.bytes, value.size, value.type,
                                         LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE)
                                 : LV2_STATE_ERR_NO_FEATURE;
        }
    }
    loader_unlock(&core->loader);
    return status;
}

static Value fetch(LV2_State_Retrieve_Function retrieve, LV2_State_Handle host, LV2_URID key) {
    Value value = {0};
    uint32_t flags = 0;
    value.bytes = retrieve(host, key, &value.size, &value.type, &flags);
    return value.bytes ? value : (Value){0};
}

static void restore_profile(Core* core, const Urids* urids, LV2_Log_Logger* logger, Value text) {
    TacetProfileSet profiles = {.count = core->channels};
    TacetTextError error = {.message = "the profile is not text"};
    if (text.bytes &&
        (text.type != urids->forge.String ||
         !state_parse_profile(text.bytes, text.size, core->channels, &profiles, &error))) {
        lv2_log_warning(logger, "Tacet goes on without its saved noise profile: %s\n",
                        error.message);
    }
    mailbox_restore(&core->learner.mailbox, &profiles);
}

void lv2_state_restore(Core* core, const Urids* urids, LV2_Log_Logger* logger,
                       LV2_State_Retrieve_Function retrieve, LV2_State_Handle host) {
    if (fetch(retrieve, host, urids->keep_profile).bytes) {
        return;
    }
    restore_profile(core, urids, logger, fetch(retrieve, host, urids->profile));
    const Value model = fetch(retrieve, host, urids->model);
    const Value path = fetch(retrieve, host, urids->model_path);
    const bool has_path = path.size > 0 && path.bytes[path.size - 1] == '\0';
    TacetTextError error;
    if (!loader_restore(&core->loader,
                        (ModelFile){model.bytes, model.size, has_path ? path.bytes : NULL},
                        &error)) {
        lv2_log_warning(logger, "Tacet: %s\n", error.message);
    }
}
