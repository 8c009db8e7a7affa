// The least that a PortAudio program can do, as the yardstick for dropouts and delay.
// Usage: passthrough SECONDS BUFFER_MS. It prints a line each second, as `tacet live` does.
#include <portaudio.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// PortAudio spins once a backlog outgrows the capture buffer, and this one never sheds its backlog.
enum { RATE = 48000, QUEUE_SECONDS = 15 };

typedef struct {
    unsigned long long frames;
    bool was_flagged;
    atomic_uint dropouts;
    _Atomic double delay;
} Count;

static int copy(const void* input, void* output, unsigned long frames,
                const PaStreamCallbackTimeInfo* time, PaStreamCallbackFlags flags, void* data) {
    Count* count = data;
    memcpy(output, input, frames * sizeof(float));
    count->dropouts += flags != 0 && !count->was_flagged && count->frames > RATE / 10;
    count->was_flagged = flags != 0;
    count->frames += frames;
    count->delay = time->outputBufferDacTime - time->inputBufferAdcTime;
    return paContinue;
}

int main(int argc, char** argv) {
    if (argc != 3 || Pa_Initialize() != paNoError) {
        return EXIT_FAILURE;
    }
    const double buffer = strtod(argv[2], NULL) / 1000;
    const PaStreamParameters input = {Pa_GetDefaultInputDevice(), 1, paFloat32, QUEUE_SECONDS};
    const PaStreamParameters output = {Pa_GetDefaultOutputDevice(), 1, paFloat32, buffer};
    Count count = {0};
    PaStream* stream = NULL;
    if (Pa_OpenStream(&stream, &input, &output, RATE, 0, paNoFlag, copy, &count) != paNoError ||
        Pa_StartStream(stream) != paNoError) {
        return EXIT_FAILURE;
    }
    for (long second = 1; second <= strtol(argv[1], NULL, 10); ++second) {
        Pa_Sleep(1000);
        fprintf(stderr, "time=%lds dropouts=%u delay=%.1fms\n", second, count.dropouts,
                1000 * count.delay);
    }
    return Pa_Terminate() == paNoError ? EXIT_SUCCESS : EXIT_FAILURE;
}
