# The linker sends the engine's calls to these through heap.c. FFTW's and cmocka's are not touched.
wrapped = []
foreach name : ['aligned_alloc', 'calloc', 'free', 'malloc', 'realloc']
  wrapped += '-Wl,--wrap=' + name
endforeach
test('failed allocations', executable('test_failures', 'test_failures.c', 'heap.c',
  link_args: wrapped, dependencies: [engine_dep, support_dep]), suite: 'engine', timeout: 120)
