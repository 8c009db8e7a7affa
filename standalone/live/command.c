#include "audio/format.h"
#include "cli/messages.h"
#include "commands.h"
#include "live/process.h"
#include "live/session.h"
#include "live/worker.h"

enum { MAX_SECONDS = 1000000000 };

static const char description[] =
    "Cleans a microphone as it runs, and plays or records the result. Playback starts muted "
    "unless\n"
    "you name an output or give --monitor. For other programs to use it, see 'tacet mic'.\n";

static const char examples[] =
    "  tacet live\n"
    "  tacet live --input usb --monitor\n"
    "  tacet live --record talk.wav --record-raw talk-raw.wav\n"
    "  tacet live --seconds 10 --quiet\n"
    "  tacet live --record - --rate 16000 --headerless --reconnect | my-recogniser\n";

static void parse(LiveRequest* request, int argc, const char** argv) {
    static const char* const encodings[] = {"pcm16", "pcm24", "float", NULL};
    RouteRequest* route = &request->stream.route;
    Recording* recording = &request->recording;
    uint64_t rate_hz = 0;
    uint64_t channel = 0;
    bool is_stereo = false;
    int encoding = -1;
    const Option options[] = {
        {"input", 'i', "DEVICE", "A number or part of a name from 'tacet devices'",
         .text = &route->input},
        {"output", 'o', "DEVICE", "Play on this device", .text = &route->output},
        {"monitor", 0, NULL, "Play from the start; use headphones", .flag = &route->needs_playback},
        {"channel", 0, "N", "The input channel that the microphone is on", .whole = &channel,
         .minimum = 1, .maximum = ROUTE_MAX_CHANNEL},
        {"stereo", 0, NULL, "Clean that channel and the next", .flag = &is_stereo},
        {"rate", 0, "HZ", "The sample rate; a recording is converted if the device lacks it",
         .whole = &rate_hz, .minimum = TACET_MIN_RATE, .maximum = TACET_MAX_RATE},
        {"buffer", 0, "MS", "The devices' buffers: more gives fewer dropouts and more delay",
         .number = &route->buffer_ms, .minimum = 1, .maximum = ROUTE_MAX_BUFFER_MS},
        {"record", 0, "FILE", "Save the cleaned audio; - is a WAV stream on standard output",
         .text = &recording->paths[TRACK_CLEAN]},
        {"record-raw", 0, "FILE", "Save the audio as it came in",
         .text = &recording->paths[TRACK_RAW]},
        {"encoding", 0, NULL, "The recording's samples [pcm24 in a file, pcm16 in a pipe]",
         .choice = &encoding, .choices = encodings},
        {"headerless", 0, NULL, "Record bare little-endian samples, pcm16 by default",
         .flag = &recording->is_headerless},
        {"force", 'f', NULL, "Let a recording replace a file", .flag = &recording->replace},
        {"seconds", 0, "N", "Stop after this long", .number = &request->stream.seconds,
         .minimum = 0.001, .maximum = MAX_SECONDS},
        {"reconnect", 0, NULL, "Wait for a device that is missing or goes away",
         .flag = &request->reconnects},
        {"quiet", 'q', NULL, "Show no meters", .flag = &request->is_quiet},
        {"verbose", 'v', NULL, "Show what ALSA and JACK say", .flag = &request->stream.is_verbose},
        {0},
    };
    const Usage usage = {"live", NULL, description, examples, options};
    settings_parse(&usage, argc, argv, &request->stream.settings);
    route->needs_playback |= route->output != NULL;
    route->first_channel = (unsigned)MAX(channel, 1) - 1;
    route->mixes = channel == 0 && !is_stereo;
    route->channels = is_stereo ? 2 : 1;
    route->rate_hz = (unsigned)rate_hz;
    route->may_resample = recording->paths[TRACK_CLEAN] || recording->paths[TRACK_RAW];
    recording->rate_hz = route->rate_hz;
    recording->encoding = encoding < 0 ? 0 : audio_encoding_of_name(encodings[encoding]);
}

int command_live(int argc, const char** argv) {
    const char* job = process_argument(WORKER_JOB, argc, argv);
    if (job) {
        return worker_main(job);
    }
    LiveRequest request = {0};
    parse(&request, argc, argv);
    const Recording* recording = &request.recording;
    if (!request.stream.route.may_resample && recording->encoding) {
        return refuse_usage("--encoding describes a recording; give --record too");
    }
    const int status = recording_check(recording);
    return status == EXIT_DONE ? session_run(&request) : status;
}
