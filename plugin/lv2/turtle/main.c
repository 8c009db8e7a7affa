// Usage: write-turtle MANIFEST PLUGINS PRESETS BINARY [WINDOW-BINARY]
#include "turtle.h"

#include <err.h>

/// A strict host sends a window only the outputs that it asks for.
static void write_notifications(FILE* file, unsigned channels) {
    for (uint32_t index = 0; index < port_count(channels); ++index) {
        const Port port = port_at(channels, index);
        if (port.role == PORT_METER || port.role == PORT_PROFILE || port.role == PORT_NOTIFY) {
            const bool atoms = port.role == PORT_NOTIFY;
            fprintf(file,
                    "<" WINDOW_URI "> ui:portNotification [\n"
                    "    ui:plugin <%s> ;\n"
                    "    lv2:symbol \"%s\" ;\n"
                    "    ui:protocol %s\n"
                    "] .\n",
                    plugin_uri(channels), atoms ? "notify" : port_info(port)->symbol,
                    atoms ? "atom:eventTransfer ;\n    ui:notifyType atom:Object"
                          : "ui:floatProtocol");
        }
    }
}

static void write_window(FILE* file, const char* binary) {
    fprintf(
        file,
        "\n<" WINDOW_URI ">\n"
        "    a ui:X11UI ;\n"
        "    lv2:binary <%s> ;\n"
        "    lv2:requiredFeature ui:idleInterface, ui:parent ;\n"
        "    lv2:optionalFeature ui:noUserResize, ui:resize, ui:touch, urid:map, opts:options ;\n"
        "    lv2:extensionData ui:idleInterface, opts:interface ;\n"
        "    opts:supportedOption ui:scaleFactor, param:sampleRate .\n",
        binary);
    for (unsigned channels = 1; channels <= 2; ++channels) {
        fprintf(file, "\n<%s> ui:ui <" WINDOW_URI "> .\n", plugin_uri(channels));
        write_notifications(file, channels);
    }
}

static void write_manifest(FILE* file, const char* binary, const char* window_binary) {
    for (unsigned channels = 1; channels <= 2; ++channels) {
        fprintf(
            file,
            "\n<%s>\n    a lv2:Plugin ;\n    lv2:binary <%s> ;\n    rdfs:seeAlso <tacet.ttl> .\n",
            plugin_uri(channels), binary);
    }
    if (window_binary) {
        write_window(file, window_binary);
    }
    write_preset_index(file);
}

int main(int argc, char** argv) {
    if (argc < 5) {
        errx(2, "needs three files to write and the names of the binaries");
    }
    FILE* files[3];
    for (int index = 0; index < 3; ++index) {
        files[index] = fopen(argv[1 + index], "w");
        if (!files[index]) {
            err(1, "%s", argv[1 + index]);
        }
        write_prefixes(files[index]);
    }
    write_manifest(files[0], argv[4], argv[5]);
    write_plugins(files[1]);
    write_presets(files[2]);
    for (int index = 0; index < 3; ++index) {
        if (ferror(files[index]) || fclose(files[index]) != 0) {
            err(1, "%s", argv[1 + index]);
        }
    }
    return 0;
}
