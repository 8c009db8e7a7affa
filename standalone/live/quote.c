#include "live/quote.h"

#include "cli/messages.h"

#include <glib.h>
#include <json.h>

char* quote_json(const char* text) {
    json_object* string = need_memory(json_object_new_string(text));
    char* quoted = g_strdup(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(string);
    return quoted;
}
