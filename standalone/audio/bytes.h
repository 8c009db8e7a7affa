/// Numbers and strings in binary headers, read without ever passing the end.
#ifndef TACET_AUDIO_BYTES_H
#define TACET_AUDIO_BYTES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { LITTLE_END, BIG_END } ByteOrder;

typedef struct {
    const uint8_t* at;
    size_t left;
    ByteOrder order;
    bool overran; ///< Something asked for was not there.
} Cursor;

Cursor cursor_on(GBytes* bytes, ByteOrder order);

/// Returns the next `size` bytes, or NULL if there are fewer.
const uint8_t* cursor_take(Cursor* self, uint64_t size);

/// Returns the next unsigned number of `width` bytes, or 0 if there are fewer.
uint64_t cursor_number(Cursor* self, unsigned width);

/// Returns a copy of the next `size` bytes up to any zero, in UTF-8. Text that is not UTF-8 already
/// is taken as Windows-1252.
char* cursor_text(Cursor* self, uint64_t size);

/// Steps over `text` if it comes next.
bool cursor_skip_text(Cursor* self, const char* text);

void store_number(uint8_t* to, uint64_t value, unsigned width, ByteOrder order);
void put_number(GByteArray* to, uint64_t value, unsigned width, ByteOrder order);
void put_text(GByteArray* to, const char* text);
void put_bytes(GByteArray* to, GBytes* bytes);
void put_zeros(GByteArray* to, size_t count);

#endif
