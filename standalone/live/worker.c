#include "live/worker.h"

#include "cli/messages.h"
#include "live/clock.h"
#include "live/process.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const double start_timeout_seconds = 15;
static const double stall_timeout_seconds = 1.5;
static const double stop_timeout_seconds = 0.5;
// A longer gap between checks means that this process was stopped too, as by Ctrl-Z.
static const double longest_step = 0.3;

/// All that a worker needs, so that it reads no file again. Pages never touched cost nothing.
typedef struct {
    pid_t parent;
    StreamSetup setup; ///< In the worker, its pointers tell only what was given.
    char input[ROUTE_NAME_BYTES];
    char output[ROUTE_NAME_BYTES];
    StreamLink link;
    Panel panel;
    Ring ring;
    size_t model_size;
    unsigned char model[TACET_MODEL_MAX_BYTES];
} Shared;

static Shared* attach(int memory) {
    void* address = shmat(memory, NULL, 0);
    return (intptr_t)address == -1 ? NULL : address;
}

// Unlike a memfd, a System V segment is not held to the limit on a file's size. Marked as removed,
// it goes with its last process.
bool worker_init(Worker* self, const StreamSetup* setup) {
    const int memory = shmget(IPC_PRIVATE, sizeof(Shared), S_IRUSR | S_IWUSR);
    Shared* shared = memory >= 0 ? attach(memory) : NULL;
    if (memory < 0 || shmctl(memory, IPC_RMID, NULL) != 0 || !shared) {
        return false;
    }
    shared->parent = getpid();
    shared->setup = *setup;
    g_strlcpy(shared->input, setup->route.input ? setup->route.input : "", sizeof shared->input);
    g_strlcpy(shared->output, setup->route.output ? setup->route.output : "",
              sizeof shared->output);
    if (setup->settings.weights_path) {
        shared->model_size = tacet_model_write(setup->settings.model, shared->model);
    }
    panel_init(&shared->panel, &setup->settings);
    *self = (Worker){&shared->link, &shared->panel, &shared->ring, memory};
    return true;
}

// Signals sent to the whole group, such as Ctrl-C, stay blocked: they are the parent's business.
static void become_worker(bool is_verbose) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tacet-audio");
    sigset_t pause;
    sigemptyset(&pause);
    sigaddset(&pause, SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &pause, NULL);
    if (!is_verbose) {
        backend_silence(STDERR_FILENO);
        backend_silence(STDOUT_FILENO);
    }
}

int worker_main(const char* argument) {
    guint64 memory = 0;
    Shared* shared = g_ascii_string_to_unsigned(argument, 10, 0, G_MAXINT, &memory, NULL)
                         ? attach((int)memory)
                         : NULL;
    if (!shared) {
        return refuse_usage(WORKER_JOB " is for 'tacet live' itself to give");
    }
    become_worker(shared->setup.is_verbose);
    TacetModel* model = NULL;
    if (getppid() != shared->parent ||
        (shared->model_size > 0 &&
         tacet_model_parse(shared->model, shared->model_size, &model) != TACET_OK)) {
        return EXIT_FAILED;
    }
    const Settings* given = &shared->setup.settings;
    StreamSetup setup = shared->setup;
    setup.settings = (Settings){.controls = given->controls,
                                .profiles = given->profiles,
                                .model = model,
                                .seed = given->seed,
                                .cpu = given->cpu};
    setup.route.input = setup.route.input ? shared->input : NULL;
    setup.route.output = setup.route.output ? shared->output : NULL;
    stream_run(&setup, &shared->panel, shared->panel.is_recording ? &shared->ring : NULL,
               &shared->link);
    tacet_model_free(model);
    return EXIT_DONE;
}

void worker_start(Worker* self, char* const* environment) {
    self->link->should_stop = false;
    self->link->state = STREAM_STARTING;
    self->link->heartbeats = self->heartbeats = 0;
    self->checked_at = clock_seconds();
    self->seconds_left = start_timeout_seconds;
    g_autofree char* memory = g_strdup_printf("%d", self->memory);
    self->process = process_start("live", WORKER_JOB, memory, -1, environment);
    if (self->process == 0) {
        snprintf(self->link->problem, sizeof self->link->problem, "cannot start a process: %s",
                 strerror(errno));
        self->link->state = STREAM_ABSENT;
    }
}

void worker_kill(Worker* self) {
    if (self->process > 0) {
        kill(self->process, SIGKILL);
        waitpid(self->process, NULL, 0);
        self->process = 0;
    }
}

static bool has_ended(Worker* self, double wait_seconds) {
    if (self->process > 0 && process_wait(self->process, wait_seconds)) {
        self->process = 0;
    }
    return self->process == 0;
}

void worker_stop(Worker* self) {
    self->link->should_stop = true;
    if (!has_ended(self, stop_timeout_seconds)) {
        worker_kill(self);
    }
}

static bool has_stalled(Worker* self) {
    const double now = clock_seconds();
    const unsigned heartbeats = self->link->heartbeats;
    if (heartbeats != self->heartbeats) {
        self->seconds_left = stall_timeout_seconds;
    } else {
        self->seconds_left -= fmin(now - self->checked_at, longest_step);
    }
    self->heartbeats = heartbeats;
    self->checked_at = now;
    return self->seconds_left <= 0;
}

StreamState worker_check(Worker* self) {
    StreamLink* link = self->link;
    const bool is_lost = has_ended(self, 0) || has_stalled(self);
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
