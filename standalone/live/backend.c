#include "live/backend.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#define FIND(field, symbol) (*(void**)& self->field = dlsym(library, #symbol))

static bool find_calls(Backend* self, void* library) {
    FIND(name_jack_client, PaJack_SetClientName);
    FIND(raise_alsa_priority, PaAlsa_EnableRealtimeScheduling);
    return FIND(initialize, Pa_Initialize) && FIND(terminate, Pa_Terminate) &&
           FIND(error_text, Pa_GetErrorText) && FIND(host_info, Pa_GetHostApiInfo) &&
           FIND(host_of_type, Pa_HostApiTypeIdToHostApiIndex) &&
           FIND(device_count, Pa_GetDeviceCount) && FIND(device_info, Pa_GetDeviceInfo) &&
           FIND(check_format, Pa_IsFormatSupported) && FIND(open_stream, Pa_OpenStream) &&
           FIND(stream_info, Pa_GetStreamInfo) && FIND(start_stream, Pa_StartStream) &&
           FIND(stop_stream, Pa_StopStream) && FIND(close_stream, Pa_CloseStream);
}

bool backend_open(Backend* self, GString* problem) {
    void* library = dlopen("libportaudio.so.2", RTLD_NOW);
    if (!library || !find_calls(self, library)) {
        g_string_append_printf(problem, "PortAudio is needed (Debian: libportaudio2): %s",
                               dlerror());
        return false;
    }
    if (self->name_jack_client) {
        self->name_jack_client("tacet");
    }
    const PaError error = self->initialize();
    if (error != paNoError) {
        g_string_append_printf(problem, "PortAudio cannot start: %s", self->error_text(error));
    }
    return error == paNoError;
}

void backend_silence(int descriptor) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, descriptor);
        close(nowhere);
    }
}
