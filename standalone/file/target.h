/// Chooses an output's format.
#ifndef TACET_FILE_TARGET_H
#define TACET_FILE_TARGET_H

#include "task.h"

/// Returns the extension that an output takes in a batch, or NULL to keep the input's.
const char* target_extension(const Request* request, const Task* task);

/// Gives the format to write a product in, as near to a track's own as its container allows.
/// Returns false, and sets the task's error, if there is none.
bool target_format(const Request* request, Task* task, Product product, const AudioFormat* source,
                   AudioFormat* target);

/// Tells whether samples lose precision in a type that is not lossy by design.
bool target_is_coarser(const AudioFormat* source, int type);

#endif
