#include "cli/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char* command_name = "";

__attribute__((format(printf, 2, 0))) static void say(const char* prefix, const char* format,
                                                      va_list values) {
    flockfile(stderr);
    fputs(prefix, stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    funlockfile(stderr);
}

int fail(const char* format, ...) {
    va_list values;
    va_start(values, format);
    say("tacet: ", format, values);
    va_end(values);
    return EXIT_FAILED;
}

void warning(const char* format, ...) {
    va_list values;
    va_start(values, format);
    say("tacet: warning: ", format, values);
    va_end(values);
}

int refuse_usage(const char* format, ...) {
    va_list values;
    va_start(values, format);
    say("tacet: ", format, values);
    va_end(values);
    fprintf(stderr, "See 'tacet %s%s--help'.\n", command_name, *command_name ? " " : "");
    return EXIT_USAGE;
}

void messages_set_command(const char* name) {
    command_name = name;
}

void* need_memory(void* memory) {
    if (!memory) {
        exit(fail("out of memory"));
    }
    return memory;
}

char* format_text(const char* format, ...) {
    va_list values;
    va_start(values, format);
    char* text = NULL;
    const int length = vasprintf(&text, format, values);
    va_end(values);
    return need_memory(length < 0 ? NULL : text);
}
