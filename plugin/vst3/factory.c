// The module's entry points, and the factory that lists and makes the two plugins.
#include "plugin.h"

#include <stdio.h>

enum { UNICODE = 0x10, MANY_INSTANCES = 0x7FFFFFFF };

// Sessions find the plugins by these, so they never change.
static const v3_tuid class_ids[TACET_MAX_CHANNELS] = {
    V3_ID(0x54616365, 0x744E5231, 0x1C6B4E0D, 0x4D6F6E6F),
    V3_ID(0x54616365, 0x744E5232, 0x1C6B4E0D, 0x53746572),
};

static v3_result V3_API query_interface(void* self, const v3_tuid iid, void** out) {
    const bool known = v3_tuid_match(iid, v3_funknown_iid) ||
                       v3_tuid_match(iid, v3_plugin_factory_iid) ||
                       v3_tuid_match(iid, v3_plugin_factory_2_iid);
    *out = known ? self : NULL;
    return known ? V3_OK : V3_NO_INTERFACE;
}

/// The factory is static.
static uint32_t V3_API count_references(void* self) {
    (void)self;
    return 1;
}

static v3_result V3_API get_factory_info(void* self, struct v3_factory_info* info) {
    (void)self;
    *info = (struct v3_factory_info){.vendor = PLUGIN_VENDOR, .flags = UNICODE};
    return V3_OK;
}

static int32_t V3_API count_classes(void* self) {
    (void)self;
    return TACET_MAX_CHANNELS;
}

static v3_result V3_API get_class_info_2(void* self, int32_t index, struct v3_class_info_2* info) {
    if (index < 0 || index >= count_classes(self)) {
        return V3_INVALID_ARG;
    }
    *info = (struct v3_class_info_2){.cardinality = MANY_INSTANCES,
                                     .category = "Audio Module Class",
                                     .vendor = PLUGIN_VENDOR,
                                     .version = PLUGIN_VERSION,
                                     .sdk_version = "VST 3.7.4"};
    memcpy(info->class_id, class_ids[index], sizeof(v3_tuid));
    snprintf(info->name, sizeof info->name, "%s",
             index == 0 ? PLUGIN_MONO_NAME : PLUGIN_STEREO_NAME);
    snprintf(info->sub_categories, sizeof info->sub_categories, "Fx|Restoration|%s",
             index == 0 ? "Mono" : "Stereo");
    return V3_OK;
}

static v3_result V3_API get_class_info(void* self, int32_t index, struct v3_class_info* info) {
    struct v3_class_info_2 longer; // It starts with the same fields.
    const v3_result result = get_class_info_2(self, index, &longer);
    if (result == V3_OK) {
        memcpy(info, &longer, sizeof *info);
    }
    return result;
}

static v3_result V3_API create_instance(void* self, const v3_tuid id, const v3_tuid iid,
                                        void** out) {
    (void)self;
    *out = NULL;
    for (unsigned index = 0; index < TACET_MAX_CHANNELS; ++index) {
        if (v3_tuid_match(id, class_ids[index])) {
            Plugin* plugin = plugin_new(index + 1);
            if (!plugin) {
                return V3_NOMEM;
            }
            const v3_result result = plugin_query(plugin, iid, out);
            plugin_unref(plugin);
            return result;
        }
    }
    return V3_NO_INTERFACE;
}

TACET_API void* GetPluginFactory(void);
TACET_API bool ModuleEntry(void* handle);
TACET_API bool ModuleExit(void);

void* GetPluginFactory(void) {
    static const struct v3_plugin_factory_2 functions = {
        .query_interface = query_interface,
        .ref = count_references,
        .unref = count_references,
        .get_factory_info = get_factory_info,
        .num_classes = count_classes,
        .get_class_info = get_class_info,
        .create_instance = create_instance,
        .get_class_info_2 = get_class_info_2,
    };
    static const struct v3_plugin_factory_2* factory = &functions;
    return &factory;
}

bool ModuleEntry(void* handle) {
    (void)handle;
    return true;
}

bool ModuleExit(void) {
    return true;
}
