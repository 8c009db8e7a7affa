#include "mic/graph.h"

#include "live/clock.h"

#include <errno.h>
#include <pipewire/extensions/metadata.h>

enum { WAIT_MS = 100, PATIENCE_SECONDS = 10 };

typedef struct {
    uint32_t id;
    char* name;
    char* description;
    bool is_source;
    long priority;
} Node;

typedef struct {
    uint32_t id;
    uint32_t node;
    enum pw_direction direction;
    unsigned index;
} Port;

static const char* text_of(const struct spa_dict* properties, const char* key) {
    const char* text = spa_dict_lookup(properties, key);
    return text ? text : "";
}

static long number_of(const struct spa_dict* properties, const char* key) {
    return strtol(text_of(properties, key), NULL, 10);
}

static void node_clear(void* data) {
    Node* node = data;
    g_free(node->name);
    g_free(node->description);
}

static void add_node(Graph* self, uint32_t id, const struct spa_dict* properties) {
    const char* class = text_of(properties, PW_KEY_MEDIA_CLASS);
    const char* name = text_of(properties, PW_KEY_NODE_NAME);
    const char* description = text_of(properties, PW_KEY_NODE_DESCRIPTION);
    const Node node = {id, g_strdup(name), g_strdup(*description ? description : name),
                       g_str_has_prefix(class, "Audio/Source") ||
                           g_str_equal(class, "Audio/Duplex"),
                       number_of(properties, PW_KEY_PRIORITY_SESSION)};
    g_array_append_val(self->nodes, node);
}

static void add_port(Graph* self, uint32_t id, const struct spa_dict* properties) {
    const bool is_input = g_str_equal(text_of(properties, PW_KEY_PORT_DIRECTION), "in");
    const Port port = {id, (uint32_t)number_of(properties, PW_KEY_NODE_ID),
                       is_input ? PW_DIRECTION_INPUT : PW_DIRECTION_OUTPUT,
                       (unsigned)number_of(properties, PW_KEY_PORT_ID)};
    g_array_append_val(self->ports, port);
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
        self->has_changed = true;
    }
    return 0;
}

static void bind_defaults(Graph* self, uint32_t id) {
    static const struct pw_metadata_events events = {PW_VERSION_METADATA_EVENTS, on_default};
    self->defaults =
        pw_registry_bind(self->registry, id, PW_TYPE_INTERFACE_Metadata, PW_VERSION_METADATA, 0);
    if (self->defaults) {
        pw_proxy_add_object_listener(self->defaults, &self->defaults_listener, &events, self);
    }
}

static void on_added(void* data, uint32_t id, G_GNUC_UNUSED uint32_t permissions, const char* type,
                     G_GNUC_UNUSED uint32_t version, const struct spa_dict* properties) {
    Graph* self = data;
    self->has_changed = true;
    if (!properties) {
        return;
    }
    if (g_str_equal(type, PW_TYPE_INTERFACE_Node)) {
        add_node(self, id, properties);
    } else if (g_str_equal(type, PW_TYPE_INTERFACE_Port)) {
        add_port(self, id, properties);
    } else if (g_str_equal(type, PW_TYPE_INTERFACE_Metadata) && !self->defaults &&
               g_str_equal(text_of(properties, PW_KEY_METADATA_NAME), "default")) {
        bind_defaults(self, id);
    }
}

static void on_removed(void* data, uint32_t id) {
    Graph* self = data;
    self->has_changed = true;
    for (unsigned index = self->nodes->len; index-- > 0;) {
        if (g_array_index(self->nodes, Node, index).id == id) {
            g_array_remove_index(self->nodes, index);
        }
    }
    for (unsigned index = self->ports->len; index-- > 0;) {
        if (g_array_index(self->ports, Port, index).id == id) {
            g_array_remove_index_fast(self->ports, index);
        }
    }
}

static void on_done(void* data, uint32_t id, int sequence) {
    Graph* self = data;
    if (id == PW_ID_CORE && sequence == self->awaited) {
        self->awaited = 0;
    }
}

static void on_error(void* data, uint32_t id, G_GNUC_UNUSED int sequence, int result,
                     G_GNUC_UNUSED const char* message) {
    Graph* self = data;
    self->is_lost |= id == PW_ID_CORE && result == -EPIPE;
}

bool graph_catch_up(Graph* self) {
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    self->awaited = pw_core_sync(self->core, PW_ID_CORE, 0);
    while (self->awaited != 0 && !self->is_lost && clock_seconds() < deadline) {
        pw_loop_iterate(self->loop, WAIT_MS);
    }
    return self->awaited == 0;
}

static bool connect_core(Graph* self) {
    static const struct pw_core_events core_events = {PW_VERSION_CORE_EVENTS, .done = on_done,
                                                      .error = on_error};
    static const struct pw_registry_events registry_events = {PW_VERSION_REGISTRY_EVENTS, on_added,
                                                              on_removed};
    self->context = pw_context_new(
        self->loop,
        pw_properties_new(PW_KEY_CONFIG_NAME, "client-rt.conf", PW_KEY_APP_NAME, MIC_LABEL, NULL),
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
    // The first round brings the objects, and the second the defaults that one of them holds.
    const bool has_objects = graph_catch_up(self);
    return has_objects && graph_catch_up(self);
}

Graph* graph_open(void) {
    pw_init(NULL, NULL);
    struct pw_loop* loop = pw_loop_new(NULL);
    if (!loop) {
        return NULL;
    }
    Graph* self = g_new0(Graph, 1);
    self->loop = loop;
    self->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    self->ports = g_array_new(FALSE, FALSE, sizeof(Port));
    g_array_set_clear_func(self->nodes, node_clear);
    pw_loop_enter(loop);
    if (!connect_core(self)) {
        graph_close(self);
        return NULL;
    }
    return self;
}

void graph_close(Graph* self) {
    if (!self) {
        return;
    }
    g_clear_pointer(&self->defaults, pw_proxy_destroy);
    if (self->registry) {
        pw_proxy_destroy((struct pw_proxy*)self->registry);
    }
    g_clear_pointer(&self->context, pw_context_destroy);
    pw_loop_leave(self->loop);
    pw_loop_destroy(self->loop);
    g_array_unref(self->nodes);
    g_array_unref(self->ports);
    g_free(self);
}

void graph_dispatch(Graph* self) {
    pw_loop_iterate(self->loop, 0);
}

GPtrArray* graph_microphones(const Graph* self) {
    GPtrArray* list = candidates_new();
    Candidate* usual = NULL;
    long highest = LONG_MIN;
    for (unsigned index = 0; index < self->nodes->len; ++index) {
        const Node* node = &g_array_index(self->nodes, Node, index);
        if (node->is_source && !g_str_equal(node->name, MIC_SOURCE)) {
            Candidate* source = candidates_add(list, node->id, node->name, node->description);
            const long rank =
                g_str_equal(node->name, self->default_source) ? LONG_MAX : node->priority;
            usual = rank > highest ? source : usual;
            highest = MAX(rank, highest);
        }
    }
    if (usual) {
        usual->is_default = true;
    }
    return list;
}

uint32_t graph_node(const Graph* self, const char* name) {
    for (unsigned index = 0; index < self->nodes->len; ++index) {
        const Node* node = &g_array_index(self->nodes, Node, index);
        if (g_str_equal(node->name, name)) {
            return node->id;
        }
    }
    return GRAPH_NONE;
}

uint32_t graph_port(const Graph* self, uint32_t node, enum pw_direction direction, unsigned index) {
    for (unsigned place = 0; place < self->ports->len; ++place) {
        const Port* port = &g_array_index(self->ports, Port, place);
        if (port->node == node && port->direction == direction && port->index == index) {
            return port->id;
        }
    }
    return GRAPH_NONE;
}
