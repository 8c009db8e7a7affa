/// What a call can report, and the tags that all of Tacet's headers use.
///
/// [setup] calls may allocate. [audio] calls never allocate, lock, wait or do I/O.
#ifndef TACET_STATUS_H
#define TACET_STATUS_H

#ifdef __cplusplus
#define TACET_API extern "C" __attribute__((visibility("default")))
#else
#define TACET_API __attribute__((visibility("default")))
#endif

#if defined(__clang__) && __clang_major__ >= 20
#define TACET_REALTIME __attribute__((nonblocking))
#else
#define TACET_REALTIME
#endif

typedef enum {
    TACET_OK,
    TACET_NO_MEMORY,
    TACET_BAD_RATE,
    TACET_BAD_CHANNELS,
    TACET_BAD_CPU,
    TACET_BAD_TEXT,
    TACET_NOT_A_MODEL,
    TACET_NOT_A_CHECKPOINT,
    TACET_NEWER_FORMAT,
    TACET_DAMAGED,
    TACET_OTHER_RUN,
    TACET_TOO_LITTLE_AUDIO,
    TACET_BAD_RECIPE,
    TACET_ONLY_DETECTS,
} TacetStatus;

/// Where and why a text was refused.
typedef struct {
    unsigned line; ///< From 1; 0 when the fault is not on one line.
    char message[200];
} TacetTextError;

/// [audio] Returns a lower-case phrase that names the cause.
TACET_API const char* tacet_status_text(TacetStatus status);

#endif
