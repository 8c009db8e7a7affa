#include "peers.h"

#include <speex/speex_preprocess.h>

// 10 ms, for 20 ms of delay with the buffering that a host needs.
enum { BLOCK_FRAMES = PEER_RATE / 100 };

static void* create(void) {
    return speex_preprocess_state_init(BLOCK_FRAMES, PEER_RATE);
}

static void process(void* self, void* block) {
    speex_preprocess_run(self, block);
}

static void destroy(void* self) {
    speex_preprocess_state_destroy(self);
}

const Peer peer_speexdsp = {BLOCK_FRAMES, create, process, destroy};
