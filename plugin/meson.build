subdir('core')

# The binaries stay loaded: a shared FFTW would keep hooks into the plugin, a private one would leak
# its planner at each unloading, and cairo's caches would do the same for the window.
exports = meson.current_source_dir() / 'exports.map'
module_link_args = ['-Wl,-z,nodelete', '-Wl,--version-script=' + exports]

# FFTW's planner is global. With a copy of its own, the plugin is out of reach of the threads,
# wisdom and fftwf_cleanup() of every other plugin. Not all systems have one fit for a library.
private_fftw = []
foreach name : ['fftw3f_threads', 'fftw3f']
  private_fftw += cc.find_library(name, static: true, required: false)
endforeach
has_private_fftw = private_fftw[0].found() and private_fftw[1].found() and cc.links(
  '#include <fftw3.h>\nvoid plan(void) { fftwf_make_planner_thread_safe(); fftwf_cleanup(); }',
  args: ['-shared', '-fPIC'] + module_link_args, dependencies: private_fftw,
  name: 'FFTW inside a shared library')

module_deps = (has_private_fftw ? private_fftw : []) + [core_dep]
module_options = {'name_prefix': '', 'link_args': module_link_args, 'link_depends': exports,
                  'gnu_symbol_visibility': 'hidden', 'install': true}
version_args = ['-DPLUGIN_VERSION="@0@"'.format(meson.project_version())]

pugl_dir = dpf_dir / 'dgl' / 'src' / 'pugl-upstream'
window = get_option('window').require(fs.is_dir(pugl_dir), error_message: no_dpf)
window_deps = [dependency('cairo-xlib', required: window), dependency('x11', required: window)]
has_window = window_deps[0].found() and window_deps[1].found()
editor_dep = declare_dependency()
if has_window
  subdir('ui')
endif

if has_clap or has_vst3
  dpf_dep = declare_dependency(include_directories: include_directories(dpf_headers, is_system: true))
endif
if has_clap
  subdir('clap')
endif
if has_vst3
  vst3_platform = (host_machine.cpu_family() == 'x86' ? 'i386' : host_machine.cpu_family()) + '-linux'
  subdir('vst3')
endif
if has_ladspa
  subdir('ladspa')
endif
if not lv2_dep.found()
  subdir_done()
endif

# Of two installed copies, hosts load the newer. They take odd numbers for development builds.
release = meson.project_version().split('.')
lv2_version_args = [
  '-DMINOR_VERSION=@0@'.format(2 * (100 * release[0].to_int() + release[1].to_int())),
  '-DMICRO_VERSION=@0@'.format(2 * release[2].to_int())]

# It runs during the build, so it is made for the machine that builds. Its target stands here
# because the build's lv2 folder must hold nothing but the bundle.
write_turtle = executable('write-turtle',
  'lv2/turtle/main.c', 'lv2/turtle/plugins.c', 'lv2/turtle/presets.c', 'lv2/turtle/syntax.c',
  'lv2/ports.c', parameter_sources, settings_sources, '../engine/base/status.c',
  include_directories: engine_private, c_args: lv2_version_args, native: true,
  dependencies: meson.get_compiler('c', native: true).find_library('m'))

lv2_path = meson.current_build_dir() / 'lv2'
subdir('lv2/tacet.lv2')
