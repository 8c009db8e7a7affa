#include "cli/options.h"

#include "cli/messages.h"
#include "cli/suggest.h"

#include <tacet/controls.h>

#include <errno.h>
#include <inttypes.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64 };

/// Row `i` of popt's table is `options[i]`.
typedef struct {
    size_t count;
    const Option* options[MAX_OPTIONS];
    struct poptOption rows[MAX_OPTIONS + 1];
} Table;

void* keep_until_exit(void* memory) {
    static void** kept;
    static size_t count;
    kept = need_memory(reallocarray(kept, count + 1, sizeof *kept));
    kept[count++] = need_memory(memory);
    return memory;
}

static void words_add(Words* self, const char* word) {
    // Doubles at each power of two, and leaves room for a NULL at the end.
    if ((self->count & (self->count - 1)) == 0) {
        const char** items = keep_until_exit(calloc(2 * self->count + 2, sizeof *items));
        for (size_t index = 0; index < self->count; ++index) {
            items[index] = self->items[index];
        }
        self->items = items;
    }
    self->items[self->count++] = word;
}

static const Option* table_find(const Table* self, const char* name) {
    for (size_t index = 0; index < self->count; ++index) {
        if (strcmp(self->options[index]->name, name) == 0) {
            return self->options[index];
        }
    }
    return NULL;
}

/// Returns what --help calls the value: a list of the choices, unless the option names it.
static const char* value_name(const Option* option) {
    if (option->value || !option->choices) {
        return option->value;
    }
    const char* list = option->choices[0];
    for (const char* const* choice = option->choices + 1; *choice; ++choice) {
        list = keep_until_exit(format_text("%s|%s", list, *choice));
    }
    return list;
}

static void table_add(Table* self, const Option* options) {
    for (const Option* option = options; option && option->name; ++option) {
        if (self->count == MAX_OPTIONS) {
            abort();
        }
        if (!table_find(self, option->name)) {
            self->options[self->count] = option;
            self->rows[self->count] = (struct poptOption){
                .longName = option->name,
                .shortName = option->letter,
                .argInfo = (option->flag ? POPT_ARG_NONE : POPT_ARG_STRING) |
                           (option->help ? 0 : POPT_ARGFLAG_DOC_HIDDEN),
                .val = (int)self->count + 1,
                .descrip = option->help,
                .argDescrip = value_name(option),
            };
            ++self->count;
        }
    }
}

static int read_number(const Option* option, const char* text) {
    char* end = NULL;
    const double number = strtod(text, &end);
    if (end == text || *end || !(number >= option->minimum && number <= option->maximum)) {
        return refuse_usage("--%s takes a number from %g to %g, not '%s'", option->name,
                            option->minimum, option->maximum, text);
    }
    *option->number = number;
    return EXIT_DONE;
}

static int read_whole(const Option* option, const char* text) {
    const uint64_t lowest = (uint64_t)option->minimum;
    const uint64_t highest = option->maximum > 0 ? (uint64_t)option->maximum : UINT64_MAX;
    char* end = NULL;
    errno = 0;
    const uint64_t whole = strtoull(text, &end, 10);
    if (end == text || *end || errno || strchr(text, '-') || whole < lowest || whole > highest) {
        return refuse_usage("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                            option->name, lowest, highest, text);
    }
    *option->whole = whole;
    return EXIT_DONE;
}

static int read_choice(const Option* option, const char* text) {
    // The empty range leaves only names: `--bits 1` must not pick the second of 8, 16 and 24.
    const TacetValueInfo info = {.symbol = option->name,
                                 .unit = "",
                                 .kind = TACET_CHOICE,
                                 .maximum = -1,
                                 .choices = option->choices};
    TacetTextError error;
    float index = 0;
    if (tacet_value_parse(&info, text, &index, &error) != TACET_OK) {
        return refuse_usage("--%s", error.message);
    }
    *option->choice = (int)index;
    return EXIT_DONE;
}

static int read_option(const Option* option, poptContext context) {
    if (option->flag) {
        *option->flag = true;
        return EXIT_DONE;
    }
    const char* text = keep_until_exit(poptGetOptArg(context));
    if (option->number) {
        return read_number(option, text);
    }
    if (option->whole) {
        return read_whole(option, text);
    }
    if (option->choice) {
        return read_choice(option, text);
    }
    if (!*text) {
        return refuse_usage("--%s needs a value, and got an empty one", option->name);
    }
    if (option->texts) {
        words_add(option->texts, text);
    } else {
        *option->text = text;
    }
    return EXIT_DONE;
}

static int refuse_flag(const Table* table, const char* typed, int error) {
    const int length = (int)strcspn(typed, "=");
    if (error == POPT_ERROR_NOARG) {
        return refuse_usage("%s needs a value", typed);
    }
    if (error == POPT_ERROR_UNWANTEDARG) {
        return refuse_usage("%.*s takes no value", length, typed);
    }
    if (error != POPT_ERROR_BADOPT) {
        return refuse_usage("%s: %s", typed, poptStrerror(error));
    }
    const char* flag = keep_until_exit(strndup(typed, (size_t)length));
    Suggestion suggestion = {.typed = flag + strspn(flag, "-")};
    for (size_t index = 0; index < table->count; ++index) {
        suggestion_consider(&suggestion, table->options[index]->name);
    }
    return suggestion.best ? refuse_usage("no option %s; did you mean --%s?", flag, suggestion.best)
                           : refuse_usage("no option %s", flag);
}

static int print_help(const Usage* usage, poptContext context) {
    char* heading = format_text("tacet %s [OPTION...]%s%s\n\n%s\nOptions:", usage->name,
                                usage->operands ? " " : "", usage->operands ? usage->operands : "",
                                usage->description);
    poptSetOtherOptionHelp(context, heading);
    free(heading);
    poptPrintHelp(context, stdout, 0);
    printf("\nExamples:\n%s", usage->examples);
    return fflush(stdout) == 0 ? EXIT_DONE : fail("cannot print the help: %s", strerror(errno));
}

Words options_parse(const Usage* usage, const Option* shared, int argc, const char** argv) {
    messages_set_command(usage->name);
    bool wants_help = false;
    const Option help[] = {{"help", 'h', NULL, "Show this help", .flag = &wants_help}, {0}};
    Table table = {0};
    table_add(&table, usage->options);
    table_add(&table, shared);
    table_add(&table, help);

    poptContext context =
        need_memory(poptGetContext(NULL, argc, argv, table.rows, POPT_CONTEXT_KEEP_FIRST));
    int status = EXIT_DONE;
    int found = 0;
    while (status == EXIT_DONE && !wants_help && (found = poptGetNextOpt(context)) != -1) {
        status = found > 0 ? read_option(table.options[found - 1], context)
                           : refuse_flag(&table, poptBadOption(context, 0), found);
    }
    Words operands = {0};
    while (poptPeekArg(context)) {
        words_add(&operands, keep_until_exit(strdup(poptGetArg(context))));
    }
    if (wants_help) {
        status = print_help(usage, context);
    } else if (status == EXIT_DONE && operands.count > 0 && !usage->operands) {
        status =
            refuse_usage("'%s' is not an option, and nothing else goes here", operands.items[0]);
    }
    poptFreeContext(context);
    if (wants_help || status != EXIT_DONE) {
        exit(status);
    }
    return operands;
}
