#include "bytes.h"

#include <string.h>

Cursor cursor_on(GBytes* bytes, ByteOrder order) {
    Cursor self = {.order = order};
    self.at = g_bytes_get_data(bytes, &self.left);
    return self;
}

const uint8_t* cursor_take(Cursor* self, uint64_t size) {
    if (size > self->left || self->at == NULL) {
        self->overran = size > 0 || self->overran;
        self->left = 0;
        return NULL;
    }
    const uint8_t* taken = self->at;
    self->at += size;
    self->left -= (size_t)size;
    return taken;
}

uint64_t cursor_number(Cursor* self, unsigned width) {
    const uint8_t* digits = cursor_take(self, width);
    uint64_t value = 0;
    for (unsigned i = 0; digits != NULL && i < width; i++) {
        value = value << 8U | digits[self->order == BIG_END ? i : width - 1 - i];
    }
    return value;
}

char* cursor_text(Cursor* self, uint64_t size) {
    const char* bytes = (const char*)cursor_take(self, size);
    if (bytes == NULL) {
        return g_strdup("");
    }
    const gssize length = (gssize)strnlen(bytes, (size_t)size);
    char* converted = g_utf8_validate(bytes, length, NULL)
                          ? NULL
                          : g_convert(bytes, length, "UTF-8", "CP1252", NULL, NULL, NULL);
    return converted != NULL ? converted : g_utf8_make_valid(bytes, length);
}

bool cursor_skip_text(Cursor* self, const char* text) {
    const size_t length = strlen(text);
    return self->left >= length && memcmp(self->at, text, length) == 0 &&
           cursor_take(self, length) != NULL;
}

void store_number(uint8_t* to, uint64_t value, unsigned width, ByteOrder order) {
    for (unsigned i = 0; i < width; i++) {
        to[order == BIG_END ? width - 1 - i : i] = (uint8_t)(value >> (8 * i));
    }
}

void put_number(GByteArray* to, uint64_t value, unsigned width, ByteOrder order) {
    uint8_t digits[sizeof value];
    store_number(digits, value, width, order);
    g_byte_array_append(to, digits, width);
}

void put_text(GByteArray* to, const char* text) {
    g_byte_array_append(to, (const uint8_t*)text, (guint)strlen(text));
}

void put_bytes(GByteArray* to, GBytes* bytes) {
    const Cursor all = cursor_on(bytes, LITTLE_END);
    g_byte_array_append(to, all.at, (guint)all.left);
}

void put_zeros(GByteArray* to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_number(to, 0, 1, LITTLE_END);
    }
}
