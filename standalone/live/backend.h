/// PortAudio, loaded on demand: with ALSA and JACK behind it, linking it would add a millisecond to
/// the start of every other command.
#ifndef TACET_LIVE_BACKEND_H
#define TACET_LIVE_BACKEND_H

#include <glib.h>
#include <pa_jack.h>
#include <pa_linux_alsa.h>
#include <portaudio.h>
#include <stdbool.h>

typedef struct {
    __typeof__(Pa_Initialize)* initialize;
    __typeof__(Pa_Terminate)* terminate;
    __typeof__(Pa_GetErrorText)* error_text;
    __typeof__(Pa_GetHostApiInfo)* host_info;
    __typeof__(Pa_HostApiTypeIdToHostApiIndex)* host_of_type;
    __typeof__(Pa_GetDeviceCount)* device_count;
    __typeof__(Pa_GetDeviceInfo)* device_info;
    __typeof__(Pa_IsFormatSupported)* check_format;
    __typeof__(Pa_OpenStream)* open_stream;
    __typeof__(Pa_GetStreamInfo)* stream_info;
    __typeof__(Pa_StartStream)* start_stream;
    /// Not Pa_AbortStream: that cancels the thread, even while it holds a lock of an ALSA plugin.
    __typeof__(Pa_StopStream)* stop_stream;
    __typeof__(Pa_CloseStream)* close_stream;
    // These two are NULL in a PortAudio built without that host.
    __typeof__(PaJack_SetClientName)* name_jack_client;
    __typeof__(PaAlsa_EnableRealtimeScheduling)* raise_alsa_priority;
} Backend;

/// Loads and initialises PortAudio, or appends the cause to `problem`. ALSA and JACK write to
/// stderr as it starts.
bool backend_open(Backend* self, GString* problem);

/// Sends what is written to the descriptor nowhere.
void backend_silence(int descriptor);

#endif
