#include "plot/gnuplot.h"

#include "audio/error.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

Sink* gnuplot_open(const char* path, bool replace, GError** error) {
    g_autofree char* program = g_find_program_in_path("gnuplot");
    if (!program) {
        audio_fail(error, path, "drawing it needs gnuplot (on Debian, the package gnuplot-nox)");
        return NULL;
    }
    return sink_open(path, replace, error);
}

/// Returns a file in memory, which leaves nothing behind however the process ends.
static FILE* memory_file(const void* bytes, size_t size) {
    FILE* file = fdopen(memfd_create("plot", MFD_CLOEXEC), "w+b");
    if (file && size > 0 && (fwrite(bytes, size, 1, file) != 1 || fseek(file, 0, SEEK_SET) != 0)) {
        fclose(file);
        return NULL;
    }
    return file;
}

static bool run_gnuplot(int script, int data, int png, GError** error) {
    static const char* const words[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    GPid child = 0;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, script,
            png, -1, &data, (const int[]){3}, 1, &child, NULL, NULL, NULL, error)) {
        return false;
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return audio_fail_errno(error, "gnuplot", errno);
        }
    }
    return status == 0 || audio_fail(error, "gnuplot", "could not draw the picture");
}

bool gnuplot_draw(Sink* file, const Picture* picture, GError** error) {
    g_autofree char* text =
        g_strdup_printf("set terminal pngcairo size %u,%u font 'sans,10' noenhanced\n%s\n",
                        picture->width, picture->height, picture->script);
    size_t size = 0;
    const void* bytes = picture->data ? g_bytes_get_data(picture->data, &size) : NULL;
    g_autoptr(FILE) script = memory_file(text, strlen(text));
    g_autoptr(FILE) data = memory_file(bytes, size);
    g_autoptr(FILE) png = memory_file(NULL, 0);
    if (!script || !data || !png) {
        return audio_fail_errno(error, "gnuplot", errno);
    }
    if (!run_gnuplot(fileno(script), fileno(data), fileno(png), error)) {
        return false;
    }
    g_autoptr(GMappedFile) drawn = g_mapped_file_new_from_fd(fileno(png), false, error);
    if (!drawn) {
        return false;
    }
    sink_write(file, g_mapped_file_get_contents(drawn), g_mapped_file_get_length(drawn));
    return sink_check(file, error);
}

char* gnuplot_quote(const char* text) {
    // Between single quotes gnuplot expands nothing, but a line's end would still end the string.
    g_autofree char* line = g_strdelimit(g_utf8_make_valid(text, -1), "\r\n", ' ');
    g_auto(GStrv) parts = g_strsplit(line, "'", -1);
    g_autofree char* joined = g_strjoinv("'.\"'\".'", parts);
    return g_strdup_printf("''.'%s'", joined);
}
