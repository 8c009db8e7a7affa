# Each folder adds its own sources and libraries.
standalone_sources = []
subdir('media')
subdir('audio')
standalone_deps = [engine_dep, audio_dep]
standalone_include = include_directories('.')

portaudio_dep = dependency('portaudio-2.0', required: get_option('live'))
has_live = portaudio_dep.found() and dependency('libpulse', required: get_option('live')).found()
has_trainer = get_option('trainer').allowed()

folders = ['cli', 'plot', 'measure', 'file', 'learn', 'sweep']
folders += has_live ? ['live', 'mic'] : []
folders += has_trainer ? ['train'] : []
foreach folder : folders
  subdir(folder)
endforeach

version_arg = '-DTACET_VERSION="@0@"'.format(meson.project_version())
standalone_library = static_library('standalone', standalone_sources, c_args: version_arg,
  include_directories: standalone_include, dependencies: standalone_deps)
standalone_dep = declare_dependency(link_with: standalone_library,
  include_directories: standalone_include, dependencies: standalone_deps)

# Each shared library adds to the start of every `tacet file`. Listed first, these take its place.
static_fftw = []
foreach name : links_statically ? ['fftw3f_threads', 'fftw3f'] : []
  static_fftw += cc.find_library(name, static: true, required: false)
endforeach

tacet_exe = executable('tacet', 'main.c', dependencies: [static_fftw, standalone_dep], install: true,
  c_args: [version_arg, '-DTACET_HAS_LIVE=@0@'.format(has_live.to_int()),
           '-DTACET_HAS_TRAINER=@0@'.format(has_trainer.to_int())])
