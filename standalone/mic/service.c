#include "mic/service.h"

#include "cli/messages.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UNIT "tacet-mic.service"
#define MARK "# Written by 'tacet mic --install'."

enum { FOLDER_MODE = 0755 };

static char* path_in(const char* subfolder) {
    return g_build_filename(g_get_user_config_dir(), "systemd", "user", subfolder, UNIT, NULL);
}

/// Appends one word of a systemd command line.
G_GNUC_PRINTF(2, 3) static void add_word(GString* line, const char* format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char* word = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char* c_escaped = g_strescape(word, NULL);
    g_autoptr(GString) escaped = g_string_new(c_escaped);
    g_string_replace(escaped, "%", "%%", 0);
    g_string_append_printf(line, "%s\"%s\"", line->len > 0 ? " " : "", escaped->str);
}

static void add_path(GString* line, const char* flag, const char* path) {
    if (path) {
        g_autofree char* absolute = g_canonicalize_filename(path, NULL);
        add_word(line, "--%s=%s", flag, absolute);
    }
}

static void add_controls(GString* line, const Settings* settings) {
    for (TacetControl control = 0; control < TACET_CONTROL_COUNT; ++control) {
        const TacetValueInfo* info = tacet_control_info(control);
        const float value = settings->controls.values[control];
        if (value == info->initial || (control == TACET_MODEL && settings->weights_path)) {
            continue;
        }
        g_autofree char* flag = g_strdelimit(g_strdup(info->symbol), "_", '-');
        if (info->kind == TACET_TOGGLE) {
            add_word(line, "--%s%s", value > 0 ? "" : "no-", flag);
        } else if (info->kind == TACET_CHOICE) {
            add_word(line, "--%s=%s", flag, info->choices[(size_t)value]);
        } else {
            add_word(line, "--%s=%g", flag, (double)value);
        }
    }
}

static char* unit_text(const MicRequest* request, const char* program, const char* microphone) {
    const Settings* settings = &request->settings;
    g_autoptr(GString) line = g_string_new(NULL);
    // The colon keeps systemd from reading $ as a variable.
    add_word(line, ":%s", program);
    g_string_append(line, " mic --reconnect");
    if (microphone) {
        add_word(line, "--input=%s", microphone);
    }
    if (request->channel > 0) {
        add_word(line, "--channel=%u", request->channel);
    }
    if (request->buffer_ms > 0) {
        add_word(line, "--buffer=%g", request->buffer_ms);
    }
    add_controls(line, settings);
    add_path(line, "profile", settings->profile_path);
    add_path(line, "weights", settings->weights_path);
    if (settings->seed != 0) {
        add_word(line, "--seed=%" PRIu64, settings->seed);
    }
    return g_strdup_printf(MARK "\n"
                                "[Unit]\n"
                                "Description=Tacet virtual microphone\n"
                                "After=pipewire.service wireplumber.service pulseaudio.service\n"
                                "StartLimitIntervalSec=0\n\n"
                                "[Service]\n"
                                "ExecStart=%s\n"
                                "KillMode=mixed\n"
                                "Restart=on-failure\n"
                                "RestartSec=2\n\n"
                                "[Install]\n"
                                "WantedBy=default.target\n",
                           line->str);
}

static bool systemctl(const char* verb, const char* unit) {
    const char* const words[] = {"systemctl", "--user", verb, unit, NULL};
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    int status = 0;
    return g_spawn_sync(NULL, (char**)words, NULL, flags, NULL, NULL, NULL, NULL, &status, NULL) &&
           status == 0;
}

static bool is_foreign(const char* path) {
    g_autofree char* text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && !g_str_has_prefix(text, MARK);
}

static int write_unit(const char* text) {
    g_autofree char* unit = path_in("");
    g_autofree char* link = path_in("default.target.wants");
    g_autofree char* folder = g_path_get_dirname(link);
    g_autoptr(GError) error = NULL;
    if (is_foreign(unit)) {
        return fail("%s: not written by Tacet, so it is left alone", unit);
    }
    if (g_mkdir_with_parents(folder, FOLDER_MODE) != 0) {
        return fail("%s: %s", folder, strerror(errno));
    }
    if (!g_file_set_contents(unit, text, -1, &error)) {
        return fail("%s", error->message);
    }
    if (symlink("../" UNIT, link) != 0 && errno != EEXIST) {
        return fail("%s: %s", link, strerror(errno));
    }
    fprintf(stderr, "Installed %s.\n", unit);
    return EXIT_DONE;
}

int service_install(const MicRequest* request, const char* microphone) {
    g_autofree char* manager = g_find_program_in_path("systemctl");
    if (!manager) {
        return fail("--install needs systemd; start 'tacet mic --reconnect' from your desktop's "
                    "autostart, or see --print-config");
    }
    if (request->settings.cpu != TACET_CPU_BEST) {
        return refuse_usage("--cpu is for trials, and cannot be installed");
    }
    g_autoptr(GError) error = NULL;
    g_autofree char* program = g_file_read_link("/proc/self/exe", &error);
    if (!program) {
        return fail("%s", error->message);
    }
    g_autofree char* text = unit_text(request, program, microphone);
    const int status = write_unit(text);
    if (status == EXIT_DONE) {
        fputs(systemctl("daemon-reload", NULL) && systemctl("restart", UNIT)
                  ? "'" MIC_LABEL "' starts now, and at every login.\n"
                  : "systemd could not start it now; '" MIC_LABEL "' starts at your next login.\n",
              stderr);
    }
    return status;
}

int service_uninstall(void) {
    g_autofree char* unit = path_in("");
    g_autofree char* link = path_in("default.target.wants");
    if (is_foreign(unit)) {
        return fail("%s: not written by Tacet, so it is left alone", unit);
    }
    if (!g_file_test(unit, G_FILE_TEST_EXISTS)) {
        fputs("Nothing is installed.\n", stderr);
        return EXIT_DONE;
    }
    systemctl("stop", UNIT);
    if (unlink(link) != 0 && errno != ENOENT) {
        return fail("%s: %s", link, strerror(errno));
    }
    if (unlink(unit) != 0) {
        return fail("%s: %s", unit, strerror(errno));
    }
    systemctl("daemon-reload", NULL);
    fprintf(stderr, "Removed %s.\n", unit);
    return EXIT_DONE;
}
