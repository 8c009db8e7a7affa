# A library of its own, so that no plugin ever links it.
trainer_kernels = []
foreach cpu, flags : cpu_flags
  trainer_kernels += static_library('trainer_kernels_' + cpu,
    files('axes.vec.c', 'backward.vec.c', 'gradient.vec.c', 'loss.vec.c'),
    c_args: flags + vector_args, dependencies: engine_private_dep)
endforeach

trainer_static = static_library('trainer',
  files(
    'augmenter.c',
    'augmenter_noise.c',
    'checkpoint.c',
    'codec.c',
    'corpus.c',
    'forward_backward.c',
    'gradient.c',
    'loop.c',
    'loss.c',
    'meter_loss.c',
    'mixer.c',
    'parallel.c',
    'pauses.c',
    'rprop.c',
    'source.c',
    'synth_noise.c',
    'synth_voices.c',
    'trainer.c',
    'trainer_setup.c',
    'update.c',
    'validation.c',
  ),
  c_args: '-fno-math-errno', dependencies: engine_private_dep, link_whole: trainer_kernels)
trainer_dep = declare_dependency(link_with: trainer_static, dependencies: engine_dep)
