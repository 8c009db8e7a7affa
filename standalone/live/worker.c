#include "live/worker.h"

#include "cli/messages.h"
#include "live/clock.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOP_CHECKS = 100, STOP_CHECK_US = 5000 };

static const double starting_patience = 15;
static const double running_patience = 1.5;
// A longer gap between checks means that this process was stopped too, as by Ctrl-Z.
static const double longest_step = 0.3;

void* worker_share(size_t size) {
    void* memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return need_memory(memory == MAP_FAILED ? NULL : memory);
}

// Signals sent to the whole group, such as Ctrl-C, are the parent's business.
static _Noreturn void become_worker(const Worker* self, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tacet-audio");
    sigset_t pause;
    sigemptyset(&pause);
    sigaddset(&pause, SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &pause, NULL);
    if (!self->setup.is_verbose) {
        backend_silence(STDERR_FILENO);
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (getppid() == parent) {
        stream_run(&self->setup, self->link);
    }
    _exit(EXIT_DONE);
}

static void expect_start(Worker* self) {
    self->beats = self->link->beats;
    self->checked_at = clock_seconds();
    self->patience = starting_patience;
}

void worker_start(Worker* self, Order order) {
    if (!self->link) {
        self->link = worker_share(sizeof *self->link);
    }
    self->link->order = order;
    self->link->state = STREAM_STARTING;
    expect_start(self);
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, STREAM_WAKE_SIGNAL);
    pthread_sigmask(SIG_BLOCK, &wake, NULL);
    const pid_t parent = getpid();
    const pid_t process = fork();
    if (process == 0) {
        become_worker(self, parent);
    }
    self->process = MAX(process, 0);
    if (process < 0) {
        snprintf(self->link->problem, sizeof self->link->problem, "cannot start a process: %s",
                 strerror(errno));
        self->link->state = STREAM_ABSENT;
    }
}

void worker_order(Worker* self, Order order) {
    if (self->process > 0 && self->link->order != order) {
        self->link->order = order;
        expect_start(self);
        kill(self->process, STREAM_WAKE_SIGNAL);
    }
}

void worker_kill(Worker* self) {
    if (self->process > 0) {
        kill(self->process, SIGKILL);
        waitpid(self->process, NULL, 0);
        self->process = 0;
    }
}

static bool has_ended(Worker* self) {
    if (self->process > 0 && waitpid(self->process, NULL, WNOHANG) != 0) {
        self->process = 0;
    }
    return self->process == 0;
}

void worker_stop(Worker* self) {
    worker_order(self, ORDER_STOP);
    for (int check = 0; check < STOP_CHECKS && !has_ended(self); ++check) {
        g_usleep(STOP_CHECK_US);
    }
    worker_kill(self);
}

static bool has_stalled(Worker* self) {
    const double now = clock_seconds();
    const unsigned beats = self->link->beats;
    if (self->link->order == ORDER_PAUSE && self->link->state == STREAM_READY) {
        self->patience = starting_patience;
    } else if (beats != self->beats) {
        self->patience = running_patience;
    } else {
        self->patience -= fmin(now - self->checked_at, longest_step);
    }
    self->beats = beats;
    self->checked_at = now;
    return self->patience <= 0;
}

StreamState worker_check(Worker* self) {
    StreamLink* link = self->link;
    const bool is_lost = has_ended(self) || has_stalled(self);
    const StreamState state = link->state;
    if (state == STREAM_ABSENT || state == STREAM_REFUSED) {
        worker_stop(self);
        return state;
    }
    if (!is_lost) {
        return state;
    }
    worker_kill(self);
    if (state == STREAM_READY) {
        snprintf(link->problem, sizeof link->problem,
                 "'%s' stopped sending audio: the device or its sound server has gone",
                 link->route.input.name);
    } else {
        g_strlcpy(link->problem, "the sound system does not answer; --verbose may show why",
                  sizeof link->problem);
    }
    link->state = STREAM_ABSENT;
    return STREAM_ABSENT;
}
