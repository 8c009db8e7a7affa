/// A small lilv host. It knows the plugins only by their Turtle, and fails the test on any error.
#ifndef TACET_TESTS_HOST_H
#define TACET_TESTS_HOST_H

#include <lilv/lilv.h>
#include <lv2/atom/atom.h>

enum { HOST_MAX_PORTS = 32, HOST_NOTIFY_BYTES = 4096 };

typedef struct {
    const LilvPlugin* plugin;
    LilvInstance* instance;
    unsigned channels;
    uint32_t inputs[2], outputs[2];
    float values[HOST_MAX_PORTS];
    const char* symbols[HOST_MAX_PORTS];
    LV2_Atom_Sequence *requests, *notify;
} Slot;

/// cmocka's group set-up and teardown: they load and unload the bundle in the build tree.
int host_open(void** state);
int host_close(void** state);

/// Runs cmocka's tests with those two, in an empty folder that they must leave empty.
struct CMUnitTest;
int host_run_in_scratch_folder(const struct CMUnitTest* tests, size_t count);

LilvWorld* host_world(void);
const LilvPlugin* host_plugin(unsigned channels);
LV2_URID_Map* host_map(void);
LV2_URID_Unmap* host_unmap(void);
LV2_URID host_urid(const char* uri);

/// URID mapping and a log.
const LV2_Feature* const* host_features(void);

/// Returns the last thing that a plugin logged, and forgets it.
const char* host_take_log(void);

/// Returns an active plugin whose controls are at their defaults.
Slot* slot_new(unsigned channels, double rate_hz);
Slot* slot_new_with(unsigned channels, double rate_hz, const LV2_Feature* const* features);
void slot_free(Slot* self);

uint32_t slot_index(const Slot* self, const char* symbol);
float* slot_port(Slot* self, const char* symbol);
void slot_reactivate(Slot* self);

/// Runs one block, from `offset` in each buffer.
void slot_run(Slot* self, float* const* in, float* const* out, size_t offset, size_t frames);

/// Runs no frames, so that the plugin sees its controls and writes its meters.
void slot_poll(Slot* self);

/// Runs everything in blocks of random sizes, zero among them.
void slot_render(Slot* self, float* const* in, float* const* out, size_t frames, uint64_t seed);

/// Returns the object of this type that the last block sent, or NULL.
const LV2_Atom_Object* slot_message(const Slot* self, const char* type);

/// Sends a patch:Set of the model file with the next block.
void slot_ask_for_model(Slot* self, const char* path);

/// The same, and polls until the plugin answers.
void slot_load_model(Slot* self, const char* path);

/// Returns the controls and state as Turtle, as a session holds them. The caller frees it.
char* slot_save(Slot* self);
void slot_load(Slot* self, const char* turtle);
void slot_load_preset(Slot* self, const LilvNode* preset);

#endif
