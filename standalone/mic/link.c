#include "mic/link.h"

static void on_removed(void* data) {
    Link* self = data;
    self->is_broken = true;
}

static void on_error(void* data, G_GNUC_UNUSED int sequence, G_GNUC_UNUSED int result,
                     G_GNUC_UNUSED const char* message) {
    on_removed(data);
}

void link_clear(Link* self) {
    if (self->proxy) {
        spa_hook_remove(&self->listener);
        pw_proxy_destroy(self->proxy);
    }
    *self = (Link){0};
}

void link_set(Link* self, Graph* graph, uint32_t output, uint32_t input, bool is_passive) {
    static const struct pw_proxy_events events = {PW_VERSION_PROXY_EVENTS, .removed = on_removed,
                                                  .error = on_error};
    if (self->proxy && !self->is_broken && self->output == output && self->input == input) {
        return;
    }
    link_clear(self);
    if (output == GRAPH_NONE || input == GRAPH_NONE) {
        return;
    }
    g_autofree char* from = g_strdup_printf("%u", output);
    g_autofree char* to = g_strdup_printf("%u", input);
    const struct spa_dict_item items[] = {{PW_KEY_LINK_OUTPUT_PORT, from},
                                          {PW_KEY_LINK_INPUT_PORT, to},
                                          {PW_KEY_LINK_PASSIVE, is_passive ? "true" : "false"}};
    self->output = output;
    self->input = input;
    self->proxy = pw_core_create_object(graph->core, "link-factory", PW_TYPE_INTERFACE_Link,
                                        PW_VERSION_LINK, &SPA_DICT_INIT_ARRAY(items), 0);
    if (self->proxy) {
        pw_proxy_add_listener(self->proxy, &self->listener, &events, self);
    }
}
