/// Finds the word that a mistyped one was meant to be.
#ifndef TACET_CLI_SUGGEST_H
#define TACET_CLI_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

/// Set `typed`, zero the rest, and offer every known word.
typedef struct {
    const char* typed;
    const char* best; ///< NULL while no word is near enough.
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion* self, const char* word);

#endif
