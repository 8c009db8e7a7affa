#include "plot/curves.h"

enum { PANEL_WIDTH = 480, PANEL_HEIGHT = 400, MAX_COLUMNS = 3 };

typedef struct {
    char* name;
    GString* points;
} Curve;

static void curve_free(void* data) {
    Curve* curve = data;
    g_free(curve->name);
    g_string_free(curve->points, true);
    g_free(curve);
}

static Curve* find_curve(Panel* self, const char* name) {
    if (!self->curves) {
        self->curves = g_ptr_array_new_with_free_func(curve_free);
    }
    for (unsigned index = 0; index < self->curves->len; ++index) {
        Curve* curve = self->curves->pdata[index];
        if (g_str_equal(curve->name, name)) {
            return curve;
        }
    }
    Curve* curve = g_new(Curve, 1);
    *curve = (Curve){g_strdup(name), g_string_new("")};
    g_ptr_array_add(self->curves, curve);
    return curve;
}

void panel_add(Panel* self, double x, double y, const char* format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char* name = g_strdup_vprintf(format, values);
    va_end(values);
    g_string_append_printf(find_curve(self, name)->points, "%.9g %.9g\n", x, y);
}

void panel_clear(Panel* self) {
    g_clear_pointer(&self->curves, g_ptr_array_unref);
}

static void add_text(GString* script, const char* before, const char* text, const char* after) {
    g_autofree char* quoted = gnuplot_quote(text ? text : "");
    g_string_append_printf(script, "%s %s%s", before, quoted, after);
}

static void add_key(GString* script, const Panel* panel) {
    if (panel->key_below) {
        // Left to itself, gnuplot lets a key of two rows run into the axis label.
        g_string_append(script, "set bmargin 6.5\nset key at graph 0.5,-0.2 center top "
                                "vertical maxrows 2 reverse Left\n");
    } else {
        g_string_append_printf(script, "unset bmargin\nset key inside maxrows auto top %s\n",
                               panel->key_on_left ? "left reverse Left" : "right noreverse Right");
    }
}

static void add_panel(GString* script, const Panel* panel) {
    add_text(script, "set title", panel->title, "\n");
    add_text(script, "set xlabel", panel->x_label, "\n");
    add_text(script, "set ylabel", panel->y_label, "\n");
    add_key(script, panel);
    g_string_append_printf(script, "%s logscale x\n%s logscale y\nplot",
                           panel->log_x ? "set" : "unset", panel->log_y ? "set" : "unset");
    for (unsigned index = 0; index < panel->curves->len; ++index) {
        const Curve* curve = panel->curves->pdata[index];
        add_text(script, " '-' with linespoints linewidth 2 pointtype 7 pointsize 0.5 title",
                 curve->name, index + 1 < panel->curves->len ? "," : "\n");
    }
    for (unsigned index = 0; index < panel->curves->len; ++index) {
        const Curve* curve = panel->curves->pdata[index];
        g_string_append_printf(script, "%se\n", curve->points->str);
    }
}

bool panels_draw(Sink* file, const Panel* panels, unsigned count, GError** error) {
    const unsigned rows = (count + MAX_COLUMNS - 1) / MAX_COLUMNS;
    const unsigned columns = (count + rows - 1) / rows;
    g_autoptr(GString) script =
        g_string_new("set grid\nset key samplen 2 opaque\nset format xy '%g'\n"
                     "set linetype 5 linecolor '#d55e00'\n");
    g_string_append_printf(script, "set multiplot layout %u,%u\n", rows, columns);
    for (unsigned index = 0; index < count; ++index) {
        add_panel(script, &panels[index]);
    }
    g_string_append(script, "unset multiplot\n");
    const Picture picture = {columns * PANEL_WIDTH, rows * PANEL_HEIGHT, script->str};
    return gnuplot_draw(file, &picture, error) && sink_commit(file, error);
}
