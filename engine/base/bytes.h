/// Little-endian fields and a checksum, for files that must read the same on every platform.
#ifndef TACET_BASE_BYTES_H
#define TACET_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

/// Writes the low `size` bytes of `value` and moves on.
static inline void tacet_put(uint8_t** at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; ++i) {
        *(*at)++ = (uint8_t)(value >> (8 * i));
    }
}

static inline uint64_t tacet_get(const uint8_t** at, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; ++i) {
        value |= (uint64_t) * (*at)++ << (8 * i);
    }
    return value;
}

#define TACET_HASH_START 0xCBF29CE484222325U

/// 64-bit FNV-1a, continued from `hash`.
static inline uint64_t tacet_hash(uint64_t hash, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i) {
        hash = (hash ^ ((const uint8_t*)bytes)[i]) * 0x100000001B3U;
    }
    return hash;
}

/// The same for the low `size` bytes of a number.
static inline uint64_t tacet_hash_number(uint64_t hash, uint64_t value, size_t size) {
    uint8_t bytes[8];
    uint8_t* at = bytes;
    tacet_put(&at, value, size);
    return tacet_hash(hash, bytes, size);
}

#endif
