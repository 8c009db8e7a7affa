/// Messages and exit statuses. Each message is one line on stderr, whole even among threads.
#ifndef TACET_CLI_MESSAGES_H
#define TACET_CLI_MESSAGES_H

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

/// Prints "tacet: ..." and returns EXIT_FAILED. Name the file first: "%s: %s", path, cause.
PRINTF_LIKE int fail(const char* format, ...);

/// Prints "tacet: warning: ...".
PRINTF_LIKE void warning(const char* format, ...);

/// Prints "tacet: ...", points to --help, and returns EXIT_USAGE.
PRINTF_LIKE int refuse_usage(const char* format, ...);

/// Names the command whose --help refuse_usage points to.
void messages_set_command(const char* name);

/// Returns `memory`, unless it is NULL: then says that memory ran out, and exits.
__attribute__((returns_nonnull)) void* need_memory(void* memory);

/// Returns the formatted text, for the caller to free.
PRINTF_LIKE char* format_text(const char* format, ...);

#endif
