#include "settings/text.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char spaces[] = " \t\f\v";

static bool starts_with(const TacetLines* self, const char* mark) {
    const size_t length = strlen(mark);
    return (size_t)(self->end - self->next) >= length && memcmp(self->next, mark, length) == 0;
}

TacetLines tacet_lines_open(const char* text, size_t size, TacetTextError* error) {
    *error = (TacetTextError){0};
    TacetLines lines = {.next = text, .end = text + size, .error = error};
    if (starts_with(&lines, "\xFF\xFE") || starts_with(&lines, "\xFE\xFF")) {
        lines.status = tacet_text_refuse(error, "this is UTF-16 text; save it as UTF-8");
    } else if (memchr(text, '\0', size)) {
        lines.status = tacet_text_refuse(error, "this is not plain UTF-8 text");
    } else if (starts_with(&lines, "\xEF\xBB\xBF")) {
        lines.next += 3;
    }
    return lines;
}

/// Returns the next byte. Text pasted from a page may hold no-break spaces, which read as spaces.
static char take_byte(TacetLines* self) {
    if (starts_with(self, "\xC2\xA0")) {
        self->next += 2;
        return ' ';
    }
    return *self->next++;
}

static void take_line(TacetLines* self) {
    size_t length = 0;
    bool in_comment = false;
    ++self->error->line;
    while (self->next < self->end && *self->next != '\n' && *self->next != '\r') {
        const char byte = take_byte(self);
        in_comment |= byte == '#' && (length == 0 || strchr(spaces, self->line[length - 1]));
        if (in_comment) {
            continue;
        }
        if (length + 1 == sizeof self->line) {
            self->status = tacet_text_refuse(self->error, "the line is over %d bytes", (int)length);
            break;
        }
        self->line[length++] = byte;
    }
    self->line[length] = '\0';
    if (self->next < self->end) {
        self->next += starts_with(self, "\r\n") ? 2 : 1;
    }
}

char* tacet_lines_next(TacetLines* self) {
    while (self->status == TACET_OK && self->next < self->end) {
        take_line(self);
        char* line = tacet_text_trim(self->line);
        if (self->status == TACET_OK && *line) {
            return line;
        }
    }
    return NULL;
}

char* tacet_text_trim(char* text) {
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length > 0 && strchr(spaces, text[length - 1])) {
        text[--length] = '\0';
    }
    return text;
}

bool tacet_text_number(const char** text, float* number) {
    char* end = NULL;
#ifdef _WIN32
    _locale_t plain = _create_locale(LC_ALL, "C");
    *number = (float)_strtod_l(*text, &end, plain);
    _free_locale(plain);
#else
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    *number = strtof_l(*text, &end, plain);
    freelocale(plain);
#endif
    const bool found = end != *text && isfinite(*number);
    *text = end + strspn(end, spaces);
    return found;
}

// Not tolower, which in a Turkish locale does not turn I into i.
static int fold(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A' + 'a';
    }
    return letter == '-' ? '_' : letter;
}

bool tacet_text_same(const char* typed, const char* word) {
    while (*typed && fold(*typed) == fold(*word)) {
        ++typed;
        ++word;
    }
    return !*typed && !*word;
}

__attribute__((format(printf, 3, 0))) static void append(char* text, size_t size,
                                                         const char* format, va_list values) {
    const size_t length = strlen(text);
#ifdef _WIN32
    _locale_t plain = _create_locale(LC_ALL, "C");
    _vsnprintf_s_l(text + length, size - length, _TRUNCATE, format, plain, values);
    _free_locale(plain);
#else
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t before = uselocale(plain);
    vsnprintf(text + length, size - length, format, values);
    uselocale(before);
    freelocale(plain);
#endif
}

void tacet_text_append(char* text, size_t size, const char* format, ...) {
    va_list values;
    va_start(values, format);
    append(text, size, format, values);
    va_end(values);
}

TacetStatus tacet_text_refuse(TacetTextError* error, const char* format, ...) {
    va_list values;
    va_start(values, format);
    append(error->message, sizeof error->message, format, values);
    va_end(values);
    return TACET_BAD_TEXT;
}

TacetStatus tacet_text_check_version(const char* version, TacetTextError* error) {
    float number = 0;
    if (!tacet_text_number(&version, &number) || *version || number < 1) {
        return tacet_text_refuse(error, "the version must be 1");
    }
    if (number > 1) {
        tacet_text_refuse(error, "%s", tacet_status_text(TACET_NEWER_FORMAT));
        return TACET_NEWER_FORMAT;
    }
    return TACET_OK;
}
