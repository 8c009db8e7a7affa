#include "live/server/server.h"

#include "live/clock.h"
#include "live/server/pulse.h"
#ifdef HAS_PIPEWIRE
#include "live/server/pipewire.h"
#endif

#include <poll.h>

enum { POLL_MS = 100, TIMEOUT_SECONDS = 10 };

bool server_catch_up(Server* self, Console* console, double seconds) {
    const double deadline = clock_seconds() + seconds;
    self->calls->dispatch(self);
    while (!self->is_current && !self->is_lost && clock_seconds() < deadline) {
        if (!console) {
            poll(&(struct pollfd){self->descriptor, POLLIN}, 1, POLL_MS);
        } else if (!console_wait(console, self->descriptor)) {
            return false;
        }
        self->calls->dispatch(self);
    }
    return self->is_current && !self->is_lost;
}

static Server* once_answering(Server* self, Console* console) {
    if (self && !server_catch_up(self, console, TIMEOUT_SECONDS)) {
        g_clear_pointer(&self, server_close);
    }
    return self;
}

// PipeWire may be running only for video, beside a PulseAudio that has the sound cards.
Server* server_open(Console* console) {
    Server* pulse = once_answering(pulse_connect(true), console);
#ifdef HAS_PIPEWIRE
    Server* pipewire =
        pulse && pulse_is_pulseaudio(pulse) ? NULL : once_answering(pipewire_connect(), console);
    if (pipewire) {
        server_close(pulse);
        return pipewire;
    }
#endif
    return pulse;
}

void server_close(Server* self) {
    if (self) {
        self->calls->close(self);
    }
}

GPtrArray* server_microphones(const Server* self, const char* skipped) {
    GPtrArray* list = self->calls->sources(self);
    const Candidate* unwanted = candidates_named(list, skipped);
    if (unwanted) {
        g_ptr_array_remove(list, (void*)unwanted);
    }
    Candidate* best = NULL;
    for (unsigned index = 0; index < list->len; ++index) {
        Candidate* source = list->pdata[index];
        source->priority = source->is_default ? G_MAXLONG : source->priority;
        source->is_default = false;
        if (!source->is_monitor && (!best || source->priority > best->priority)) {
            best = source;
        }
    }
    if (best) {
        best->is_default = true;
    }
    return list;
}
