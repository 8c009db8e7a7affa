#include "digest.h"

#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>
#include <unistd.h>

// Compiled in, it adds no library to the program's start-up.
#define XXH_INLINE_ALL
#include <xxhash.h>

static Digest spell(XXH128_hash_t hash) {
    Digest digest;
    g_snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64,
               hash.low64);
    return digest;
}

Digest digest_bytes(const void* bytes, size_t size) {
    return spell(XXH3_128bits(bytes, size));
}

Digest digest_descriptor(int descriptor) {
    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    char piece[65536];
    ssize_t count = 0;
    for (off_t position = 0; (count = pread(descriptor, piece, sizeof piece, position)) > 0;
         position += count) {
        XXH3_128bits_update(&state, piece, (size_t)count);
    }
    return count == 0 ? spell(XXH3_128bits_digest(&state)) : (Digest){""};
}

Digest digest_file(const char* path) {
    const bool is_file = !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    const int descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return (Digest){""};
    }
    const Digest digest = digest_descriptor(descriptor);
    close(descriptor);
    return digest;
}
