#include "interrupt.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

/// A signal that is ignored, as under nohup, stays so.
static sigset_t fatal_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            sigaddset(&set, numbers[i]);
        }
    }
    return set;
}

int interrupt_hold(void) {
    const sigset_t set = fatal_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

bool interrupt_is_held(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
           sigismember(&pending, SIGHUP);
}

void interrupt_release(int descriptor) {
    const sigset_t set = fatal_signals();
    close(descriptor);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}
