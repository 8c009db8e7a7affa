project('tacet', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wconversion', '-Wdouble-promotion', '-Wshadow', '-Wstrict-prototypes',
    '-Wmissing-prototypes', '-Wformat=2', '-Wundef', '-Wvla'),
  language: 'c')

math_dep = cc.find_library('m')
fftw_dep = dependency('fftw3f')
fftw_threads_dep = cc.find_library('fftw3f_threads')

subdir('engine')
