#include "mic/tool.h"

#include <signal.h>
#include <sys/prctl.h>

static const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL;

static char** in_english(void) {
    return g_environ_setenv(g_environ_unsetenv(g_get_environ(), "LANGUAGE"), "LC_ALL", "C.UTF-8",
                            TRUE);
}

char* tool_run(const char* const* words) {
    g_auto(GStrv) environment = in_english();
    g_autofree char* output = NULL;
    int status = 0;
    const gboolean has_run = g_spawn_sync(NULL, (char**)words, environment, flags, NULL, NULL,
                                          &output, NULL, &status, NULL);
    return has_run && status == 0 ? g_steal_pointer(&output) : NULL;
}

static void end_with_parent(G_GNUC_UNUSED void* data) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GPid tool_start(const char* const* words, int* output) {
    g_auto(GStrv) environment = in_english();
    GPid process = 0;
    return g_spawn_async_with_pipes(NULL, (char**)words, environment,
                                    flags | G_SPAWN_DO_NOT_REAP_CHILD, end_with_parent, NULL,
                                    &process, NULL, output, NULL, NULL)
               ? process
               : 0;
}
