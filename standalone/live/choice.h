/// Picks a device from a list by its number or by part of its name.
#ifndef TACET_LIVE_CHOICE_H
#define TACET_LIVE_CHOICE_H

#include <glib.h>
#include <stdbool.h>

#define MONITOR_SUFFIX ".monitor"

typedef struct {
    unsigned number;
    char* name;
    char* description;
    unsigned channels; ///< 0 if the list does not say.
    long priority;     ///< The highest stands in for a default that will not do.
    bool is_default;
    /// It carries what a sink plays. A headset's name is in its monitor's too, so part of a name
    /// never picks one.
    bool is_monitor;
    bool is_in_use; ///< False if the list does not say.
} Candidate;

typedef enum { CHOICE_MADE, CHOICE_ABSENT, CHOICE_AMBIGUOUS } Choice;

/// Returns an empty array of Candidate, which owns them.
GPtrArray* candidates_new(void);

/// Adds a candidate with copies of the texts.
Candidate* candidates_add(GPtrArray* self, unsigned number, const char* name,
                          const char* description);

GPtrArray* candidates_copy(const GPtrArray* self);

/// Returns the candidate with exactly that name, or NULL. The name may be NULL.
const Candidate* candidates_named(const GPtrArray* self, const char* name);

/// Returns the candidate with that number, or NULL.
const Candidate* candidates_numbered(const GPtrArray* self, unsigned number);

/// Returns the default candidate, or NULL.
const Candidate* candidates_default(const GPtrArray* self);

/// Appends a line for each candidate, each after a line break.
void candidates_print(const GPtrArray* self, GString* text);

/// Finds what `typed` means, or the default if it is NULL. Otherwise appends to `problem` a line
/// that says why not, and then the list. `noun` is what the candidates are, such as "input".
Choice candidates_choose(const GPtrArray* self, const char* typed, const char* noun,
                         const Candidate** chosen, GString* problem);

/// Returns a copy that cannot act on a terminal or break a line, for the caller to free.
char* printable(const char* text);

#endif
