#include "mic/chain.h"

#include "live/quote.h"

#define CHAIN_PLUGIN "tacet"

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
    add_plugin(text, controls);
    g_string_append(text,
                    "        ]\n"
                    "        inputs = [ \"mix:In 1\" \"mix:In 2\" ]\n"
                    "        links = [ { output = \"mix:Out\" input = \"" CHAIN_PLUGIN ":in\" } ]\n"
                    "        outputs = [ \"" CHAIN_PLUGIN ":out\" ]\n"
                    "      }\n");
}

// Passive links let the microphone sleep while no program records. The priority lies between a
// sink's and a microphone's: with the last microphone gone, the default source would otherwise be
// the speakers, and WirePlumber 0.4 would feed the chain from them.
static void add_arguments(GString* text, const MicRequest* request, const char* routing) {
    g_string_append(text, "{\n      node.description = \"" MIC_LABEL "\"\n");
    if (request->buffer_ms > 0) {
        g_string_append_printf(text, "      node.latency = %.0f/48000\n", 48 * request->buffer_ms);
    }
    add_graph(text, &request->settings.controls);
    g_string_append_printf(text,
                           "      capture.props = {\n"
                           "        node.name = " MIC_SOURCE ".input\n"
                           "        node.passive = true\n"
                           "        audio.position = [ FL FR ]\n"
                           "%s"
                           "      }\n"
                           "      playback.props = {\n"
                           "        node.name = " MIC_SOURCE "\n"
                           "        media.class = Audio/Source\n"
                           "        priority.session = 1500\n"
                           "        audio.position = [ MONO ]\n"
                           "      }\n"
                           "    }",
                           routing);
}

char* chain_file(const MicRequest* request, const char* microphone) {
    g_autoptr(GString) target = g_string_new(NULL);
    if (microphone) {
        g_autofree char* name = quote_json(microphone);
        g_string_printf(target,
                        "        target.object = %s\n"
                        "        node.dont-fallback = true\n"
                        "        node.linger = true\n",
                        name);
    }
    GString* text = g_string_new(
        "# Tacet's virtual microphone. Save as ~/.config/pipewire/pipewire.conf.d/tacet.conf.\n"
        "# PipeWire must be able to find tacet.lv2, in ~/.lv2 or on its LV2_PATH.\n"
        "context.modules = [\n"
        "  { name = libpipewire-module-filter-chain\n"
        "    flags = [ nofail ]\n"
        "    args = ");
    add_arguments(text, request, target->str);
    g_string_append(text, "\n  }\n]\n");
    return g_string_free(text, FALSE);
}
