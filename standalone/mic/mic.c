#include "mic/mic.h"

#include "cli/messages.h"

bool mic_wait(Mic* self, int descriptor) {
    if (self->console.has_display) {
        instance_watch(&self->instance);
    }
    return console_wait(&self->console, descriptor);
}

static const Candidate* look_up(const Mic* self, const GPtrArray* microphones) {
    const Candidate* found = NULL;
    if (!self->microphone) {
        g_autoptr(GString) problem = g_string_new(NULL);
        candidates_choose(microphones, self->request->input, "microphone", &found, problem);
        return found;
    }
    for (unsigned index = 0; index < microphones->len && !found; ++index) {
        const Candidate* candidate = microphones->pdata[index];
        found = g_str_equal(candidate->name, self->microphone) ? candidate : NULL;
    }
    return found;
}

const Candidate* mic_find(Mic* self, const GPtrArray* microphones) {
    const Candidate* found = look_up(self, microphones);
    if (found && (self->is_away || !self->was_found)) {
        g_autofree char* label = printable(found->description);
        console_say(&self->console, self->was_found ? "'%s' is back." : "Cleaning '%s'.", label);
        self->was_found = true;
        if (!self->microphone) {
            self->microphone = g_strdup(found->name);
        }
    } else if (!found && !self->is_away) {
        console_say(&self->console,
                    "Waiting for the microphone; " MIC_LABEL " is silent until then.");
    }
    self->is_away = !found;
    return found;
}

void mic_announce(Mic* self, const char* more_delay) {
    console_say(&self->console,
                "Choose '" MIC_LABEL "' as the microphone in your programs. It adds %.1f ms%s.",
                (double)self->instance.panel->engine_ms, more_delay);
}

int mic_fail(Mic* self, const char* cause) {
    console_hide(&self->console);
    return fail("%s", cause);
}
