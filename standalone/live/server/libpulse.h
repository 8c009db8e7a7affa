/// libpulse, loaded on demand: linking it would add a millisecond to the start of every other
/// command.
#ifndef TACET_LIVE_SERVER_LIBPULSE_H
#define TACET_LIVE_SERVER_LIBPULSE_H

#include <pulse/pulseaudio.h>
#include <stdbool.h>

#define LIBPULSE_CALLS(CALL)                                                                       \
    CALL(channel_map_init_extend)                                                                  \
    CALL(context_connect)                                                                          \
    CALL(context_disconnect)                                                                       \
    CALL(context_get_module_info_list)                                                             \
    CALL(context_get_server_info)                                                                  \
    CALL(context_get_source_info_list)                                                             \
    CALL(context_get_source_output_info_list)                                                      \
    CALL(context_get_state)                                                                        \
    CALL(context_load_module)                                                                      \
    CALL(context_move_source_output_by_index)                                                      \
    CALL(context_new)                                                                              \
    CALL(context_rttime_new)                                                                       \
    CALL(context_rttime_restart)                                                                   \
    CALL(context_set_state_callback)                                                               \
    CALL(context_set_subscribe_callback)                                                           \
    CALL(context_subscribe)                                                                        \
    CALL(context_unload_module)                                                                    \
    CALL(context_unref)                                                                            \
    CALL(operation_unref)                                                                          \
    CALL(proplist_gets)                                                                            \
    CALL(rtclock_now)                                                                              \
    CALL(stream_connect_record)                                                                    \
    CALL(stream_disconnect)                                                                        \
    CALL(stream_drop)                                                                              \
    CALL(stream_get_state)                                                                         \
    CALL(stream_new)                                                                               \
    CALL(stream_peek)                                                                              \
    CALL(stream_set_read_callback)                                                                 \
    CALL(stream_unref)                                                                             \
    CALL(threaded_mainloop_free)                                                                   \
    CALL(threaded_mainloop_get_api)                                                                \
    CALL(threaded_mainloop_lock)                                                                   \
    CALL(threaded_mainloop_new)                                                                    \
    CALL(threaded_mainloop_start)                                                                  \
    CALL(threaded_mainloop_stop)                                                                   \
    CALL(threaded_mainloop_unlock)

// NOLINTNEXTLINE(bugprone-macro-parentheses): this declares a member.
#define LIBPULSE_MEMBER(name) __typeof__(pa_##name)* name;

/// `pa.stream_new` is pa_stream_new, and so on, once libpulse_load has succeeded.
extern struct Libpulse { LIBPULSE_CALLS(LIBPULSE_MEMBER) } pa;

/// Returns false if the library is not installed.
bool libpulse_load(void);

/// Lets an operation, which may be NULL, finish by itself.
void libpulse_detach(pa_operation* operation);

#endif
