#include "task.h"

const char* outcome_name(Outcome outcome) {
    static const char* const names[OUTCOME_COUNT] = {"planned", "cleaned", "truncated",
                                                     "skipped", "failed",  "ignored"};
    return names[outcome];
}

Task* task_new(const char* input) {
    Task* self = g_new0(Task, 1);
    self->input = g_strdup(input);
    self->work = 1.0;
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void task_free(void* task) {
    Task* self = task;
    for (int product = 0; product < PRODUCT_COUNT; product++) {
        g_free(self->paths[product]);
    }
    g_clear_error(&self->error);
    g_ptr_array_unref(self->warnings);
    g_free(self->input);
    g_free(self);
}

const char* task_name(const Task* self) {
    return g_str_equal(self->input, "-") ? "standard input" : self->input;
}

void task_warn(Task* self, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(self->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
