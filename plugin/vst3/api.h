/// DPF's VST3 interfaces. In C they need -fms-extensions, and these names.
#ifndef TACET_VST3_API_H
#define TACET_VST3_API_H

typedef struct v3_attribute_list v3_attribute_list;
typedef struct v3_event_handler v3_event_handler;
typedef struct v3_timer_handler v3_timer_handler;

#include <travesty/audio_processor.h>
#include <travesty/component.h>
#include <travesty/edit_controller.h>
#include <travesty/factory.h>
#include <travesty/host.h>

#include <stddef.h>

/// An interface pointer is the address of a member that points to the interface's functions.
#define OWNER(type, member, interface) ((type*)((char*)(interface)-offsetof(type, member)))

/// Defines the three functions that start every interface, as calls on the member's owner.
#define DEFINE_UNKNOWN(type, member, query, ref, unref)                                            \
    static v3_result V3_API member##_query(void* interface, const v3_tuid iid, void** out) {       \
        return query(OWNER(type, member, interface), iid, out);                                    \
    }                                                                                              \
    static uint32_t V3_API member##_ref(void* interface) {                                         \
        return ref(OWNER(type, member, interface));                                                \
    }                                                                                              \
    static uint32_t V3_API member##_unref(void* interface) {                                       \
        return unref(OWNER(type, member, interface));                                              \
    }

#define UNKNOWN_OF(member)                                                                         \
    .query_interface = member##_query, .ref = member##_ref, .unref = member##_unref

#endif
