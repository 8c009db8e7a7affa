# The linker sends the engine's calls to these through heap.c. FFTW's and cmocka's are not touched.
wrapped = []
foreach name : ['aligned_alloc', 'calloc', 'free', 'malloc', 'realloc']
  wrapped += '-Wl,--wrap=' + name
endforeach
test('failed allocations', executable('test_engine', 'test_engine.c', 'heap.c',
  link_args: wrapped, dependencies: [engine_dep, support_dep]), suite: 'engine', timeout: 120)
if has_trainer
  test('trainer failed allocations', executable('test_trainer', 'test_trainer.c', 'heap.c',
    link_args: wrapped, dependencies: [trainer_dep, support_dep]), suite: 'trainer', timeout: 120)
endif
