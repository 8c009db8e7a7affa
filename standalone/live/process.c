#include "live/process.h"

#include "live/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHECK_US = 5000 };

pid_t process_start(const char* command, const char* job, const char* argument, int input,
                    char* const* environment) {
    const char* const words[] = {"tacet", command, job, argument, NULL};
    // Opened first, because valgrind and qemu give the program's file only to an open.
    const int program = open("/proc/self/exe", O_PATH | O_CLOEXEC);
    if (program < 0) {
        return 0;
    }
    g_autofree char* path = g_strdup_printf("/proc/self/fd/%d", program);
    posix_spawn_file_actions_t actions;
    pid_t process = 0;
    int error = posix_spawn_file_actions_init(&actions);
    if (error == 0) {
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
        if (error == 0 && input >= 0) {
            error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
        }
        if (error == 0) {
            error = posix_spawn(&process, path, &actions, NULL, (char* const*)words, environment);
        }
        posix_spawn_file_actions_destroy(&actions);
    }
    close(program);
    errno = error;
    return error == 0 ? process : 0;
}

const char* process_argument(const char* job, int argc, const char** argv) {
    return argc == 2 && g_str_equal(argv[0], job) ? argv[1] : NULL;
}

bool process_wait(pid_t process, double seconds) {
    const double deadline = clock_seconds() + seconds;
    while (waitpid(process, NULL, WNOHANG) == 0) {
        if (clock_seconds() >= deadline) {
            return false;
        }
        g_usleep(CHECK_US);
    }
    return true;
}
