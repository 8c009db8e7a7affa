#include "live/pin.h"

#include "live/quote.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char no_microphone[] =
    "the sound server has no microphone. To clean what the speakers play, name their monitor in "
    "PULSE_SOURCE";
static const char server_gone[] = "the sound server has gone";

static const char* variable(const char* name) {
    const char* value = getenv(name);
    return value ? value : "";
}

G_GNUC_PRINTF(2, 3) static PinState lose(Pin* self, const char* format, ...) {
    va_list values;
    va_start(values, format);
    g_free(self->problem);
    self->problem = g_strdup_vprintf(format, values);
    va_end(values);
    return PIN_LOST;
}

static void choose(Pin* self, const Candidate* source) {
    self->source = g_strdup(source->name);
    self->label = printable(source->description);
}

/// Returns the chosen source, which is the default microphone if there was none. Sets `problem` if
/// it returns NULL.
static const Candidate* find_source(Pin* self, const GPtrArray* sources) {
    const Candidate* source =
        self->source ? candidates_named(sources, self->source) : candidates_default(sources);
    if (source && !self->source) {
        choose(self, source);
    } else if (!source && self->source) {
        lose(self, "the microphone '%s' has gone", self->label);
    } else if (!source) {
        lose(self, "%s", no_microphone);
    }
    return source;
}

static void reconnect(Pin* self, Console* console) {
    if (!self->server || self->server->is_lost) {
        server_close(self->server);
        self->server = server_open(console);
    }
}

bool pin_is_available(Pin* self, Console* console) {
    if (!self->is_served) {
        return true;
    }
    reconnect(self, console);
    if (!self->server) {
        lose(self, "%s", server_gone);
        return false;
    }
    g_autoptr(GPtrArray) sources = server_microphones(self->server, NULL);
    return find_source(self, sources) != NULL;
}

/// Returns a monitor's name without its suffix, which is the sink's name, for the caller to free.
static char* node_name(const char* source) {
    const size_t suffix = g_str_has_suffix(source, MONITOR_SUFFIX) ? strlen(MONITOR_SUFFIX) : 0;
    return g_strndup(source, strlen(source) - suffix);
}

/// Returns the properties for ALSA's `pipewire` plugin, after any that the user has set.
static char* pipewire_properties(const Pin* self) {
    g_autofree char* given = g_strstrip(g_strdup(variable("PIPEWIRE_ALSA")));
    const bool has_braces = given[0] == '{' && g_str_has_suffix(given, "}");
    GString* text = g_string_new(NULL);
    g_string_printf(text, "{ %.*s node.name = %s", (int)strlen(given) - 2 * has_braces,
                    given + has_braces, self->stream);
    if (self->source) {
        g_autofree char* name = quote_json(self->source);
        g_string_append_printf(text, " target.object = %s", name);
    }
    return g_string_free(g_string_append(text, " }"), FALSE);
}

char** pin_begin_stream(Pin* self) {
    g_free(self->stream);
    self->stream = g_strdup_printf("tacet.live.%d.%u", (int)getpid(), ++self->streams);
    self->number = SERVER_NO_SOURCE;
    self->was_steered = self->source != NULL;
    self->has_asked = false;
    self->is_direct = false;
    g_autofree char* properties = pipewire_properties(self);
    char** environment = g_environ_setenv(g_get_environ(), "PIPEWIRE_ALSA", properties, TRUE);
    environment = g_environ_setenv(environment, "PULSE_PROP_node.name", self->stream, TRUE);
    return self->source ? g_environ_setenv(environment, "PULSE_SOURCE", self->source, TRUE)
                        : environment;
}

void pin_ask(Pin* self, Console* console) {
    if (!self->has_asked) {
        reconnect(self, console);
        self->has_asked = true;
    }
    if (self->server && !self->is_direct) {
        self->server->calls->refresh(self->server);
    }
}

bool pin_is_asking(const Pin* self) {
    return self->has_asked && self->server && !self->server->is_lost && !self->server->is_current;
}

static bool is_named_by_user(const Candidate* monitor) {
    g_autofree char* number = g_strdup_printf("%u", monitor->number);
    g_autofree char* sink = node_name(monitor->name);
    const char* const names[] = {monitor->name, number, sink, "@DEFAULT_MONITOR@", NULL};
    return g_strv_contains(names, variable("PULSE_SOURCE")) ||
           g_strv_contains(names, variable("PIPEWIRE_NODE"));
}

static PinState check_source(Pin* self, unsigned number) {
    g_autoptr(GPtrArray) sources = server_microphones(self->server, NULL);
    const Candidate* heard = candidates_numbered(sources, number);
    if (!self->source && heard && (!heard->is_monitor || is_named_by_user(heard))) {
        choose(self, heard);
    }
    if (!self->source && number >= SERVER_NO_SOURCE) {
        return PIN_UNKNOWN;
    }
    const Candidate* wanted = find_source(self, sources);
    if (!wanted) {
        return PIN_LOST;
    }
    if (number >= SERVER_NO_SOURCE) {
        return PIN_UNKNOWN;
    }
    // A new number means that the microphone was away in between.
    const bool was_held = self->number != SERVER_NO_SOURCE;
    if (heard == wanted && (!was_held || number == self->number)) {
        self->number = number;
        return self->server->is_current ? PIN_HELD : PIN_UNKNOWN;
    }
    return was_held || !self->was_steered
               ? PIN_MOVED
               : lose(self, "the sound server gives another source in place of '%s'", self->label);
}

PinState pin_check(Pin* self) {
    Server* server = self->server;
    if (server) {
        server->calls->dispatch(server);
    }
    if (!self->has_asked) {
        return PIN_UNKNOWN;
    }
    if (!server || server->is_lost) {
        g_clear_pointer(&self->server, server_close);
        return self->is_served ? lose(self, "%s", server_gone) : PIN_HELD;
    }
    const unsigned number = server->calls->source_of(server, self->stream);
    self->is_served |= number != SERVER_NO_STREAM;
    self->is_direct = !self->is_served && (self->is_direct || server->is_current);
    return self->is_direct ? PIN_HELD : check_source(self, number);
}

int pin_descriptor(const Pin* self) {
    return self->server && !self->server->is_lost ? self->server->descriptor : -1;
}

void pin_clear(Pin* self) {
    server_close(self->server);
    g_free(self->source);
    g_free(self->label);
    g_free(self->problem);
    g_free(self->stream);
    *self = (Pin){0};
}
