// Preloaded into a host, prints a backtrace when it crashes, so that a test can tell whose fault it
// is.
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

enum { DEPTH = 128 };

static void report(int number) {
    void* frames[DEPTH];
    backtrace_symbols_fd(frames, backtrace(frames, DEPTH), STDERR_FILENO);
    raise(number);
}

__attribute__((constructor)) static void watch(void) {
    void* frame = NULL;
    backtrace(&frame, 1); // The first call loads the unwinder, which a broken heap would prevent.
    const struct sigaction action = {.sa_handler = report, .sa_flags = (int)SA_RESETHAND};
    const int numbers[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; ++index) {
        sigaction(numbers[index], &action, NULL);
    }
}
