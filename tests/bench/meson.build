add_languages('cpp', native: false)
peers_library = shared_library('peers', 'speexdsp.c', 'webrtc.cc',
  dependencies: [dependency('speexdsp'),
                 dependency('webrtc-audio-processing', include_type: 'system')])

benchmark('library', executable('bench-library', 'library.c', 'timing.c',
  link_with: peers_library, dependencies: [engine_dep, signals_dep, dependency('soxr')]))

dense_kernels = []
foreach cpu, flags : cpu_flags
  dense_kernels += static_library('dense_' + cpu, 'dense.vec.c', c_args: flags + vector_args,
    dependencies: engine_private_dep)
endforeach
benchmark('hop', executable('bench-hop', 'hop.c', 'timing.c', link_with: dense_kernels,
  dependencies: [engine_private_dep, signals_dep]))

if has_trainer
  benchmark('train', find_program('train.sh'), args: tacet_exe)
endif
