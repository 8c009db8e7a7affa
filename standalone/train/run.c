#include "train/run.h"

#include "audio/error.h"
#include "audio/sink.h"

#include <signal.h>

static const double report_seconds = 60;

static volatile sig_atomic_t asked_to_stop;

static void ask_to_stop(int signal_number G_GNUC_UNUSED) {
    asked_to_stop = 1;
}

static void handle_stop_signals(void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool training_resume(TacetTrainer* trainer, const char* path, GError** error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file) {
        return false;
    }
    const TacetStatus status = tacet_trainer_resume(trainer, g_mapped_file_get_contents(file),
                                                    g_mapped_file_get_length(file));
    return status == TACET_OK || audio_fail(error, path, "%s", tacet_status_text(status));
}

static bool save_checkpoint(const TacetTrainer* trainer, const char* path, GError** error) {
    g_autoptr(Sink) sink = sink_open(path, true, error);
    if (!sink) {
        return false;
    }
    g_autofree void* bytes = g_malloc(tacet_trainer_checkpoint_size(trainer));
    tacet_trainer_save(trainer, bytes);
    sink_write(sink, bytes, tacet_trainer_checkpoint_size(trainer));
    return sink_commit(sink, error);
}

static void report(TacetTrainer* trainer, uint64_t steps, double seconds_a_step) {
    const uint64_t done = tacet_trainer_steps_done(trainer);
    const unsigned long left = (unsigned long)((double)(steps - done) * seconds_a_step);
    g_printerr("step %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
               ", validation loss %.4f, %lu:%02lu:%02lu left\n",
               done, steps, tacet_trainer_validate(trainer), left / 3600, left / 60 % 60,
               left % 60);
}

bool training_run(TacetTrainer* trainer, uint64_t steps, const char* checkpoint, GError** error) {
    const uint64_t first = tacet_trainer_steps_done(trainer);
    g_autoptr(GTimer) timer = g_timer_new();
    double next_report = report_seconds / 6;
    bool saved = true;
    handle_stop_signals(ask_to_stop);
    for (uint64_t done = first; done < steps && saved && !asked_to_stop;) {
        tacet_trainer_step(trainer);
        ++done;
        const double seconds = g_timer_elapsed(timer, NULL);
        if (seconds >= next_report || done == steps) {
            report(trainer, steps, seconds / (double)(done - first));
            saved = save_checkpoint(trainer, checkpoint, error);
            next_report = seconds + report_seconds;
        }
    }
    handle_stop_signals(SIG_DFL);
    if (saved && asked_to_stop) {
        return save_checkpoint(trainer, checkpoint, error) &&
               audio_fail(error, checkpoint, "stopped here; add --resume to go on");
    }
    return saved;
}
