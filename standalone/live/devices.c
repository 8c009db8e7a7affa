#include "live/devices.h"

#include "cli/messages.h"
#include "cli/options.h"
#include "commands.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static PaDeviceIndex default_of_host(const Backend* backend, Direction direction,
                                     PaHostApiIndex host) {
    if (host < 0) {
        return paNoDevice;
    }
    const PaHostApiInfo* info = backend->host_info(host);
    return direction == DIRECTION_IN ? info->defaultInputDevice : info->defaultOutputDevice;
}

// Where ALSA has no `default`, PortAudio offers whichever device it met first. A running JACK
// server, which would have taken the card, is the better guess.
static PaDeviceIndex default_device(const Backend* backend, Direction direction) {
    const PaDeviceIndex alsa = default_of_host(backend, direction, backend->host_of_type(paALSA));
    const PaDeviceIndex jack = default_of_host(backend, direction, backend->host_of_type(paJACK));
    const bool is_set = alsa >= 0 && strcmp(backend->device_info(alsa)->name, "default") == 0;
    return is_set || jack < 0 ? alsa : jack;
}

GPtrArray* devices_list(const Backend* backend, Direction direction, PaHostApiIndex host) {
    const PaDeviceIndex usual = host == ANY_HOST ? default_device(backend, direction)
                                                 : default_of_host(backend, direction, host);
    GPtrArray* list = candidates_new();
    for (PaDeviceIndex device = 0; device < backend->device_count(); ++device) {
        const PaDeviceInfo* info = backend->device_info(device);
        const int channels =
            direction == DIRECTION_IN ? info->maxInputChannels : info->maxOutputChannels;
        if (channels > 0 && (host == ANY_HOST || host == info->hostApi)) {
            const PaHostApiInfo* api = backend->host_info(info->hostApi);
            g_autofree char* description =
                g_strdup_printf("%s, %d ch, %g Hz", api->type == paJACK ? "JACK" : api->name,
                                channels, info->defaultSampleRate);
            candidates_add(list, (unsigned)device, info->name, description)->is_default =
                device == usual;
        }
    }
    return list;
}

char* devices_identity(const Backend* backend, PaDeviceIndex device) {
    const PaDeviceInfo* info = backend->device_info(device);
    // The 1 in "(hw:1,0)" depends on the order in which cards arrived.
    const char* card = strstr(info->name, "(hw:");
    const char* rest = card ? card + strcspn(card, ",") : "";
    // The channel count tells a sound server behind `default` from the card that stands in for it.
    return g_strdup_printf("%d %d %.*s%s", (int)backend->host_info(info->hostApi)->type,
                           card ? 0 : info->maxInputChannels,
                           (int)(card ? (size_t)(card - info->name) : strlen(info->name)),
                           info->name, rest);
}

static void print_section(const Backend* backend, Direction direction, GString* text) {
    g_autoptr(GPtrArray) list = devices_list(backend, direction, ANY_HOST);
    g_string_append(text, direction == DIRECTION_IN ? "Inputs:" : "\nOutputs:");
    g_string_append(text, list->len == 0 ? " none" : "");
    candidates_print(list, text);
}

int command_devices(int argc, const char** argv) {
    bool is_verbose = false;
    const Option options[] = {
        {"verbose", 'v', NULL, "Show what ALSA and JACK say as they start", .flag = &is_verbose},
        {0},
    };
    const Usage usage = {"devices", NULL,
                         "Lists the inputs and outputs that 'tacet live' can use. A star marks the "
                         "default.\n",
                         "  tacet devices\n", options};
    options_parse(&usage, NULL, argc, argv);

    const int messages = dup(STDERR_FILENO);
    if (!is_verbose) {
        backend_silence(STDERR_FILENO);
    }
    Backend backend;
    g_autoptr(GString) text = g_string_new(NULL);
    const bool is_open = backend_open(&backend, text);
    if (is_open) {
        print_section(&backend, DIRECTION_IN, text);
        print_section(&backend, DIRECTION_OUT, text);
        backend.terminate();
    }
    dup2(messages, STDERR_FILENO);
    close(messages);
    if (!is_open) {
        return fail("%s", text->str);
    }
    puts(text->str);
    return EXIT_DONE;
}
