add_languages('cpp', native: false)
peers_library = shared_library('peers', 'speexdsp.c', 'webrtc.cc',
  dependencies: [dependency('speexdsp'),
                 dependency('webrtc-audio-processing', include_type: 'system')])
