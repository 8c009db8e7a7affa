engine_public = include_directories('include')
engine_private = include_directories('.', 'include')

# Each *.vec.c file is compiled once for each of these.
cpu_flags = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  cpu_flags += {
    'avx2': ['-DTACET_BUILD_AVX2', '-mavx2', '-mfma'],
    'avx512': ['-DTACET_BUILD_AVX512', '-mfma', '-mavx512f', '-mavx512dq', '-mavx512bw',
               '-mavx512vl', '-mprefer-vector-width=512'],
  }
endif
vector_args = ['-ffp-contract=fast', '-fno-math-errno']

engine_sources = files(
  'base/cpu.c',
  'base/memory.c',
  'base/status.c',
  'net/layer.c',
  'net/ranking.c',
)
engine_vector_sources = files(
  'net/connect.vec.c',
)
subdir('settings')
subdir('guard')

engine_kernels = []
foreach cpu, flags : cpu_flags
  engine_kernels += static_library('kernels_' + cpu, engine_vector_sources,
    c_args: flags + vector_args, include_directories: engine_private,
    dependencies: fftw_dep.partial_dependency(compile_args: true),
    gnu_symbol_visibility: 'hidden', pic: true)
endforeach

engine_libraries = [math_dep, fftw_dep, fftw_threads_dep, dependency('threads')]
engine_static = static_library('engine', engine_sources,
  include_directories: engine_private, dependencies: engine_libraries, link_whole: engine_kernels,
  gnu_symbol_visibility: 'hidden', pic: true)

# Front ends see the public headers alone; tests and the trainer see the rest.
engine_dep = declare_dependency(link_with: engine_static, include_directories: engine_public,
  dependencies: engine_libraries)
engine_private_dep = declare_dependency(dependencies: engine_dep,
  include_directories: engine_private)
