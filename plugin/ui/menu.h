/// The list that drops over the panel: the presets, or the folders and model files in a folder.
#ifndef TACET_UI_MENU_H
#define TACET_UI_MENU_H

#include "core/status.h"
#include "layout.h"

#include <stddef.h>

enum { MENU_ROW_HEIGHT = 26, MENU_MOST_ROWS = 16, MENU_BAR_WIDTH = 14 };

/// In the order in which they are listed.
typedef enum { ROW_NONE, ROW_PRESET, ROW_REMOVE, ROW_PARENT, ROW_FILE, ROW_FOLDER } RowKind;

typedef struct {
    RowKind kind;
    char name[256];
    char note[160];
} MenuRow;

typedef struct {
    bool is_open;
    bool can_remove;
    char folder[MODEL_PATH_BYTES]; ///< With a slash at its end; empty for the presets.
    MenuRow* rows;
    size_t count;
    size_t first;   ///< The top row that shows.
    size_t hovered; ///< `count` or more if none is.
} Menu;

typedef struct {
    RowKind kind;
    size_t index;                ///< Of a preset.
    char path[MODEL_PATH_BYTES]; ///< Of a file; otherwise empty.
} MenuChoice;

void menu_open_presets(Menu* self);

/// Starts in the folder of the loaded model if that is still there, or else in the home folder.
void menu_open_files(Menu* self, const char* model_path);

void menu_close(Menu* self);

Box menu_box(const Menu* self);

/// Returns the part of the box that holds the rows, without the title.
Box menu_list_box(const Menu* self);

size_t menu_rows_shown(const Menu* self);

/// Returns true if that changed what is shown.
bool menu_hover(Menu* self, double x, double y);

void menu_scroll(Menu* self, int direction);

/// Enters a folder, moves the scroll bar, or closes the menu with a choice or with none.
MenuChoice menu_press(Menu* self, double x, double y);

/// Returns the length of a file's name without ".model".
size_t model_stem_length(const char* name);

#endif
