#include "cli/suggest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_LETTERS = 32 };

/// Counts the letters to add, drop, change or swap with a neighbour.
static size_t edit_distance(const char* typed, const char* word) {
    const size_t rows = strnlen(typed, MAX_LETTERS);
    const size_t columns = strnlen(word, MAX_LETTERS);
    size_t cost[MAX_LETTERS + 1][MAX_LETTERS + 1] = {0};
    for (size_t i = 0; i <= rows; ++i) {
        for (size_t j = 0; j <= columns; ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t changed = tolower((unsigned char)typed[i - 1]) != word[j - 1];
            const size_t added_or_dropped = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(added_or_dropped, cost[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1]) {
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

void suggestion_consider(Suggestion* self, const char* word) {
    const size_t length = strlen(self->typed);
    const bool abbreviates = length >= 3 && strncmp(self->typed, word, length) == 0;
    const size_t distance = abbreviates ? 1 : edit_distance(self->typed, word);
    if (distance <= (length + 1) / 3 && (!self->best || distance < self->distance)) {
        self->best = word;
        self->distance = distance;
    }
}
