#include "host.h"

#include "support/unit.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <lv2/atom/forge.h>
#include <lv2/atom/util.h>
#include <lv2/log/log.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static LilvWorld* world;
static char last_log[400];

static LV2_URID map_uri(LV2_URID_Map_Handle handle, const char* uri) {
    (void)handle;
    return g_quark_from_string(uri);
}

static const char* unmap_uri(LV2_URID_Unmap_Handle handle, LV2_URID urid) {
    (void)handle;
    return g_quark_to_string(urid);
}

LV2_LOG_FUNC(3, 0)
static int keep_log(LV2_Log_Handle handle, LV2_URID type, const char* format, va_list arguments) {
    (void)handle;
    (void)type;
    return vsnprintf(last_log, sizeof last_log, format, arguments);
}

static LV2_URID_Map map = {NULL, map_uri};
static LV2_URID_Unmap unmap = {NULL, unmap_uri};
static LV2_Log_Log logger = {.vprintf = keep_log};
static LV2_URID chunk;

int host_open(void** state) {
    (void)state;
    world = lilv_world_new();
    LilvNode* bundle = lilv_new_file_uri(world, NULL, BUNDLE "/");
    lilv_world_load_bundle(world, bundle);
    lilv_node_free(bundle);
    chunk = host_urid(LV2_ATOM__Chunk);
    return 0;
}

int host_close(void** state) {
    (void)state;
    lilv_world_free(world);
    return 0;
}

int host_run_in_scratch_folder(const struct CMUnitTest* tests, size_t count) {
    g_autofree char* folder = g_dir_make_tmp("tacet-XXXXXX", NULL);
    if (!folder || g_chdir(folder) != 0) {
        return 1;
    }
    const int failures = _cmocka_run_group_tests("tests", tests, count, host_open, host_close);
    g_rmdir(folder);
    return failures;
}

LilvWorld* host_world(void) {
    return world;
}

const LilvPlugin* host_plugin(unsigned channels) {
    LilvNode* uri = lilv_new_uri(world, channels == 1 ? "urn:tacet:mono" : "urn:tacet:stereo");
    const LilvPlugin* plugin = lilv_plugins_get_by_uri(lilv_world_get_all_plugins(world), uri);
    lilv_node_free(uri);
    assert_non_null(plugin);
    return plugin;
}

LV2_URID_Map* host_map(void) {
    return &map;
}

LV2_URID_Unmap* host_unmap(void) {
    return &unmap;
}

LV2_URID host_urid(const char* uri) {
    return map_uri(NULL, uri);
}

const LV2_Feature* const* host_features(void) {
    static const LV2_Feature mapping = {LV2_URID__map, &map};
    static const LV2_Feature logging = {LV2_LOG__log, &logger};
    static const LV2_Feature* const features[] = {&mapping, &logging, NULL};
    return features;
}

const char* host_take_log(void) {
    static char taken[sizeof last_log];
    memcpy(taken, last_log, sizeof taken);
    last_log[0] = '\0';
    return taken;
}

Slot* slot_new(unsigned channels, double rate_hz) {
    return slot_new_with(channels, rate_hz, host_features());
}

Slot* slot_new_with(unsigned channels, double rate_hz, const LV2_Feature* const* features) {
    Slot* self = g_new0(Slot, 1);
    self->channels = channels;
    self->plugin = host_plugin(channels);
    self->instance = lilv_plugin_instantiate(self->plugin, rate_hz, features);
    assert_non_null(self->instance);

    const uint32_t count = lilv_plugin_get_num_ports(self->plugin);
    assert_true(count < HOST_MAX_PORTS);
    lilv_plugin_get_port_ranges_float(self->plugin, NULL, NULL, self->values);
    for (uint32_t index = 0; index < count; ++index) {
        const LilvPort* port = lilv_plugin_get_port_by_index(self->plugin, index);
        self->symbols[index] = lilv_node_as_string(lilv_port_get_symbol(self->plugin, port));
        lilv_instance_connect_port(self->instance, index, &self->values[index]);
    }
    self->inputs[0] = slot_index(self, channels == 1 ? "in" : "in_l");
    self->inputs[1] = slot_index(self, channels == 1 ? "in" : "in_r");
    self->outputs[0] = slot_index(self, channels == 1 ? "out" : "out_l");
    self->outputs[1] = slot_index(self, channels == 1 ? "out" : "out_r");
    self->notify = g_malloc0(HOST_NOTIFY_BYTES);
    lilv_instance_connect_port(self->instance, slot_index(self, "notify"), self->notify);
    self->requests = g_malloc0(HOST_NOTIFY_BYTES);
    self->requests->atom = (LV2_Atom){sizeof self->requests->body, host_urid(LV2_ATOM__Sequence)};
    lilv_instance_connect_port(self->instance, slot_index(self, "requests"), self->requests);
    lilv_instance_activate(self->instance);
    return self;
}

void slot_free(Slot* self) {
    lilv_instance_deactivate(self->instance);
    lilv_instance_free(self->instance);
    g_free(self->requests);
    g_free(self->notify);
    g_free(self);
}

uint32_t slot_index(const Slot* self, const char* symbol) {
    uint32_t index = 0;
    while (self->symbols[index] && strcmp(self->symbols[index], symbol) != 0) {
        ++index;
    }
    if (!self->symbols[index]) {
        fail_msg("there is no port '%s'", symbol);
    }
    return index;
}

float* slot_port(Slot* self, const char* symbol) {
    return &self->values[slot_index(self, symbol)];
}

void slot_reactivate(Slot* self) {
    lilv_instance_deactivate(self->instance);
    lilv_instance_activate(self->instance);
}

void slot_run(Slot* self, float* const* in, float* const* out, size_t offset, size_t frames) {
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        lilv_instance_connect_port(self->instance, self->inputs[channel], in[channel] + offset);
        lilv_instance_connect_port(self->instance, self->outputs[channel], out[channel] + offset);
    }
    self->notify->atom = (LV2_Atom){HOST_NOTIFY_BYTES - sizeof(LV2_Atom), chunk};
    lilv_instance_run(self->instance, (uint32_t)frames);
    lv2_atom_sequence_clear(self->requests);
}

void slot_poll(Slot* self) {
    float sample = 0;
    float* const buffers[] = {&sample, &sample};
    slot_run(self, buffers, buffers, 0, 0);
}

void slot_render(Slot* self, float* const* in, float* const* out, size_t frames, uint64_t seed) {
    unsigned short state[3] = {1, (unsigned short)seed, 2};
    for (size_t done = 0; done < frames;) {
        const size_t most = (size_t)1 << (nrand48(state) % 14);
        const size_t wanted = (size_t)nrand48(state) % most;
        const size_t block = MIN(wanted, frames - done);
        slot_run(self, in, out, done, block);
        done += block;
    }
}

const LV2_Atom_Object* slot_message(const Slot* self, const char* type) {
    assert_int_equal(self->notify->atom.type, host_urid(LV2_ATOM__Sequence));
    LV2_ATOM_SEQUENCE_FOREACH(self->notify, event) {
        const LV2_Atom_Object* object = (const LV2_Atom_Object*)&event->body;
        if (object->body.otype == host_urid(type)) {
            return object;
        }
    }
    return NULL;
}

void slot_ask_for_model(Slot* self, const char* path) {
    LV2_Atom_Forge forge;
    LV2_Atom_Forge_Frame sequence;
    LV2_Atom_Forge_Frame object;
    lv2_atom_forge_init(&forge, &map);
    lv2_atom_forge_set_buffer(&forge, (uint8_t*)self->requests, HOST_NOTIFY_BYTES);
    lv2_atom_forge_sequence_head(&forge, &sequence, 0);
    lv2_atom_forge_frame_time(&forge, 0);
    lv2_atom_forge_object(&forge, &object, 0, host_urid(LV2_PATCH__Set));
    lv2_atom_forge_key(&forge, host_urid(LV2_PATCH__property));
    lv2_atom_forge_urid(&forge, host_urid("urn:tacet:modelFile"));
    lv2_atom_forge_key(&forge, host_urid(LV2_PATCH__value));
    lv2_atom_forge_path(&forge, path, (uint32_t)strlen(path));
}

void slot_load_model(Slot* self, const char* path) {
    slot_ask_for_model(self, path);
    do {
        slot_poll(self);
        g_usleep(1000);
    } while (!slot_message(self, LV2_PATCH__Set));
}

static const void* get_value(const char* symbol, void* slot, uint32_t* size, uint32_t* type) {
    *size = sizeof(float);
    *type = host_urid(LV2_ATOM__Float);
    return slot_port(slot, symbol);
}

static void set_value(const char* symbol, void* slot, const void* value, uint32_t size,
                      uint32_t type) {
    assert_int_equal(type, host_urid(LV2_ATOM__Float));
    memcpy(slot_port(slot, symbol), value, size);
}

char* slot_save(Slot* self) {
    LilvState* state = lilv_state_new_from_instance(self->plugin, self->instance, &map, NULL, NULL,
                                                    NULL, NULL, get_value, self,
                                                    LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE, NULL);
    char* turtle = lilv_state_to_string(world, &map, &unmap, state, "urn:test:session", NULL);
    lilv_state_free(state);
    return turtle;
}

static void apply(Slot* self, LilvState* state) {
    assert_non_null(state);
    lilv_state_restore(state, self->instance, set_value, self, 0, NULL);
    lilv_state_free(state);
}

void slot_load(Slot* self, const char* turtle) {
    apply(self, lilv_state_new_from_string(world, &map, turtle));
}

void slot_load_preset(Slot* self, const LilvNode* preset) {
    lilv_world_load_resource(world, preset);
    apply(self, lilv_state_new_from_world(world, &map, preset));
}
