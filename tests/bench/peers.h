/// The peers that install from packages, behind one interface, for timing and for scoring.
#ifndef TACET_BENCH_PEERS_H
#define TACET_BENCH_PEERS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PEER_RATE = 48000 };

/// Each cleans mono audio at PEER_RATE in place, in its own sample format and block size.
typedef struct {
    size_t block_frames;
    void* (*create)(void);
    void (*process)(void* self, void* block);
    void (*destroy)(void* self);
} Peer;

extern const Peer peer_speexdsp; ///< 16-bit samples, at its default settings.
extern const Peer peer_webrtc;   ///< Floats, with the noise suppressor alone, set to high.

#ifdef __cplusplus
}
#endif

#endif
