#include "mic/mic.h"

#include "cli/messages.h"
#include "mic/sources.h"

bool mic_choose(const MicRequest* request, const GPtrArray* sources, const Candidate** chosen,
                GString* problem) {
    const Choice choice = candidates_choose(sources, request->input, "microphone", chosen, problem);
    return choice == CHOICE_MADE || (choice == CHOICE_ABSENT && request->reconnects);
}

int mic_refuse_no_server(void) {
    return fail("a virtual microphone needs PipeWire, or PulseAudio, and neither answers.\n"
                "Start one (Debian: pipewire-audio), or use 'tacet live' on ALSA or JACK");
}

/// A number that was free at the start names no monitor, since the server may give it to anything.
static const Candidate* look_up(const Mic* self) {
    const Candidate* found = candidates_named(self->sources, self->chosen);
    if (!self->chosen) {
        g_autoptr(GString) problem = g_string_new(NULL);
        mic_choose(self->request, self->sources, &found, problem);
        const bool is_unnamed_monitor =
            found && found->is_monitor &&
            g_ascii_string_to_unsigned(self->request->input, 10, 0, G_MAXUINT, NULL, NULL);
        found = is_unnamed_monitor ? NULL : found;
    }
    return found;
}

static void follow_microphone(Mic* self) {
    g_clear_pointer(&self->sources, g_ptr_array_unref);
    self->sources = server_microphones(self->server, MIC_SOURCE);
    const Candidate* found = self->microphone = look_up(self);
    if (found && !self->was_found) {
        g_free(self->chosen);
        self->chosen = g_strdup(found->name);
        instance_set_microphone(self->instance, found->name, found->description);
    }
    if (found && (self->is_away || !self->was_found)) {
        g_autofree char* label = printable(found->description);
        console_say(&self->console, self->was_found ? "'%s' is back." : "Cleaning '%s'.", label);
        self->was_found = true;
    } else if (!found && !self->is_away) {
        console_say(&self->console,
                    "Waiting for the microphone; " MIC_LABEL " is silent until then.");
    }
    self->is_away = !found;
}

bool mic_wait(Mic* self) {
    Server* server = self->server;
    if (self->console.has_display) {
        instance_watch(self->instance);
    }
    if (!server->has_changed && !console_wait(&self->console, server->descriptor)) {
        return false;
    }
    server->calls->dispatch(server);
    if (server->is_lost || instance_should_stop(self->instance)) {
        return false;
    }
    if (server->has_changed) {
        server->has_changed = false;
        follow_microphone(self);
    }
    return true;
}

void mic_announce(Mic* self, const char* more_delay) {
    const double delay_ms = panel_engine_ms(self->panel);
    if (delay_ms != self->announced_ms) {
        console_say(&self->console, "%s adds %.1f ms%s.",
                    self->announced_ms > 0 ? "With this model it"
                                           : "Choose '" MIC_LABEL
                                             "' as the microphone in your programs. It",
                    delay_ms, more_delay);
        self->announced_ms = delay_ms;
    }
}

static const char* offer(Mic* self) {
#ifdef HAS_PIPEWIRE
    if (self->server->calls->kind == SERVER_PIPEWIRE) {
        return pipewire_offer(self);
    }
#endif
    return pulse_offer(self);
}

/// Leaves `problem` empty if it ends as the user asks.
static void serve(Mic* self, GString* problem) {
    const Candidate* chosen = NULL;
    self->sources = server_microphones(self->server, MIC_SOURCE);
    if (!mic_choose(self->request, self->sources, &chosen, problem)) {
        return;
    }
    self->chosen = chosen ? g_strdup(chosen->name) : NULL;
    instance_set_server(self->instance, self->server->calls->name);
    const ProcessorSetup setup = {&self->request->settings, self->panel, MIC_RATE_HZ, 1};
    const TacetStatus status = processor_new(&setup, &self->processor);
    const char* cause = status == TACET_OK ? offer(self) : tacet_status_text(status);
    if (self->server->is_lost) {
        g_string_printf(problem, "%s has gone", self->server->calls->name);
    } else {
        g_string_assign(problem, cause && !self->console.was_stopped ? cause : "");
    }
}

int mic_run(const MicRequest* request, Instance* instance, ConsoleMeters meters) {
    Mic self = {request, instance, instance->panel, console_open(instance->panel, meters)};
    g_autoptr(GString) problem = g_string_new(NULL);
    self.server = server_open(&self.console);
    if (self.server) {
        serve(&self, problem);
    }
    console_hide(&self.console);
    const int status = !self.server && !self.console.was_stopped ? mic_refuse_no_server()
                       : problem->len > 0                        ? fail("%s", problem->str)
                                                                 : EXIT_DONE;
    server_close(self.server);
    processor_free(self.processor);
    g_clear_pointer(&self.sources, g_ptr_array_unref);
    g_free(self.chosen);
    return status;
}
