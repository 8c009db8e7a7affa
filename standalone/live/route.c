#include "live/route.h"

#include "live/devices.h"

#include <tacet/denoiser.h>

#include <string.h>

// Sound servers run at 48 kHz whatever their ALSA devices claim, so that comes first.
static const unsigned usual_rates[] = {48000, 44100, 96000, 88200, 32000, 24000,
                                       22050, 16000, 11025, 8000,  192000};
static const double capture_only_seconds = 0.08;
static const double server_seconds = 0.02;
// A sound server queues what overflows the capture buffer, and PortAudio then spins for as long as
// the queue lasts. Room for it adds no delay: the output's buffer sets the block size.
static const double queue_seconds = 1;

typedef struct {
    const Backend* backend;
    const RouteRequest* request;
    Route route;
    GString* problem;
} Search;

bool route_is_direct(const Route* route, bool plays) {
    return route->host == paALSA && route->input.is_card && (!plays || route->output.is_card);
}

bool route_is_served(const Route* route) {
    return route->host == paALSA && !route->input.is_card;
}

// A sound server would average a source down to fit a mono stream.
int route_input_channels(const Backend* backend, const RouteRequest* request, const Route* route) {
    const int needed = (int)(request->first_channel + request->channels);
    const int available = backend->device_info(route->input.index)->maxInputChannels;
    return route_is_served(route) ? MAX(needed, MIN(2, available)) : needed;
}

static double input_buffer(const Backend* backend, const Route* route, bool plays, double asked) {
    if (plays && route_is_served(route)) {
        return queue_seconds;
    }
    const double lowest = backend->device_info(route->input.index)->defaultLowInputLatency;
    return asked > 0 ? asked : plays ? lowest : capture_only_seconds;
}

static double output_buffer(const Backend* backend, const Route* route, double asked) {
    const double lowest = backend->device_info(route->output.index)->defaultLowOutputLatency;
    return asked > 0 ? asked : route->output.is_card ? lowest : MAX(lowest, server_seconds);
}

void route_parameters(const Backend* backend, const RouteRequest* request, const Route* route,
                      bool plays, PaStreamParameters* input, PaStreamParameters* output) {
    const PaSampleFormat format = paFloat32 | paNonInterleaved;
    const double asked = request->buffer_ms / 1000;
    *input = (PaStreamParameters){route->input.index, route_input_channels(backend, request, route),
                                  format, input_buffer(backend, route, plays, asked)};
    if (plays) {
        *output = (PaStreamParameters){route->output.index, (int)route->outputs, format,
                                       output_buffer(backend, route, asked)};
    }
}

static void set_end(Search* self, Direction direction, PaDeviceIndex device) {
    const PaDeviceInfo* info = self->backend->device_info(device);
    RouteEnd* end = direction == DIRECTION_IN ? &self->route.input : &self->route.output;
    g_autofree char* name = printable(info->name);
    g_autofree char* identity = devices_identity(self->backend, device);
    end->index = device;
    end->is_card = strstr(info->name, "(hw:") != NULL;
    g_strlcpy(end->name, name, sizeof end->name);
    g_strlcpy(end->identity, identity, sizeof end->identity);
    self->route.host = self->backend->host_info(info->hostApi)->type;
    if (direction == DIRECTION_OUT) {
        self->route.outputs = (unsigned)MIN(info->maxOutputChannels, TACET_MAX_CHANNELS);
    }
}

static RouteResult choose_end(Search* self, Direction direction, PaHostApiIndex host) {
    const bool is_input = direction == DIRECTION_IN;
    g_autoptr(GPtrArray) list = devices_list(self->backend, direction, host);
    const Candidate* chosen = NULL;
    const Choice choice =
        candidates_choose(list, is_input ? self->request->input : self->request->output,
                          is_input ? "input" : "output", &chosen, self->problem);
    if (choice != CHOICE_MADE) {
        return choice == CHOICE_ABSENT ? ROUTE_ABSENT : ROUTE_REFUSED;
    }
    set_end(self, direction, (PaDeviceIndex)chosen->number);
    return ROUTE_FOUND;
}

// One stream cannot span two host APIs, so the end that was named decides for the other.
static RouteResult choose_ends(Search* self) {
    const bool output_leads = self->request->output && !self->request->input;
    const RouteResult first =
        choose_end(self, output_leads ? DIRECTION_OUT : DIRECTION_IN, ANY_HOST);
    if (first != ROUTE_FOUND) {
        return first;
    }
    const RouteResult second = choose_end(self, output_leads ? DIRECTION_IN : DIRECTION_OUT,
                                          self->backend->host_of_type(self->route.host));
    return self->request->needs_playback ? second : ROUTE_FOUND;
}

/// Of identical devices, it takes the one whose name has not changed.
static bool find_again(Search* self, Direction direction, const RouteEnd* old) {
    g_autoptr(GPtrArray) list = devices_list(self->backend, direction, ANY_HOST);
    const Candidate* found = NULL;
    for (unsigned index = 0; index < list->len; ++index) {
        const Candidate* candidate = list->pdata[index];
        g_autofree char* identity =
            devices_identity(self->backend, (PaDeviceIndex)candidate->number);
        if (strncmp(identity, old->identity, sizeof old->identity - 1) == 0 &&
            (!found || strcmp(candidate->name, old->name) == 0)) {
            found = candidate;
        }
    }
    if (found) {
        set_end(self, direction, (PaDeviceIndex)found->number);
    }
    return found != NULL;
}

static PaError check_rate(const Search* self, unsigned rate_hz, bool plays) {
    PaStreamParameters input;
    PaStreamParameters output;
    route_parameters(self->backend, self->request, &self->route, plays, &input, &output);
    return self->backend->check_format(&input, plays ? &output : NULL, rate_hz);
}

static bool try_rate(Search* self, unsigned rate_hz, bool plays) {
    if (rate_hz < TACET_MIN_RATE || rate_hz > TACET_MAX_RATE ||
        check_rate(self, rate_hz, plays) != paFormatIsSupported) {
        return false;
    }
    self->route.rate_hz = rate_hz;
    self->route.outputs = plays ? self->route.outputs : 0;
    return true;
}

static bool try_rates(Search* self, bool plays) {
    if (try_rate(self, self->request->rate_hz, plays)) {
        return true;
    }
    if (self->request->rate_hz > 0 && !self->request->may_resample) {
        return false;
    }
    for (size_t index = 0; index < G_N_ELEMENTS(usual_rates); ++index) {
        if (try_rate(self, usual_rates[index], plays)) {
            return true;
        }
    }
    const PaDeviceInfo* info = self->backend->device_info(self->route.input.index);
    return try_rate(self, (unsigned)info->defaultSampleRate, plays);
}

static RouteResult explain_rates(Search* self) {
    const Route* route = &self->route;
    g_autoptr(GString) rates = g_string_new(NULL);
    PaError error = paNoError;
    for (size_t index = 0; index < G_N_ELEMENTS(usual_rates); ++index) {
        error = check_rate(self, usual_rates[index], false);
        if (error == paFormatIsSupported) {
            g_string_append_printf(rates, "%s%u", rates->len ? ", " : "", usual_rates[index]);
        }
    }
    if (rates->len == 0) {
        g_string_printf(self->problem, "cannot use '%s': %s", route->input.name,
                        self->backend->error_text(error));
        return ROUTE_ABSENT;
    }
    if (try_rates(self, false)) {
        g_string_printf(self->problem, "'%s' is busy, or cannot play at %u Hz as '%s' needs",
                        route->output.name, route->rate_hz, route->input.name);
    } else {
        g_string_printf(self->problem, "'%s' cannot run at %u Hz; it offers %s", route->input.name,
                        self->request->rate_hz, rates->str);
    }
    return ROUTE_REFUSED;
}

static RouteResult find_first(Search* self) {
    const RouteResult ends = choose_ends(self);
    if (ends != ROUTE_FOUND) {
        return ends;
    }
    const RouteRequest* request = self->request;
    const int available = self->backend->device_info(self->route.input.index)->maxInputChannels;
    const unsigned needed = request->first_channel + request->channels;
    if (needed > (unsigned)available) {
        g_string_printf(self->problem, "'%s' has no channel %u; it has %d", self->route.input.name,
                        needed, available);
        return ROUTE_REFUSED;
    }
    const bool is_found = (self->route.outputs > 0 && try_rates(self, true)) ||
                          (!request->needs_playback && try_rates(self, false));
    return is_found ? ROUTE_FOUND : explain_rates(self);
}

static RouteResult find_same(Search* self, const Route* old) {
    const bool has_input = find_again(self, DIRECTION_IN, &old->input);
    const bool has_output = old->outputs > 0 && find_again(self, DIRECTION_OUT, &old->output);
    if (!has_input || (self->request->needs_playback && !has_output)) {
        g_string_printf(self->problem, "'%s' is away", (has_input ? old->output : old->input).name);
        return ROUTE_ABSENT;
    }
    if ((has_output && try_rate(self, old->rate_hz, true)) ||
        (!self->request->needs_playback && try_rate(self, old->rate_hz, false))) {
        return ROUTE_FOUND;
    }
    g_string_printf(self->problem, "'%s' is busy, or no longer runs at %u Hz", old->input.name,
                    old->rate_hz);
    return ROUTE_ABSENT;
}

RouteResult route_find(const Backend* backend, const RouteRequest* request, Route* route,
                       GString* problem) {
    Search search = {backend, request, .problem = problem};
    const RouteResult result = route->rate_hz > 0 ? find_same(&search, route) : find_first(&search);
    if (result == ROUTE_FOUND) {
        *route = search.route;
    }
    return result;
}
