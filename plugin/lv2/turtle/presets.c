#include "turtle.h"

#include <tacet/preset.h>

typedef void PresetWriter(FILE* file, const TacetPreset* preset, unsigned channels);

// Each plugin has its own copy, as a host may complain of a port that it cannot find.
static void write_each(FILE* file, PresetWriter* write) {
    for (unsigned channels = 1; channels <= 2; ++channels) {
        const char* uri = plugin_uri(channels);
        TacetPreset preset;
        for (size_t index = 0; tacet_preset_name(index); ++index) {
            const char* name = tacet_preset_name(index);
            if (tacet_preset_builtin(name, &preset)) {
                fprintf(file, "\n<%s:preset:%s>\n    a pset:Preset ;\n    lv2:appliesTo <%s> ;\n",
                        uri, name, uri);
                write_string(file, 4, "rdfs:label", preset.label);
                write(file, &preset, channels);
                fputs("    .\n", file);
            }
        }
    }
}

static void write_pointer(FILE* file, const TacetPreset* preset, unsigned channels) {
    (void)preset;
    (void)channels;
    fputs("    rdfs:seeAlso <presets.ttl> ;\n", file);
}

static void write_values(FILE* file, const TacetPreset* preset, unsigned channels) {
    write_string(file, 4, "rdfs:comment", preset->description);
    fputs("    state:state [ <" STATE_KEEP_PROFILE_URI "> true ] ;\n", file);
    for (uint32_t index = 0; index < port_count(channels); ++index) {
        const Port port = port_at(channels, index);
        if (port.role == PORT_CONTROL && port_info(port)->in_presets) {
            fputs("    lv2:port [\n", file);
            write_string(file, 8, "lv2:symbol", port_info(port)->symbol);
            write_number(file, 8, "pset:value", preset->controls.values[port.id]);
            fputs("    ] ;\n", file);
        }
    }
}

void write_preset_index(FILE* file) {
    write_each(file, write_pointer);
}

void write_presets(FILE* file) {
    write_each(file, write_values);
}
