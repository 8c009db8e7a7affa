/// Prints what the running `tacet mic` is doing.
#ifndef TACET_MIC_STATUS_H
#define TACET_MIC_STATUS_H

#include "mic/instance.h"

void status_print(const Instance* instance);

/// On one line. NULL says that none is running.
void status_print_json(const Instance* instance);

#endif
