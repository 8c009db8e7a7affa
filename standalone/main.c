#include "cli/messages.h"
#include "cli/suggest.h"
#include "commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char* name;                        ///< One word, or two.
    int (*run)(int argc, const char** argv); ///< NULL if the build leaves it out.
    const char* summary;
} Command;

static const Command commands[] = {
    {"file", command_file, "Clean a file, many files or whole folders"},
    {"live", TACET_HAS_LIVE ? command_live : NULL, "Clean a microphone as you listen"},
    {"devices", TACET_HAS_LIVE ? command_devices : NULL, "List the audio devices"},
    {"mic", TACET_HAS_LIVE ? command_mic : NULL,
     "Offer a cleaned virtual microphone to other programs"},
    {"learn", command_learn, "Save the profile of a steady noise"},
    {"train", TACET_HAS_TRAINER ? command_train : NULL,
     "Train a model on your own speech and noise"},
    {"eval", command_eval, "Measure error, connections and CPU time on paired recordings"},
    {"sweep pruning", command_sweep_pruning, "Plot error and CPU time against connections"},
    {"sweep faults", command_sweep_faults, "Plot error against simulated memory faults"},
    {"demo", command_demo, "Add noise to some speech, clean it, and leave the files"},
    {0},
};

static void print_help(FILE* stream) {
    fputs("Usage: tacet COMMAND [OPTION...]\n\n"
          "Removes background noise from speech and music.\n\nCommands:\n",
          stream);
    for (const Command* command = commands; command->name; ++command) {
        fprintf(stream, "  %-15s %s\n", command->name, command->summary);
    }
    fputs("\nOptions:\n"
          "  -h, --help      Show this help; after a command, show its options\n"
          "      --version   Show the version\n"
          "\nExamples:\n"
          "  tacet file noisy.wav clean.wav\n"
          "  tacet file --preset podcast interviews/ -o cleaned/\n"
          "  tacet mic\n",
          stream);
}

static bool is_help(const char* word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

/// Returns how many of the words spell the command's name, or 0 if they do not.
static int match(const Command* command, const char** words) {
    const size_t first = strcspn(command->name, " ");
    if (strlen(words[0]) != first || strncmp(words[0], command->name, first) != 0) {
        return 0;
    }
    if (!command->name[first]) {
        return 1;
    }
    return words[1] && strcmp(words[1], command->name + first + 1) == 0 ? 2 : 0;
}

static int refuse_command(const char** words) {
    if (strcmp(words[0], "sweep") == 0) {
        if (words[1] && is_help(words[1])) {
            print_help(stdout);
            return EXIT_DONE;
        }
        return refuse_usage("sweep what? Try 'tacet sweep pruning' or 'tacet sweep faults'");
    }
    Suggestion suggestion = {.typed = words[0]};
    suggestion_consider(&suggestion, "--version");
    suggestion_consider(&suggestion, "--help");
    suggestion_consider(&suggestion, "sweep");
    for (const Command* command = commands; command->name; ++command) {
        suggestion_consider(&suggestion, command->name);
    }
    if (suggestion.best) {
        return refuse_usage("no command '%s'; did you mean '%s'?", words[0], suggestion.best);
    }
    return refuse_usage("no command '%s'; to clean a file, use 'tacet file IN OUT'", words[0]);
}

static int dispatch(int count, const char** words) {
    if (count < 1) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const bool wants_help = is_help(words[0]);
    if (wants_help && count == 1) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("tacet " TACET_VERSION);
        return EXIT_DONE;
    }
    words += wants_help;
    for (const Command* command = commands; command->name; ++command) {
        const int used = match(command, words);
        if (!used) {
            continue;
        }
        if (!command->run) {
            return fail("this build was made without '%s'", command->name);
        }
        return wants_help ? command->run(1, (const char*[]){"--help", NULL})
                          : command->run(count - used, words + used);
    }
    return refuse_command(words);
}

int main(int argc, char** argv) {
    const int status = dispatch(argc - 1, (const char**)argv + 1);
    if (status == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        return fail("cannot write to standard output: %s", strerror(errno));
    }
    return status;
}
