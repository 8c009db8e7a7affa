/// Reads a command's flags and operands, and answers --help.
#ifndef TACET_CLI_OPTIONS_H
#define TACET_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Words from the command line. They last until the process ends; nobody frees them.
typedef struct {
    size_t count;
    const char** items;
} Words;

/// One flag. Set exactly one of the pointers; what it points to is the default.
typedef struct {
    const char* name; ///< Without its dashes. A table ends with a NULL name.
    char letter;
    const char* value; ///< What --help calls the value, such as "FILE".
    const char* help;
    bool* flag;        ///< Takes no value.
    const char** text; ///< Lasts until the process ends.
    Words* texts;      ///< May be given many times.
    double* number;    ///< From `minimum` to `maximum`.
    uint64_t* whole;   ///< From `minimum` to `maximum`; a `maximum` of 0 sets no limit.
    int* choice;       ///< An index into `choices`, which ends with NULL.
    double minimum;
    double maximum;
    const char* const* choices;
} Option;

typedef struct {
    const char* name;        ///< As typed after "tacet".
    const char* operands;    ///< Such as "IN OUT"; NULL if the command takes none.
    const char* description; ///< Whole lines.
    const char* examples;    ///< Whole lines, each indented by two spaces.
    const Option* options;   ///< May be NULL.
} Usage;

/// Fills in the options and returns the operands. `shared` is a second table, or NULL; the
/// command's own options hide any there of the same name. Exits after --help or wrong usage.
Words options_parse(const Usage* usage, const Option* shared, int argc, const char** argv);

/// Takes ownership of allocated memory that must last until the process ends.
void* keep_until_exit(void* memory);

#endif
