/// Loads folders of recordings into a training corpus.
#ifndef TACET_TRAIN_LIBRARY_H
#define TACET_TRAIN_LIBRARY_H

#include "cli/options.h"

#include <tacet/trainer.h>

#include <glib.h>

/// Decodes on `threads` threads, and adds the recordings in the order of their names. A silent
/// one is left out with a warning.
bool library_load(TacetCorpus* corpus, TacetSoundKind kind, Words paths, unsigned threads,
                  GError** error);

#endif
