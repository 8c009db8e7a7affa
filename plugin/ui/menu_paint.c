#include "paint.h"

#include <math.h>

static void draw_icon(cairo_t* cr, RowKind kind, double x, double y) {
    if (kind == ROW_PARENT) {
        draw_chevron(cr, x, y, -1, INK_LABEL);
    } else if (kind == ROW_FOLDER) {
        cairo_rectangle(cr, x - 6, y - 5, 5, 2);
        cairo_rectangle(cr, x - 6, y - 3, 12, 8);
        fill_with(cr, INK_FAINT, 1);
    } else if (kind == ROW_REMOVE) {
        draw_line(cr, (Box){x - 5, y - 1, 10, 2}, INK_RED, 1);
    } else {
        draw_lamp(cr, x, y, INK_TEAL, true);
    }
}

static void draw_row(cairo_t* cr, const MenuRow* row, Box box, bool hovered) {
    const double middle = box.y + box.height / 2;
    if (hovered) {
        trace_rounded(cr, box, 4);
        fill_with(cr, INK_RAISED, 1);
    }
    if (row->kind == ROW_PRESET) {
        draw_text(cr, box.x + 8, middle, (Lettering){12, INK_TEXT, .bold = true, .room = 136},
                  row->name);
        draw_text(cr, box.x + 152, middle, (Lettering){11, INK_LABEL, .room = box.width - 160},
                  row->note);
    } else {
        draw_icon(cr, row->kind, box.x + 14, middle);
        draw_name(
            cr, box.x + 30, middle,
            (Lettering){12, row->kind == ROW_FILE ? INK_TEXT : INK_LABEL, .room = box.width - 36},
            row->name);
    }
}

static void draw_scroll_bar(cairo_t* cr, const Menu* menu, Box list) {
    const double height = fmax(list.height * MENU_MOST_ROWS / (double)menu->count, 16);
    const double along = (double)menu->first / (double)(menu->count - MENU_MOST_ROWS);
    trace_rounded(
        cr, (Box){list.x + list.width - 9, list.y + along * (list.height - height), 6, height}, 3);
    fill_with(cr, INK_FAINT, 1);
}

void paint_menu(cairo_t* cr, const Menu* menu) {
    if (!menu->is_open) {
        return;
    }
    const Box box = menu_box(menu);
    const Box list = menu_list_box(menu);
    const bool scrolls = menu->count > MENU_MOST_ROWS;
    draw_plate(cr, box, INK_CARD, INK_FAINT);
    if (*menu->folder) {
        draw_name(cr, list.x + 8, box.y + 17,
                  (Lettering){12, INK_TEXT, .bold = true, .room = list.width - 16}, menu->folder);
    }
    for (size_t place = 0; place < menu_rows_shown(menu); ++place) {
        const Box row = {list.x, list.y + (double)place * MENU_ROW_HEIGHT,
                         list.width - (scrolls ? MENU_BAR_WIDTH : 0), MENU_ROW_HEIGHT};
        draw_row(cr, &menu->rows[menu->first + place], row, menu->first + place == menu->hovered);
    }
    if (scrolls) {
        draw_scroll_bar(cr, menu, list);
    }
}
