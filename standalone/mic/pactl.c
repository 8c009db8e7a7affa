#include "mic/pactl.h"

#include "mic/tool.h"

#include <stdlib.h>
#include <string.h>

#define PACTL(...) tool_run((const char*[]){"pactl", __VA_ARGS__, NULL})
#define SINK_ARGUMENT "sink_name=" PACTL_SINK
#define MASTER_ARGUMENT "master=" PACTL_SINK ".monitor"

/// Returns the rest of the line after the first `label`, for the caller to free.
static char* field(const char* text, const char* label) {
    const char* found = strstr(text, label);
    const char* value = found ? found + strlen(label) : "";
    return g_strndup(value, strcspn(value, "\n"));
}

static unsigned count_channels(const char* block) {
    g_autofree char* map = field(block, "\n\tChannel Map: ");
    g_auto(GStrv) positions = g_strsplit(map, ",", -1);
    return g_strv_length(positions);
}

bool pactl_is_pulseaudio(void) {
    g_autofree char* info = PACTL("info");
    return info && strstr(info, "\nServer Name: pulseaudio\n");
}

GPtrArray* pactl_sources(unsigned* own) {
    g_autofree char* info = PACTL("info");
    g_autofree char* listing = info ? PACTL("list", "sources") : NULL;
    if (!listing) {
        return NULL;
    }
    g_autofree char* usual = field(info, "\nDefault Source: ");
    g_auto(GStrv) blocks =
        g_regex_split_simple("^Source #", listing, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    GPtrArray* sources = candidates_new();
    *own = PACTL_NO_SOURCE;
    for (char** block = blocks; *block; ++block) {
        const unsigned number = (unsigned)strtoul(*block, NULL, 10);
        g_autofree char* name = field(*block, "\n\tName: ");
        g_autofree char* description = field(*block, "\n\tDescription: ");
        if (g_str_equal(name, MIC_SOURCE)) {
            *own = number;
        } else if (*name && !g_str_equal(name, PACTL_SINK ".monitor")) {
            Candidate* source = candidates_add(sources, number, name, description);
            source->channels = count_channels(*block);
            source->is_default = g_str_equal(name, usual);
            // A headset's name is in its monitor's too, and that carries what the user hears.
            source->needs_whole_name = g_str_has_suffix(name, ".monitor");
        }
    }
    return sources;
}

bool pactl_is_recorded(unsigned source) {
    g_autofree char* listing = PACTL("list", "short", "source-outputs");
    g_autofree char* pattern = g_strdup_printf("^\\d+\t%u\t", source);
    return listing && g_regex_match_simple(pattern, listing, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool pactl_load(void) {
    // Without `norewinds`, an idle null sink renders two seconds ahead.
    g_autofree char* sink =
        PACTL("load-module", "module-null-sink",
              SINK_ARGUMENT " channels=1 rate=48000 "
                            "format=float32le norewinds=1 "
                            "sink_properties='device.description=\"" MIC_LABEL " (internal)\"'");
    g_autofree char* source =
        sink ? PACTL("load-module", "module-remap-source",
                     MASTER_ARGUMENT " source_name=" MIC_SOURCE
                                     " source_properties=device.description=" MIC_LABEL)
             : NULL;
    return source != NULL;
}

// Found by their arguments, since a restarted server gives the old numbers to other modules.
void pactl_unload(void) {
    static const char* const marks[] = {"\tmodule-remap-source\t" MASTER_ARGUMENT " ",
                                        "\tmodule-null-sink\t" SINK_ARGUMENT " "};
    g_autofree char* listing = PACTL("list", "short", "modules");
    g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);
    for (size_t mark = 0; mark < G_N_ELEMENTS(marks); ++mark) {
        for (char** line = lines; *line; ++line) {
            const size_t digits = strspn(*line, "0123456789");
            if (g_str_has_prefix(*line + digits, marks[mark])) {
                g_autofree char* number = g_strndup(*line, digits);
                g_free(PACTL("unload-module", number));
            }
        }
    }
}
