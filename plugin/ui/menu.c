#include "menu.h"

#include <tacet/preset.h>

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { PADDING = 5, TITLE_HEIGHT = 28, ROWS_A_NOTCH = 3 };

static const char extension[] = ".model";

size_t model_stem_length(const char* name) {
    const char* dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0 ? (size_t)(dot - name) : strlen(name);
}

void menu_close(Menu* self) {
    free(self->rows);
    memset(self, 0, sizeof *self);
}

static void add_row(Menu* self, RowKind kind, const char* name, const char* note) {
    const bool is_full = (self->count & (self->count - 1)) == 0; // The room is a power of two.
    MenuRow* rows =
        is_full ? realloc(self->rows, (2 * self->count + 1) * sizeof *rows) : self->rows;
    if (rows) {
        self->rows = rows;
        MenuRow* row = &rows[self->count++];
        row->kind = kind;
        snprintf(row->name, sizeof row->name, "%s", name);
        snprintf(row->note, sizeof row->note, "%s", note);
    }
}

void menu_open_presets(Menu* self) {
    menu_close(self);
    self->is_open = true;
    self->hovered = SIZE_MAX;
    TacetPreset preset;
    for (size_t index = 0;
         tacet_preset_name(index) && tacet_preset_builtin(tacet_preset_name(index), &preset);
         ++index) {
        add_row(self, ROW_PRESET, preset.label, preset.description);
    }
}

/// Returns false if the path would be too long.
static bool join(char* path, const char* folder, const char* name, const char* ending) {
    return snprintf(path, MODEL_PATH_BYTES, "%s%s%s", folder, name, ending) < MODEL_PATH_BYTES;
}

static void add_entry(Menu* self, const char* name) {
    char path[MODEL_PATH_BYTES];
    struct stat about;
    if (name[0] == '.' || !join(path, self->folder, name, "") || stat(path, &about) != 0) {
        return;
    }
    if (S_ISDIR(about.st_mode)) {
        add_row(self, ROW_FOLDER, name, "");
    } else if (name[model_stem_length(name)]) {
        add_row(self, ROW_FILE, name, "");
    }
}

static int compare_rows(const void* left, const void* right) {
    const MenuRow* first = left;
    const MenuRow* second = right;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : strcasecmp(first->name, second->name);
}

/// Leaves the menu as it was if the folder cannot be read.
static bool list_folder(Menu* self, const char* folder, bool can_remove) {
    DIR* entries = opendir(folder);
    if (!entries) {
        return false;
    }
    menu_close(self);
    self->is_open = true;
    self->can_remove = can_remove;
    self->hovered = SIZE_MAX;
    snprintf(self->folder, sizeof self->folder, "%s", folder);
    if (can_remove) {
        add_row(self, ROW_REMOVE, "Remove the loaded model", "");
    }
    if (strcmp(folder, "/") != 0) {
        add_row(self, ROW_PARENT, "Up one folder", "");
    }
    for (const struct dirent* entry = readdir(entries); entry; entry = readdir(entries)) {
        add_entry(self, entry->d_name);
    }
    closedir(entries);
    if (self->rows) {
        qsort(self->rows, self->count, sizeof *self->rows, compare_rows);
    }
    return true;
}

/// Writes the folder that holds a file, or a folder that ends in a slash.
static void parent_of(char* parent, const char* path) {
    size_t length = strlen(path);
    do {
        length -= length > 0;
    } while (length > 0 && path[length - 1] != '/');
    snprintf(parent, MODEL_PATH_BYTES, "%.*s", (int)length, path);
}

void menu_open_files(Menu* self, const char* model_path) {
    const bool has_model = *model_path != '\0';
    const char* home = getenv("HOME");
    char folder[MODEL_PATH_BYTES];
    parent_of(folder, model_path);
    if (!list_folder(self, folder, has_model) &&
        !(home && strlen(home) > 1 && join(folder, home, "", "/") &&
          list_folder(self, folder, has_model))) {
        list_folder(self, "/", has_model);
    }
}

size_t menu_rows_shown(const Menu* self) {
    return self->count < MENU_MOST_ROWS ? self->count : MENU_MOST_ROWS;
}

Box menu_list_box(const Menu* self) {
    const double height = (double)menu_rows_shown(self) * MENU_ROW_HEIGHT;
    return *self->folder ? (Box){423, 50 + TITLE_HEIGHT, 330, height} : (Box){177, 50, 620, height};
}

Box menu_box(const Menu* self) {
    Box box = box_inset(menu_list_box(self), -PADDING);
    if (*self->folder) {
        box.y -= TITLE_HEIGHT;
        box.height += TITLE_HEIGHT;
    }
    return box;
}

static bool is_on_bar(const Menu* self, double x, double y) {
    const Box list = menu_list_box(self);
    return self->count > MENU_MOST_ROWS && box_holds(list, x, y) &&
           x >= list.x + list.width - MENU_BAR_WIDTH;
}

bool menu_hover(Menu* self, double x, double y) {
    const Box list = menu_list_box(self);
    const size_t before = self->hovered;
    self->hovered = box_holds(list, x, y) && !is_on_bar(self, x, y)
                        ? self->first + (size_t)((y - list.y) / MENU_ROW_HEIGHT)
                        : SIZE_MAX;
    return self->is_open && self->hovered != before;
}

static void scroll_to(Menu* self, double first) {
    self->first = (size_t)fmin(fmax(first, 0), (double)(self->count - menu_rows_shown(self)));
}

void menu_scroll(Menu* self, int direction) {
    scroll_to(self, (double)self->first - direction * ROWS_A_NOTCH);
}

static void enter(Menu* self, const MenuRow* row) {
    char folder[MODEL_PATH_BYTES];
    if (row->kind == ROW_PARENT) {
        parent_of(folder, self->folder);
    } else if (!join(folder, self->folder, row->name, "/")) {
        return;
    }
    list_folder(self, folder, self->can_remove);
}

MenuChoice menu_press(Menu* self, double x, double y) {
    MenuChoice choice = {ROW_NONE};
    const Box list = menu_list_box(self);
    menu_hover(self, x, y);
    const MenuRow* row = self->hovered < self->count ? &self->rows[self->hovered] : NULL;
    if (is_on_bar(self, x, y)) {
        scroll_to(self, (y - list.y) / list.height * (double)self->count - MENU_MOST_ROWS / 2.0);
    } else if (row && (row->kind == ROW_PARENT || row->kind == ROW_FOLDER)) {
        enter(self, row);
    } else if (row) {
        choice = (MenuChoice){row->kind, self->hovered};
        if (row->kind == ROW_FILE && !join(choice.path, self->folder, row->name, "")) {
            choice.kind = ROW_NONE;
        }
        menu_close(self);
    } else if (!box_holds(menu_box(self), x, y)) {
        menu_close(self);
    }
    return choice;
}
