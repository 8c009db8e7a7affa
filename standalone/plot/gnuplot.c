#include "plot/gnuplot.h"

#include "audio/error.h"

#include <errno.h>
#include <stdio.h>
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

static bool run_gnuplot(const char* script, int png, GError** error) {
    const char* const words[] = {"gnuplot", "--default-settings", script, NULL};
    GPid child = 0;
    if (!g_spawn_async_with_fds(NULL, (char**)words, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child,
                                -1, png, -1, error)) {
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

/// gnuplot opens its inputs by name, so they lie in a private folder while it draws.
static bool draw(const Picture* picture, int png, GError** error) {
    g_autofree char* folder = g_dir_make_tmp("tacet-plot-XXXXXX", error);
    if (!folder) {
        return false;
    }
    g_autofree char* script = g_build_filename(folder, "script", NULL);
    g_autofree char* data = g_build_filename(folder, "data", NULL);
    g_autofree char* quoted = gnuplot_quote(data);
    g_autofree char* text = g_strdup_printf(
        "set terminal pngcairo size %u,%u font 'sans,10' noenhanced\n" GNUPLOT_DATA " = %s\n%s\n",
        picture->width, picture->height, quoted, picture->script);
    size_t size = 0;
    const char* bytes = picture->data ? g_bytes_get_data(picture->data, &size) : "";
    const bool drawn = g_file_set_contents(script, text, -1, error) &&
                       g_file_set_contents(data, bytes, (gssize)size, error) &&
                       run_gnuplot(script, png, error);
    unlink(script);
    unlink(data);
    rmdir(folder);
    return drawn;
}

bool gnuplot_draw(Sink* file, const Picture* picture, GError** error) {
    g_autoptr(FILE) png = tmpfile();
    if (!png) {
        return audio_fail_errno(error, "gnuplot", errno);
    }
    if (!draw(picture, fileno(png), error)) {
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
