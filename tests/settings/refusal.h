/// A text that a parser must refuse, and what it must say.
#ifndef TACET_TESTS_REFUSAL_H
#define TACET_TESTS_REFUSAL_H

#include "support/unit.h"

#include <tacet/status.h>

#include <string.h>

typedef struct {
    const char* text;
    unsigned line;
    const char* cause;
} Refusal;

static inline void assert_refused(const Refusal* wanted, TacetStatus status,
                                  const TacetTextError* error) {
    if (status == TACET_OK || error->line != wanted->line ||
        !strstr(error->message, wanted->cause)) {
        fail_msg("'%s' gave, for line %u: %s", wanted->text, error->line, error->message);
    }
}

#endif
