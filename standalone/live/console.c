#include "live/console.h"

#include "cli/messages.h"
#include "live/clock.h"
#include "live/display.h"
#include "live/keys.h"
#include "live/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { TICK_MS = 100, KEY_BYTES = 256 };

static const int received[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                               SIGALRM, SIGUSR2, SIGTSTP, SIGCONT};
static const double frame_seconds = 0.05;

static void show(Console* self) {
    if (!self->has_display && self->meters != CONSOLE_QUIET) {
        self->has_display = terminal_take();
    }
}

Console console_open(Panel* panel, ConsoleMeters meters) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t index = 0; index < G_N_ELEMENTS(received); ++index) {
        struct sigaction inherited;
        sigaction(received[index], NULL, &inherited);
        // Under nohup, closing the terminal must not stop it.
        if (received[index] != SIGHUP || inherited.sa_handler != SIG_IGN) {
            sigaddset(&set, received[index]);
        }
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    // A closed pipe and a file size limit should fail the write, so that files can be finished.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    Console self = {panel,
                    meters,
                    signalfd(-1, &set, SFD_CLOEXEC),
                    TICK_MS,
                    .logged_at = clock_seconds(),
                    .dropouts = panel->dropouts};
    if (self.signals < 0) {
        exit(fail("cannot receive signals: %s", strerror(errno)));
    }
    show(&self);
    return self;
}

void console_hide(Console* self) {
    terminal_release();
    self->has_display = false;
    self->meters = CONSOLE_QUIET;
}

void console_say(const Console* self, const char* format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char* line = g_strdup_vprintf(format, values);
    va_end(values);
    fprintf(stderr, "%s%s\n", self->has_display ? "\r\033[J" : "", line);
}

static bool take_signal(Console* self) {
    struct signalfd_siginfo info;
    if (read(self->signals, &info, sizeof info) != (ssize_t)sizeof info) {
        return true;
    }
    if (info.ssi_signo == SIGTSTP) {
        terminal_release();
        self->has_display = false;
        raise(SIGSTOP);
    }
    return info.ssi_signo == SIGTSTP || info.ssi_signo == SIGCONT;
}

static bool take_keys(Console* self, short events) {
    char bytes[KEY_BYTES];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0) {
        return keys_press(self->panel, bytes, (size_t)count);
    }
    if (events & (POLLHUP | POLLERR | POLLNVAL)) {
        console_hide(self);
    }
    return true;
}

static void log_trouble(Console* self) {
    const unsigned dropouts = self->panel->dropouts;
    const uint64_t frames_lost = self->panel->frames_lost;
    if (dropouts != self->dropouts) {
        console_say(self, "Dropouts: %u so far.", dropouts);
    }
    if (frames_lost != self->frames_lost) {
        console_say(self, "The recording cannot keep up: %.0f frames lost so far.",
                    (double)frames_lost);
    }
    self->dropouts = dropouts;
    self->frames_lost = frames_lost;
}

static void update(Console* self) {
    const double now = clock_seconds();
    if (now - self->updated_at < frame_seconds) {
        return;
    }
    self->updated_at = now;
    // No signal says that a running job has been brought to the foreground.
    show(self);
    g_autoptr(GString) text = g_string_new(NULL);
    if (self->has_display) {
        display_draw(self->panel, text);
    } else if (now - self->logged_at >= 1) {
        self->logged_at = MAX(self->logged_at + 1, now - 0.5);
        log_trouble(self);
        if (self->meters == CONSOLE_ALWAYS && self->panel->state == RUN_ACTIVE) {
            display_line(self->panel, text);
            g_string_append_c(text, '\n');
        }
    }
    fputs(text->str, stderr);
    fflush(stderr); // PipeWire makes it buffered.
}

bool console_wait(Console* self, int descriptor) {
    struct pollfd waits[] = {{self->signals, POLLIN},
                             {self->has_display ? STDIN_FILENO : -1, POLLIN},
                             {descriptor, POLLIN}};
    poll(waits, G_N_ELEMENTS(waits), self->tick_ms);
    self->was_stopped |=
        (waits[0].revents && !take_signal(self)) ||
        (waits[1].revents && self->has_display && !take_keys(self, waits[1].revents));
    update(self);
    return !self->was_stopped;
}
