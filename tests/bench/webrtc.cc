#include "peers.h"

#include <webrtc/modules/audio_processing/include/audio_processing.h>

namespace {

void* create() {
    webrtc::AudioProcessing* processor = webrtc::AudioProcessing::Create();
    processor->noise_suppression()->set_level(webrtc::NoiseSuppression::kHigh);
    processor->noise_suppression()->Enable(true);
    return processor;
}

void process(void* self, void* block) {
    const webrtc::StreamConfig mono(PEER_RATE, 1);
    float* samples = static_cast<float*>(block);
    static_cast<webrtc::AudioProcessing*>(self)->ProcessStream(&samples, mono, mono, &samples);
}

void destroy(void* self) {
    delete static_cast<webrtc::AudioProcessing*>(self);
}

} // namespace

const Peer peer_webrtc = {PEER_RATE / 100, create, process, destroy};
