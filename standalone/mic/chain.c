#include "mic/chain.h"

#include <json.h>

const char* chain_unsupported_flag(const Settings* settings) {
    return settings->profile_path            ? "--profile"
           : settings->weights_path          ? "--weights"
           : settings->seed != 0             ? "--seed"
           : settings->cpu != TACET_CPU_BEST ? "--cpu"
                                             : NULL;
}

static void add_plugin(GString* text, const TacetControls* controls) {
    g_string_append(text, "          { type = lv2 name = " CHAIN_PLUGIN
                          " plugin = \"urn:tacet:mono\"\n            control = {\n");
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        if (control != TACET_LINK) {
            g_string_append_printf(text, "              %s = %g\n",
                                   tacet_control_info(control)->symbol,
                                   (double)controls->values[control]);
        }
    }
    g_string_append(text, "            } }\n");
}

static void add_graph(GString* text, const TacetControls* controls) {
    g_string_append(text, "      filter.graph = {\n"
                          "        nodes = [\n"
                          "          { type = builtin name = mix label = mixer\n"
                          "            control = { \"Gain 1\" = 0.5 \"Gain 2\" = 0.5 } }\n");
    if (controls) {
        add_plugin(text, controls);
    }
    g_string_append(text, "        ]\n        inputs = [ \"mix:In 1\" \"mix:In 2\" ]\n");
    g_string_append(text, controls
                              ? "        links = [ { output = \"mix:Out\" input = \"" CHAIN_PLUGIN
                                ":in\" } ]\n        outputs = [ \"" CHAIN_PLUGIN ":out\" ]\n"
                              : "        outputs = [ \"mix:Out\" ]\n");
    g_string_append(text, "      }\n");
}

// Passive links let the microphone sleep while no program records.
static void add_arguments(GString* text, const MicRequest* request, bool has_plugin,
                          const char* routing) {
    g_string_append(text, "{\n      node.description = \"" MIC_LABEL "\"\n");
    if (request->buffer_ms > 0) {
        g_string_append_printf(text, "      node.latency = %.0f/48000\n", 48 * request->buffer_ms);
    }
    add_graph(text, has_plugin ? &request->settings.controls : NULL);
    g_string_append_printf(text,
                           "      capture.props = {\n"
                           "        node.name = " CHAIN_INPUT "\n"
                           "        node.passive = true\n"
                           "        audio.position = [ FL FR ]\n"
                           "%s"
                           "      }\n"
                           "      playback.props = {\n"
                           "        node.name = " MIC_SOURCE "\n"
                           "        media.class = Audio/Source\n"
                           "        audio.position = [ MONO ]\n"
                           "      }\n"
                           "    }",
                           routing);
}

// Left to itself, a session manager moves the chain to another microphone when this one goes.
char* chain_arguments(const MicRequest* request, bool has_plugin) {
    GString* text = g_string_new(NULL);
    add_arguments(text, request, has_plugin, "node.autoconnect = false\n");
    return g_string_free(text, FALSE);
}

char* chain_file(const MicRequest* request, const char* microphone) {
    g_autoptr(GString) target = g_string_new(NULL);
    if (microphone) {
        json_object* name = json_object_new_string(microphone);
        g_string_printf(target,
                        "        target.object = %s\n"
                        "        node.dont-fallback = true\n"
                        "        node.linger = true\n",
                        json_object_to_json_string_ext(name, JSON_C_TO_STRING_NOSLASHESCAPE));
        json_object_put(name);
    }
    GString* text = g_string_new(
        "# Tacet's virtual microphone. Save as ~/.config/pipewire/pipewire.conf.d/tacet.conf.\n"
        "# PipeWire must be able to find tacet.lv2, in ~/.lv2 or on its LV2_PATH.\n"
        "context.modules = [\n"
        "  { name = libpipewire-module-filter-chain\n"
        "    flags = [ nofail ]\n"
        "    args = ");
    add_arguments(text, request, true, target->str);
    g_string_append(text, "\n  }\n]\n");
    return g_string_free(text, FALSE);
}
