// Preloaded into Qtractor, stands in for the kernel's MIDI sequencer, without which it will not
// start. Every request succeeds, and no event ever comes.
#include <fcntl.h>
#include <sound/asequencer.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// ALSA's library opens its devices with this, the fortified form of open().
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __open_2(const char* path, int flags);

int __open_2(const char* path, int flags) {
    int ends[2];
    if (strcmp(path, "/dev/snd/seq") == 0) {
        return socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0 ? ends[0] : -1;
    }
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags);
}

int ioctl(int file, unsigned long request, ...) {
    va_list more;
    va_start(more, request);
    int* argument = va_arg(more, int*);
    va_end(more);
    if (_IOC_TYPE(request) != _IOC_TYPE(SNDRV_SEQ_IOCTL_PVERSION)) {
        return (int)syscall(SYS_ioctl, file, request, argument);
    }
    if (request == SNDRV_SEQ_IOCTL_PVERSION) {
        *argument = SNDRV_SEQ_VERSION;
    }
    return request == SNDRV_SEQ_IOCTL_QUERY_NEXT_CLIENT ||
                   request == SNDRV_SEQ_IOCTL_QUERY_NEXT_PORT ||
                   request == SNDRV_SEQ_IOCTL_QUERY_SUBS
               ? -1
               : 0;
}
