#include "live/choice.h"

#include <string.h>

static void candidate_free(void* data) {
    Candidate* self = data;
    g_free(self->name);
    g_free(self->description);
    g_free(self);
}

GPtrArray* candidates_new(void) {
    return g_ptr_array_new_with_free_func(candidate_free);
}

Candidate* candidates_add(GPtrArray* self, unsigned number, const char* name,
                          const char* description) {
    Candidate* candidate = g_new(Candidate, 1);
    *candidate = (Candidate){number, g_strdup(name), g_strdup(description)};
    g_ptr_array_add(self, candidate);
    return candidate;
}

GPtrArray* candidates_copy(const GPtrArray* self) {
    GPtrArray* list = candidates_new();
    for (unsigned index = 0; index < self->len; ++index) {
        Candidate* copy = g_memdup2(self->pdata[index], sizeof *copy);
        copy->name = g_strdup(copy->name);
        copy->description = g_strdup(copy->description);
        g_ptr_array_add(list, copy);
    }
    return list;
}

static const Candidate* find(const GPtrArray* self, GEqualFunc matches, const void* wanted) {
    guint index = 0;
    return g_ptr_array_find_with_equal_func((GPtrArray*)self, wanted, matches, &index)
               ? self->pdata[index]
               : NULL;
}

static gboolean has_name(const void* candidate, const void* name) {
    return g_strcmp0(((const Candidate*)candidate)->name, name) == 0;
}

static gboolean has_number(const void* candidate, const void* number) {
    return ((const Candidate*)candidate)->number == *(const unsigned*)number;
}

static gboolean is_default(const void* candidate, G_GNUC_UNUSED const void* unused) {
    return ((const Candidate*)candidate)->is_default;
}

const Candidate* candidates_named(const GPtrArray* self, const char* name) {
    return find(self, has_name, name);
}

const Candidate* candidates_numbered(const GPtrArray* self, unsigned number) {
    return find(self, has_number, &number);
}

const Candidate* candidates_default(const GPtrArray* self) {
    return find(self, is_default, NULL);
}

char* printable(const char* text) {
    char* copy = g_utf8_make_valid(text, -1);
    for (char* at = copy; *at; at = g_utf8_next_char(at)) {
        if (g_unichar_iscntrl(g_utf8_get_char(at))) {
            memset(at, '?', (size_t)(g_utf8_next_char(at) - at));
        }
    }
    return copy;
}

void candidates_print(const GPtrArray* self, GString* text) {
    for (unsigned index = 0; index < self->len; ++index) {
        const Candidate* candidate = self->pdata[index];
        g_autofree char* name = printable(candidate->name);
        g_autofree char* description = printable(candidate->description);
        g_string_append_printf(text, "\n%c %2u  %s  [%s]", candidate->is_default ? '*' : ' ',
                               candidate->number, name, description);
    }
}

static char* folded(const char* text) {
    g_autofree char* valid = g_utf8_make_valid(text, -1);
    return g_utf8_casefold(valid, -1);
}

/// Returns 0 for no match, and more for a closer one.
static int closeness(const Candidate* candidate, const char* typed) {
    guint64 number = 0;
    if (!typed) {
        return candidate->is_default;
    }
    if (g_ascii_string_to_unsigned(typed, 10, 0, G_MAXUINT, &number, NULL)) {
        return number == candidate->number;
    }
    if (strcmp(typed, candidate->name) == 0) {
        return 3;
    }
    g_autofree char* wanted = folded(typed);
    g_autofree char* name = folded(candidate->name);
    g_autofree char* description = folded(candidate->description);
    if (strcmp(wanted, name) == 0 || strcmp(wanted, description) == 0) {
        return 2;
    }
    return !candidate->is_monitor && (strstr(name, wanted) || strstr(description, wanted));
}

static void explain(const GPtrArray* self, const char* typed, const char* noun, unsigned matches,
                    GString* problem) {
    g_autofree char* shown = printable(typed ? typed : "");
    if (!typed) {
        g_string_append_printf(problem, "no %s was found", noun);
    } else if (matches == 0) {
        g_string_append_printf(problem, "no %s matches '%s'", noun, shown);
    } else {
        g_string_append_printf(problem, "%u %ss match '%s'", matches, noun, shown);
    }
    if (self->len > 0) {
        g_string_append(problem, "\nGive a number or part of a name from these:");
        candidates_print(self, problem);
    }
}

Choice candidates_choose(const GPtrArray* self, const char* typed, const char* noun,
                         const Candidate** chosen, GString* problem) {
    int closest = 1;
    unsigned matches = 0;
    for (unsigned index = 0; index < self->len; ++index) {
        const int score = closeness(self->pdata[index], typed);
        if (score >= closest) {
            matches = score > closest ? 1 : matches + 1;
            closest = score;
            *chosen = self->pdata[index];
        }
    }
    if (matches == 1) {
        return CHOICE_MADE;
    }
    *chosen = NULL;
    explain(self, typed, noun, matches, problem);
    return matches == 0 ? CHOICE_ABSENT : CHOICE_AMBIGUOUS;
}
