/// Runs a trainer to its end, with progress and checkpoints.
#ifndef TACET_TRAIN_RUN_H
#define TACET_TRAIN_RUN_H

#include <tacet/trainer.h>

#include <glib.h>

/// Goes on from the checkpoint at `path`.
bool training_resume(TacetTrainer* trainer, const char* path, GError** error);

/// Trains until `steps` are done. On Ctrl-C or SIGTERM it saves the checkpoint, and fails.
bool training_run(TacetTrainer* trainer, uint64_t steps, const char* checkpoint, GError** error);

#endif
