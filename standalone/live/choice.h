/// Picks a device from a list by its number or by part of its name.
#ifndef TACET_LIVE_CHOICE_H
#define TACET_LIVE_CHOICE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned number;
    char* name;
    char* description;
    unsigned channels; ///< 0 if the list does not say.
    bool is_default;
    bool needs_whole_name; ///< Part of a name never picks it.
} Candidate;

typedef enum { CHOICE_MADE, CHOICE_ABSENT, CHOICE_AMBIGUOUS } Choice;

/// Returns an empty array of Candidate, which owns them.
GPtrArray* candidates_new(void);

/// Adds a candidate with copies of the texts.
Candidate* candidates_add(GPtrArray* self, unsigned number, const char* name,
                          const char* description);

/// Appends a line for each candidate, each after a line break.
void candidates_print(const GPtrArray* self, GString* text);

/// Finds what `typed` means, or the default if it is NULL. Otherwise appends to `problem` a line
/// that says why not, and then the list. `noun` is what the candidates are, such as "input".
Choice candidates_choose(const GPtrArray* self, const char* typed, const char* noun,
                         const Candidate** chosen, GString* problem);

/// Returns a copy that cannot act on a terminal or break a line, for the caller to free.
char* printable(const char* text);

#endif
