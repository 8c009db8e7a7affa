project('tacet', 'c',
  version: '0.3.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'])

cc = meson.get_compiler('c')
common_args = ['-D_GNU_SOURCE'] + cc.get_supported_arguments(
  '-Wconversion', '-Wdouble-promotion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-Wformat=2', '-Wundef', '-Wvla', '-Wno-missing-field-initializers',
  '-Wno-enum-float-conversion', # A rule of C++; here enums name plain numbers.
  '-Wno-gnu') # PipeWire's macros use GNU extensions.
add_project_arguments(common_args, language: 'c')
add_project_arguments(common_args, language: 'c', native: true)

math_dep = cc.find_library('m')
fftw_dep = dependency('fftw3f')
fftw_threads_dep = cc.find_library('fftw3f_threads')

fs = import('fs')

# Hosts search lib/lv2 and the like, never a multiarch folder.
install_dirs = {}
foreach format : ['lv2', 'clap', 'vst3', 'ladspa']
  install_dirs += {format: get_option(format + 'dir') != '' ? get_option(format + 'dir') : 'lib' / format}
endforeach
lv2_dir = install_dirs['lv2']

subdir('presets')
subdir('engine')
subdir('python')
if get_option('wheel')
  subdir_done()
endif

# FFTW keeps pointers to the hooks that make its planner thread-safe, so this is never unloaded.
tacet_library = shared_library('tacet', link_whole: engine_static, dependencies: engine_libraries,
  link_args: '-Wl,-z,nodelete', version: '1.0.0', install: true)
install_subdir('engine/include/tacet', install_dir: get_option('includedir'),
  exclude_files: 'trainer.h')
import('pkgconfig').generate(name: 'Tacet', filebase: 'tacet', description: 'Real-time noise reducer',
  libraries: ['-L${libdir}', '-ltacet'])

# On other systems only the engine and the plugins' core build so far.
if host_machine.system() != 'linux'
  subdir('plugin/core')
  subdir_done()
endif

subdir('standalone')

# DPF's sources carry pugl and the CLAP and VST3 headers.
dpf_dir = get_option('dpfdir')
dpf_headers = dpf_dir / 'distrho' / 'src'
no_dpf = 'DPF is not in @0@: install dpf-source, or set dpfdir'.format(dpf_dir)
lv2_dep = dependency('lv2', required: get_option('plugin'))
has_clap = get_option('clap').require(fs.is_dir(dpf_headers / 'clap'), error_message: no_dpf).allowed()
has_vst3 = get_option('vst3').require(fs.is_dir(dpf_headers / 'travesty'), error_message: no_dpf).allowed()
has_ladspa = cc.has_header('ladspa.h', required: get_option('ladspa'))
if lv2_dep.found() or has_clap or has_vst3 or has_ladspa
  subdir('plugin')
endif

subdir('packaging')
doc_dir = get_option('datadir') / 'doc' / 'tacet'
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: doc_dir)
install_subdir('docs', install_dir: doc_dir)

cmocka_dep = dependency('cmocka', required: get_option('tests'))
if cmocka_dep.found()
  subdir('tests')
endif
