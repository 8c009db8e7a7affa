engine_public = include_directories('include')
engine_private = include_directories('.', 'include')

# Each *.vec.c file is compiled once for each of these.
cpu_flags = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  cpu_flags += {
    'avx2': ['-DTACET_BUILD_AVX2', '-mavx2', '-mfma'],
    'avx512': ['-DTACET_BUILD_AVX512', '-mfma', '-mavx512f', '-mavx512dq', '-mavx512bw',
               '-mavx512vl', '-mavx512vnni', '-mprefer-vector-width=512'],
  }
endif
vector_args = ['-ffp-contract=fast', '-fno-math-errno']

engine_sources = files(
  'base/cpu.c',
  'base/memory.c',
  'base/status.c',
  'denoiser.c',
  'denoiser_controls.c',
  'denoiser_gains.c',
  'denoiser_look_ahead.c',
  'denoiser_priming.c',
  'denoiser_setup.c',
  'dsp/dc.c',
  'dsp/fft.c',
  'dsp/gate.c',
  'dsp/music.c',
  'dsp/noise_profile.c',
  'dsp/pitch.c',
  'dsp/snr.c',
  'dsp/stft.c',
  'net/builtin.c',
  'net/estimator.c',
  'net/layer.c',
  'net/model.c',
  'net/model_file.c',
  'net/ranking.c',
  'prune/activity.c',
  'prune/controller.c',
)
engine_vector_sources = files(
  'dsp/features.vec.c',
  'dsp/fft.vec.c',
  'dsp/filter.vec.c',
  'dsp/link.vec.c',
  'dsp/samples.vec.c',
  'net/matmul.vec.c',
  'net/network.vec.c',
)

# The compiler does not know that net/builtin.c depends on the model files; their hashes tell it.
model_folder = '..' / 'presets' / 'models'
builtin_models = configuration_data()
builtin_models.set_quoted('TACET_MODEL_FOLDER', meson.current_source_dir() / model_folder)
foreach name : ['voice', 'deep', 'music', 'fine', 'detector', 'long_detector']
  model_file = model_folder / name + '.model'
  fs.read(model_file, encoding: 'latin_1') # Reading it makes meson watch it.
  builtin_models.set_quoted('TACET_HASH_OF_' + name.to_upper(), fs.hash(model_file, 'sha256'))
endforeach
configure_file(output: 'builtin_models.h', configuration: builtin_models)

subdir('settings')
subdir('guard')
subdir('hum')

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

if get_option('trainer').allowed()
  subdir('train')
endif
