// Usage: write-turtle MANIFEST PLUGINS PRESETS BINARY [WINDOW-BINARY]
#include "turtle.h"

#include <err.h>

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
        fprintf(file,
                "\n<%s> ui:ui <" WINDOW_URI "> .\n"
                "<" WINDOW_URI "> ui:portNotification [\n"
                "    ui:plugin <%s> ;\n"
                "    lv2:symbol \"notify\" ;\n"
                "    ui:protocol atom:eventTransfer ;\n"
                "    ui:notifyType atom:Object\n"
                "] .\n",
                plugin_uri(channels), plugin_uri(channels));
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
