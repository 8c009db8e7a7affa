// Any bytes can be scanned as a sound file, and what is found can be carried to any family.
#include "fuzz.h"

#include "audio/flac.h"
#include "audio/metadata/carry.h"
#include "audio/wav.h"

#include <sys/mman.h>
#include <unistd.h>

enum { CHANNELS = 6, FRAMES = 1001 };

static void frame(const Metadata* metadata) {
    if (metadata->family == FAMILY_FLAC) {
        g_bytes_unref(flac_blocks(metadata));
    } else if (family_is_wav(metadata->family)) {
        const AudioFormat format = {48000, CHANNELS, SF_FORMAT_WAV | SF_FORMAT_PCM_24, FRAMES};
        const WavLayout layout = wav_layout(&format, metadata, false);
        g_autoptr(GBytes) at_first = wav_header(&layout, AUDIO_UNKNOWN_LENGTH);
        g_autoptr(GBytes) at_last = wav_header(&layout, FRAMES);
        require(g_bytes_get_size(at_first) == g_bytes_get_size(at_last));
        metadata_free(layout.metadata);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    Source source = {.descriptor = memfd_create("fuzz", 0), .size = (int64_t)size};
    require(write(source.descriptor, bytes, size) == source.size);
    const Scan scan = scan_source(&source, "");
    require(scan.audio_bytes >= 0 && scan.audio_start + scan.audio_bytes <= source.size);
    for (Family target = FAMILY_OTHER; target <= FAMILY_MEDIA; target++) {
        g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(Metadata) carried =
            metadata_carry(scan.metadata, CHANNELS, target, "A=PCM", lost);
        frame(carried);
    }
    metadata_free(scan.metadata);
    source_close(&source);
    return 0;
}
