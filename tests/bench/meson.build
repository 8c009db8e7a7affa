add_languages('cpp', native: false)
peers_library = shared_library('peers', 'speexdsp.c', 'webrtc.cc',
  dependencies: [dependency('speexdsp'),
                 dependency('webrtc-audio-processing', include_type: 'system')])

benchmark('library', executable('bench-library', 'library.c', 'deadlines.c', 'timing.c',
  link_with: peers_library, dependencies: [engine_dep, signals_dep, dependency('soxr')]))

benchmark('hop', executable('bench-hop', 'hop.c', 'timing.c',
  dependencies: [engine_private_dep, signals_dep]))

if has_trainer
  benchmark('train', find_program('train.sh'), args: tacet_exe)
endif
