kernel_sources = files('harness.c', 'features.c', 'filter.c', 'guard.c', 'hum.c', 'matmul.c',
  'network.c', 'samples.c', 'transform.c')
kernel_deps = [guard_rig_dep, signals_dep]
if has_trainer
  kernel_sources += files('gradient.c')
  kernel_deps += [trainer_dep, declare_dependency(compile_args: '-DHAS_TRAINER')]
endif

kernels = executable('kernels', kernel_sources, dependencies: kernel_deps)
test('engine kernels', kernels, suite: 'engine', timeout: 60)
benchmark('kernels', kernels, args: '--time')
