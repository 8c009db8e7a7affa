#include "turtle.h"

#include <string.h>

enum { IN_PLUGIN = 4, IN_PORT = 8, IN_POINT = 12 };

static bool is_control(Port port, TacetControl control) {
    return port.role == PORT_CONTROL && port.id == control;
}

/// Hosts that heed it show higher numbers first.
static unsigned priority_of(Port port, unsigned channels) {
    unsigned index = 0;
    while (index < parameter_count(channels) &&
           !(port.role == PORT_CONTROL && port.id == parameter_at(channels, index))) {
        ++index;
    }
    return 1 + parameter_count(channels) - index;
}

static void write_scale_point(FILE* file, const char* label, float value) {
    fputs("        lv2:scalePoint [\n", file);
    write_string(file, IN_POINT, "rdfs:label", label);
    write_number(file, IN_POINT, "rdf:value", value);
    fputs("        ] ;\n", file);
}

// A logarithmic port cannot reach 0, so hosts get a menu of steps.
static void write_fault_steps(FILE* file) {
    fputs("        lv2:portProperty lv2:enumeration ;\n", file);
    write_scale_point(file, "0 (off)", 0);
    for (unsigned step = 1; step < FAULT_STEP_COUNT; ++step) {
        char label[16];
        snprintf(label, sizeof label, step == 1 ? "%.5f" : "%g", (double)fault_steps[step]);
        write_scale_point(file, label, fault_steps[step]);
    }
}

static void write_scale(FILE* file, Port port, const TacetValueInfo* info) {
    static const char* const units[][2] = {{"dB", "db"}, {"%", "pc"}, {"frames", "frame"}};
    for (size_t unit = 0; unit < sizeof units / sizeof *units; ++unit) {
        if (strcmp(info->unit, units[unit][0]) == 0) {
            fprintf(file, "        units:unit units:%s ;\n", units[unit][1]);
        }
    }
    write_number(file, IN_PORT, "lv2:default", info->initial);
    write_number(file, IN_PORT, "lv2:minimum", info->minimum);
    write_number(file, IN_PORT, "lv2:maximum", info->maximum);
    if (info->kind == TACET_TOGGLE && info->initial > 0) {
        // GStreamer starts every toggled port off, and Audacity can show the wrong item of a menu.
        fputs("        lv2:portProperty lv2:integer ;\n", file);
        write_scale_point(file, "off", 0);
        write_scale_point(file, "on", 1);
    } else if (info->kind == TACET_TOGGLE) {
        fputs("        lv2:portProperty lv2:integer, lv2:toggled ;\n", file);
    } else if (info->kind == TACET_CHOICE) {
        fputs("        lv2:portProperty lv2:integer, lv2:enumeration ;\n", file);
        for (unsigned choice = 0; info->choices[choice]; ++choice) {
            write_scale_point(file, info->choices[choice], (float)choice);
        }
    } else if (is_control(port, TACET_FAULT_RATE)) {
        write_fault_steps(file);
    }
}

// These ports have no pg:group: GStreamer would count them as audio channels, and Audacity would
// sort them by the groups' names.
static void write_number_port(FILE* file, Port port, unsigned channels) {
    const TacetValueInfo* info = port_info(port);
    fprintf(file, "        a lv2:ControlPort, lv2:%sPort ;\n",
            port.role == PORT_CONTROL ? "Input" : "Output");
    write_string(file, IN_PORT, "lv2:symbol", info->symbol);
    write_string(file, IN_PORT, "lv2:name",
                 port.role == PORT_CONTROL ? parameter_name(port.id).text : info->label);
    write_string(file, IN_PORT, "rdfs:comment", info->help);
    write_scale(file, port, info);
    fprintf(file, "        pprops:displayPriority %u ;\n", priority_of(port, channels));
    if (is_control(port, TACET_ENABLED)) {
        fputs("        lv2:designation lv2:enabled ;\n", file);
    } else if (port.role == PORT_METER && port.id == TACET_METER_LATENCY) {
        fputs("        lv2:designation lv2:latency ;\n"
              "        lv2:portProperty lv2:reportsLatency, lv2:integer ;\n",
              file);
    } else if (port.role == PORT_METER &&
               (port.id == TACET_METER_REPAIRED || port.id == TACET_METER_UNREPAIRED)) {
        fputs("        lv2:portProperty lv2:integer ;\n", file);
    }
}

static void write_audio_port(FILE* file, Port port, unsigned channels) {
    static const struct {
        const char *suffix, *name, *designation;
    } sides[] = {{"", "", "center"}, {"_l", " left", "left"}, {"_r", " right", "right"}};
    const unsigned side = channels == 1 ? 0 : 1 + port.id;
    const char* way = port.role == PORT_AUDIO_IN ? "in" : "out";
    const char* name = port.role == PORT_AUDIO_IN ? "Input" : "Output";
    fprintf(file,
            "        a lv2:AudioPort, lv2:%sPort ;\n"
            "        lv2:symbol \"%s%s\" ;\n"
            "        lv2:name \"%s%s\" ;\n"
            "        lv2:designation pg:%s ;\n"
            "        pg:group <%s#%sput> ;\n",
            name, way, sides[side].suffix, name, sides[side].name, sides[side].designation,
            plugin_uri(channels), way);
}

static void write_atom_port(FILE* file, bool input) {
    fprintf(file,
            "        a atom:AtomPort, lv2:%sPort ;\n"
            "        lv2:symbol \"%s\" ;\n"
            "        lv2:name \"%s\" ;\n"
            "        lv2:designation lv2:control ;\n"
            "        atom:bufferType atom:Sequence ;\n"
            "        atom:supports patch:Message ;\n"
            "        rsz:minimumSize %d ;\n",
            input ? "Input" : "Output", input ? "requests" : "notify",
            input ? "Requests" : "Notify", NOTIFY_BYTES);
}

static void write_port(FILE* file, uint32_t index, unsigned channels) {
    const Port port = port_at(channels, index);
    fprintf(file, "    lv2:port [\n        lv2:index %u ;\n", index);
    if (port_info(port)) {
        write_number_port(file, port, channels);
    } else if (port.role == PORT_NOTIFY || port.role == PORT_REQUESTS) {
        write_atom_port(file, port.role == PORT_REQUESTS);
    } else {
        write_audio_port(file, port, channels);
    }
    if (port.role == PORT_NOTIFY || port_is_later(channels, index)) {
        fputs("        lv2:portProperty lv2:connectionOptional ;\n", file);
    }
    fputs("    ] ;\n", file);
}

static void write_group(FILE* file, unsigned channels, const char* symbol, const char* label,
                        const char* types) {
    fprintf(file, "\n<%s#%s>\n    a %s ;\n", plugin_uri(channels), symbol, types);
    write_string(file, IN_PLUGIN, "lv2:symbol", symbol);
    write_string(file, IN_PLUGIN, "lv2:name", label);
    write_string(file, IN_PLUGIN, "rdfs:label", label);
    fputs("    .\n", file);
}

static void write_groups(FILE* file, unsigned channels) {
    const bool mono = channels == 1;
    write_group(file, channels, "input", "Input",
                mono ? "pg:InputGroup, pg:MonoGroup" : "pg:InputGroup, pg:StereoGroup");
    write_group(file, channels, "output", "Output",
                mono ? "pg:OutputGroup, pg:MonoGroup" : "pg:OutputGroup, pg:StereoGroup");
}

static void write_plugin(FILE* file, unsigned channels) {
    const char* uri = plugin_uri(channels);
    fprintf(file,
            "\n<%s>\n"
            "    a lv2:Plugin, lv2:SpectralPlugin ;\n"
            "    doap:name \"%s\" ;\n"
            "    rdfs:comment \"" PLUGIN_DESCRIPTION "\" ;\n"
            "    doap:license <https://spdx.org/licenses/GPL-3.0-or-later> ;\n"
            "    lv2:project <urn:tacet:project> ;\n"
            "    lv2:minorVersion %d ;\n"
            "    lv2:microVersion %d ;\n"
            "    lv2:optionalFeature lv2:hardRTCapable, urid:map, log:log ;\n"
            "    lv2:extensionData state:interface ;\n"
            "    patch:writable <" MODEL_FILE_URI "> ;\n"
            "    pg:mainInput <%s#input> ;\n"
            "    pg:mainOutput <%s#output> ;\n",
            uri, channels == 1 ? PLUGIN_MONO_NAME : PLUGIN_STEREO_NAME, MINOR_VERSION,
            MICRO_VERSION, uri, uri);
    for (uint32_t index = 0; index < port_count(channels); ++index) {
        write_port(file, index, channels);
    }
    fputs("    .\n", file);
    write_groups(file, channels);
}

void write_plugins(FILE* file) {
    fputs("\n<urn:tacet:project>\n"
          "    a doap:Project ;\n"
          "    doap:name \"Tacet\" ;\n"
          "    doap:maintainer [ a foaf:Person ; foaf:name \"Tacet\" ] .\n"
          "\n<" MODEL_FILE_URI ">\n"
          "    a lv2:Parameter ;\n"
          "    rdfs:label \"Own model\" ;\n"
          "    rdfs:comment \"A model file from tacet train; it is saved inside the session\" ;\n"
          "    rdfs:range atom:Path .\n"
          "\n<" STATE_PROFILE_URI ">\n"
          "    a rdf:Property ;\n"
          "    rdfs:label \"noise profile\" .\n"
          "\n<" STATE_KEEP_PROFILE_URI ">\n"
          "    a rdf:Property ;\n"
          "    rdfs:label \"keep the noise profile\" .\n",
          file);
    write_plugin(file, 1);
    write_plugin(file, 2);
}
