#include "live/server/pipewire.h"

#include <errno.h>
#include <pipewire/extensions/metadata.h>

typedef enum {
    OBJECT_MICROPHONE,
    OBJECT_SINK,
    OBJECT_RECORDER,
    OBJECT_OTHER_NODE,
    OBJECT_INPUT_PORT,
    OBJECT_OUTPUT_PORT,
    OBJECT_LINK,
} ObjectKind;

typedef struct {
    uint32_t id;
    ObjectKind kind;
    char* name; ///< These three are a node's.
    char* description;
    long priority;
    uint32_t node;   ///< A port's, or the one that a link feeds.
    uint32_t origin; ///< The node that feeds a link.
    unsigned index;  ///< A port's.
} Object;

static const char* text_of(const struct spa_dict* properties, const char* key) {
    const char* text = spa_dict_lookup(properties, key);
    return text ? text : "";
}

static long number_of(const struct spa_dict* properties, const char* key) {
    return strtol(text_of(properties, key), NULL, 10);
}

static const Object* object_at(const Graph* self, unsigned index) {
    return &g_array_index(self->objects, Object, index);
}

static void object_clear(void* data) {
    Object* object = data;
    g_free(object->name);
    g_free(object->description);
}

// Audio/Source/Internal is the raw half of a device, which only the session manager may link.
static ObjectKind kind_of_class(const char* class) {
    static const char* const microphones[] = {"Audio/Source", "Audio/Source/Virtual",
                                              "Audio/Duplex", NULL};
    return g_strv_contains(microphones, class)        ? OBJECT_MICROPHONE
           : g_str_equal(class, "Audio/Sink")         ? OBJECT_SINK
           : g_str_equal(class, "Stream/Input/Audio") ? OBJECT_RECORDER
                                                      : OBJECT_OTHER_NODE;
}

static Object read_node(uint32_t id, const struct spa_dict* properties) {
    const char* name = text_of(properties, PW_KEY_NODE_NAME);
    const char* description = text_of(properties, PW_KEY_NODE_DESCRIPTION);
    return (Object){id, kind_of_class(text_of(properties, PW_KEY_MEDIA_CLASS)), g_strdup(name),
                    g_strdup(*description ? description : name),
                    number_of(properties, PW_KEY_PRIORITY_SESSION)};
}

static Object read_port(uint32_t id, const struct spa_dict* properties) {
    const bool is_input = g_str_equal(text_of(properties, PW_KEY_PORT_DIRECTION), "in");
    return (Object){id, is_input ? OBJECT_INPUT_PORT : OBJECT_OUTPUT_PORT,
                    .node = (uint32_t)number_of(properties, PW_KEY_NODE_ID),
                    .index = (unsigned)number_of(properties, PW_KEY_PORT_ID)};
}

static Object read_link(uint32_t id, const struct spa_dict* properties) {
    return (Object){id, OBJECT_LINK,
                    .node = (uint32_t)number_of(properties, PW_KEY_LINK_INPUT_NODE),
                    .origin = (uint32_t)number_of(properties, PW_KEY_LINK_OUTPUT_NODE)};
}

static void refresh(Server* server) {
    Graph* self = (Graph*)server;
    server->is_current = false;
    self->awaited = pw_core_sync(self->core, PW_ID_CORE, 0);
}

/// The value is JSON: { "name": "..." }.
static int on_default(void* data, G_GNUC_UNUSED uint32_t subject, const char* key,
                      G_GNUC_UNUSED const char* type, const char* value) {
    Graph* self = data;
    if (g_strcmp0(key, "default.audio.source") == 0) {
        struct pw_properties* fields = pw_properties_new_string(value ? value : "");
        g_strlcpy(self->default_source, fields ? text_of(&fields->dict, "name") : "",
                  sizeof self->default_source);
        pw_properties_free(fields);
        self->server.has_changed = true;
    }
    return 0;
}

static void bind_defaults(Graph* self, uint32_t id) {
    static const struct pw_metadata_events events = {PW_VERSION_METADATA_EVENTS, on_default};
    self->defaults =
        pw_registry_bind(self->registry, id, PW_TYPE_INTERFACE_Metadata, PW_VERSION_METADATA, 0);
    if (self->defaults) {
        pw_proxy_add_object_listener(self->defaults, &self->defaults_listener, &events, self);
        // What it holds comes in a further round trip.
        refresh(&self->server);
    }
}

static void on_added(void* data, uint32_t id, G_GNUC_UNUSED uint32_t permissions, const char* type,
                     G_GNUC_UNUSED uint32_t version, const struct spa_dict* properties) {
    Graph* self = data;
    Object (*reader)(uint32_t, const struct spa_dict*) =
        g_str_equal(type, PW_TYPE_INTERFACE_Node)   ? read_node
        : g_str_equal(type, PW_TYPE_INTERFACE_Port) ? read_port
        : g_str_equal(type, PW_TYPE_INTERFACE_Link) ? read_link
                                                    : NULL;
    if (properties && reader) {
        const Object object = reader(id, properties);
        g_array_append_val(self->objects, object);
        self->server.has_changed = true;
    } else if (properties && g_str_equal(type, PW_TYPE_INTERFACE_Metadata) && !self->defaults &&
               g_str_equal(text_of(properties, PW_KEY_METADATA_NAME), "default")) {
        bind_defaults(self, id);
    }
}

static void on_removed(void* data, uint32_t id) {
    Graph* self = data;
    for (unsigned index = self->objects->len; index-- > 0;) {
        if (object_at(self, index)->id == id) {
            g_array_remove_index(self->objects, index);
            self->server.has_changed = true;
        }
    }
    if (self->defaults && pw_proxy_get_bound_id(self->defaults) == id) {
        spa_hook_remove(&self->defaults_listener);
        g_clear_pointer(&self->defaults, pw_proxy_destroy);
    }
}

static void on_done(void* data, uint32_t id, int sequence) {
    Graph* self = data;
    self->server.is_current |= id == PW_ID_CORE && sequence == self->awaited;
}

static void on_error(void* data, uint32_t id, G_GNUC_UNUSED int sequence, int result,
                     G_GNUC_UNUSED const char* message) {
    Graph* self = data;
    self->server.is_lost |= id == PW_ID_CORE && result == -EPIPE;
}

// Until 1.3.81, only client-rt.conf asks for real-time priority. From then on it brings a warning.
static const char* configuration_name(void) {
    return strverscmp(pw_get_library_version(), "1.3.81") < 0 ? "client-rt.conf" : "client.conf";
}

static bool connect_core(Graph* self) {
    static const struct pw_core_events core_events = {PW_VERSION_CORE_EVENTS, .done = on_done,
                                                      .error = on_error};
    static const struct pw_registry_events registry_events = {PW_VERSION_REGISTRY_EVENTS, on_added,
                                                              on_removed};
    self->context = pw_context_new(
        self->loop,
        pw_properties_new(PW_KEY_CONFIG_NAME, configuration_name(), PW_KEY_APP_NAME, "Tacet", NULL),
        0);
    self->core = self->context ? pw_context_connect(self->context, NULL, 0) : NULL;
    self->registry = self->core ? pw_core_get_registry(self->core, PW_VERSION_REGISTRY, 0) : NULL;
    if (!self->registry) {
        return false;
    }
    pw_proxy_add_object_listener((struct pw_proxy*)self->core, &self->core_listener, &core_events,
                                 self);
    pw_proxy_add_object_listener((struct pw_proxy*)self->registry, &self->registry_listener,
                                 &registry_events, self);
    refresh(&self->server);
    return true;
}

static void dispatch(Server* server) {
    pw_loop_iterate(((Graph*)server)->loop, 0);
}

/// A sink's outputs are its monitor, which gets the name that PulseAudio's programs know it by.
static GPtrArray* sources(const Server* server) {
    const Graph* self = (const Graph*)server;
    GPtrArray* list = candidates_new();
    for (unsigned index = 0; index < self->objects->len; ++index) {
        const Object* node = object_at(self, index);
        if (node->kind == OBJECT_MICROPHONE || node->kind == OBJECT_SINK) {
            const bool is_sink = node->kind == OBJECT_SINK;
            g_autofree char* name = g_strconcat(node->name, is_sink ? MONITOR_SUFFIX : "", NULL);
            g_autofree char* label =
                g_strconcat(is_sink ? "Monitor of " : "", node->description, NULL);
            Candidate* source = candidates_add(list, node->id, name, label);
            source->priority = node->priority;
            source->is_default = g_str_equal(node->name, self->default_source);
            source->is_monitor = is_sink;
        }
    }
    return list;
}

static unsigned source_of(const Server* server, const char* stream) {
    const Graph* self = (const Graph*)server;
    unsigned source = SERVER_NO_STREAM;
    for (unsigned index = 0; index < self->objects->len; ++index) {
        const Object* node = object_at(self, index);
        if (node->kind != OBJECT_RECORDER || !g_str_equal(node->name, stream)) {
            continue;
        }
        source = MIN(source, SERVER_NO_SOURCE);
        for (unsigned place = 0; place < self->objects->len; ++place) {
            const Object* link = object_at(self, place);
            source = link->kind == OBJECT_LINK && link->node == node->id ? link->origin : source;
        }
    }
    return source;
}

static void disconnect(Server* server) {
    Graph* self = (Graph*)server;
    g_clear_pointer(&self->defaults, pw_proxy_destroy);
    if (self->registry) {
        pw_proxy_destroy((struct pw_proxy*)self->registry);
    }
    g_clear_pointer(&self->context, pw_context_destroy);
    pw_loop_leave(self->loop);
    pw_loop_destroy(self->loop);
    g_array_unref(self->objects);
    g_free(self);
}

Server* pipewire_connect(void) {
    static const ServerCalls calls = {SERVER_PIPEWIRE, "PipeWire", dispatch,  refresh,
                                      sources,         source_of,  disconnect};
    pw_init(NULL, NULL);
    struct pw_loop* loop = pw_loop_new(NULL);
    if (!loop) {
        return NULL;
    }
    Graph* self = g_new0(Graph, 1);
    self->server = (Server){&calls, pw_loop_get_fd(loop)};
    self->loop = loop;
    self->objects = g_array_new(FALSE, FALSE, sizeof(Object));
    g_array_set_clear_func(self->objects, object_clear);
    pw_loop_enter(loop);
    if (!connect_core(self)) {
        disconnect(&self->server);
        return NULL;
    }
    return &self->server;
}

uint32_t graph_node(const Graph* self, const char* name) {
    for (unsigned index = 0; index < self->objects->len; ++index) {
        if (g_strcmp0(object_at(self, index)->name, name) == 0) {
            return object_at(self, index)->id;
        }
    }
    return GRAPH_NONE;
}

bool graph_has_listener(const Graph* self, uint32_t node, uint32_t ignored) {
    bool has_any = false;
    for (unsigned index = 0; index < self->objects->len; ++index) {
        const Object* link = object_at(self, index);
        has_any |= link->kind == OBJECT_LINK && link->origin == node && link->node != ignored;
    }
    return has_any;
}

uint32_t graph_port(const Graph* self, uint32_t node, enum pw_direction direction, unsigned index) {
    const ObjectKind kind =
        direction == PW_DIRECTION_INPUT ? OBJECT_INPUT_PORT : OBJECT_OUTPUT_PORT;
    for (unsigned place = 0; place < self->objects->len; ++place) {
        const Object* port = object_at(self, place);
        if (port->kind == kind && port->node == node && port->index == index) {
            return port->id;
        }
    }
    return GRAPH_NONE;
}
