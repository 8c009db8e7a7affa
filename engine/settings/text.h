/// What presets and profiles share: lines as editors save them, numbers in no locale, and errors.
#ifndef TACET_SETTINGS_TEXT_H
#define TACET_SETTINGS_TEXT_H

#include <tacet/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char* next;
    const char* end;
    TacetTextError* error; ///< Its `line` follows the reader.
    TacetStatus status;
    char line[256];
} TacetLines;

TacetLines tacet_lines_open(const char* text, size_t size, TacetTextError* error);

/// Returns the next line that is not blank, trimmed and without its comment. Returns NULL at the
/// end, and once `status` is not TACET_OK.
char* tacet_lines_next(TacetLines* self);

/// Cuts the spaces from both ends, in place.
char* tacet_text_trim(char* text);

/// Reads a finite number from the start of `*text`, and moves past it and any spaces after it.
bool tacet_text_number(const char** text, float* number);

/// Compares ASCII words whatever their case, taking `-` for `_`.
bool tacet_text_same(const char* typed, const char* word);

/// Adds to the string in `text`, as far as `size` allows, with a decimal point in every locale.
__attribute__((format(printf, 3, 4))) void tacet_text_append(char* text, size_t size,
                                                             const char* format, ...);

/// Adds to the error's message, and returns TACET_BAD_TEXT.
__attribute__((format(printf, 2, 3))) TacetStatus tacet_text_refuse(TacetTextError* error,
                                                                    const char* format, ...);

/// Accepts the version of a format if this library reads it.
TacetStatus tacet_text_check_version(const char* version, TacetTextError* error);

#endif
