/// Checksums, as `xxhsum -H2` prints them.
#ifndef TACET_FILE_DIGEST_H
#define TACET_FILE_DIGEST_H

#include <stddef.h>

/// Empty for something that is not a readable file.
typedef struct {
    char text[33];
} Digest;

Digest digest_bytes(const void* bytes, size_t size);
Digest digest_descriptor(int descriptor);
Digest digest_file(const char* path);

#endif
