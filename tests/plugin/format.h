/// Small CLAP, VST3 and LADSPA hosts behind one interface. They know the plugins only as binaries.
#ifndef TACET_TESTS_FORMAT_H
#define TACET_TESTS_FORMAT_H

#include <tacet/controls.h>

#include <glib.h>
#include <stdint.h>

/// A control's new value, in the engine's terms, at a frame of a block.
typedef struct {
    TacetControl control;
    float value;
    uint32_t frame;
} Change;

/// A parameter as a host lists it, in plain values.
typedef struct {
    uint32_t id;
    char name[128];
    double minimum, maximum, initial, value;
    bool is_bypass;
} Listing;

typedef struct {
    const char* name;
    /// Returns an active plugin at its defaults, or NULL if it refuses the rate.
    void* (*open)(unsigned channels, double rate_hz);
    void (*close)(void* self);
    void (*restart)(void* self, double rate_hz);
    /// Takes one change at most, or NULL. Only the audio thread's calls are made.
    void (*process)(void* self, float** in, float** out, uint32_t frames, const Change* change);
    /// Gives the main thread its turn, and returns the latency as the host then knows it.
    size_t (*latency)(void* self);
    /// Returns false past the last parameter.
    bool (*list)(void* self, uint32_t index, Listing* listing);

    // These are NULL for LADSPA.
    /// Writes a value as text in 128 bytes, and returns what that text reads back as.
    double (*round_trip)(void* self, uint32_t id, double value, char* text);
    GByteArray* (*save)(void* self);
    bool (*load)(void* self, const uint8_t* bytes, size_t size);
} Format;

extern const Format clap_format, vst3_format, ladspa_format;

/// Those that were built, then NULL.
extern const Format* const formats[];

/// Loads a plugin's binary, and returns one of its symbols.
void* format_symbol(const char* path, const char* name);

/// Plays frames `from` to `to` in blocks of random sizes, with a change, or NULL, at its frame.
void format_render(const Format* format, void* plugin, float* const* in, float* const* out,
                   size_t from, size_t to, const Change* change);

/// State passes a few bytes at a time, as hosts are free to do.
typedef struct {
    const uint8_t* bytes;
    size_t size;
} StateReader;

size_t state_read_some(StateReader* self, void* bytes, size_t size);
size_t state_write_some(GByteArray* self, const void* bytes, size_t size);

#endif
