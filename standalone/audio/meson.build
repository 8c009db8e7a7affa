audio_libraries = [dependency('glib-2.0', include_type: 'system'), dependency('sndfile'),
                   dependency('soxr'), math_dep]
audio_dep = declare_dependency(
  link_with: static_library('audio', files(
    'clip.c',
    'error.c',
    'format.c',
    'listing.c',
    'reader.c',
    'sink.c',
    'writer.c',
  ), dependencies: audio_libraries),
  include_directories: include_directories('..'), dependencies: audio_libraries)
