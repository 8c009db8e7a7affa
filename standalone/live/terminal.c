#include "live/terminal.h"

#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGSYS};

// Signal handlers can reach nothing else.
static struct termios original;
static volatile sig_atomic_t is_taken;

void terminal_release(void) {
    static const char erase[] = "\r\033[J";
    if (is_taken) {
        is_taken = false;
        G_GNUC_UNUSED const ssize_t written = write(STDERR_FILENO, erase, sizeof erase - 1);
        tcsetattr(STDIN_FILENO, TCSANOW, &original);
    }
}

static void on_crash(int number) {
    terminal_release();
    raise(number);
}

static void guard_exits(void) {
    static bool is_guarded;
    if (!is_guarded) {
        is_guarded = true;
        atexit(terminal_release);
        const struct sigaction action = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
        for (size_t index = 0; index < G_N_ELEMENTS(crashes); ++index) {
            sigaction(crashes[index], &action, NULL);
        }
    }
}

bool terminal_take(void) {
    if (!isatty(STDERR_FILENO) || g_strcmp0(getenv("TERM"), "dumb") == 0 ||
        tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &original) != 0) {
        return false;
    }
    guard_exits();
    is_taken = true;
    struct termios keys = original;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_iflag &= ~(tcflag_t)IXON;
    keys.c_cc[VMIN] = 0;
    keys.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &keys);
    return true;
}
