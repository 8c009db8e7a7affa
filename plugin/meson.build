plugin_include = include_directories('.')
port_sources = files('ports.c')
plugin_state_sources = files('state.c')
plugin_sources = files('learner.c', 'notifier.c', 'plugin.c', 'shelf.c')
plugin_sources += plugin_state_sources + port_sources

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

window_deps = [dependency('cairo-xlib', required: get_option('window')),
               dependency('x11', required: get_option('window'))]
has_window = window_deps[0].found() and window_deps[1].found()
if has_window
  subdir('ui')
endif

# Of two installed copies, hosts load the newer. They take odd numbers for development builds.
release = meson.project_version().split('.')
lv2_version_args = [
  '-DMINOR_VERSION=@0@'.format(2 * (100 * release[0].to_int() + release[1].to_int())),
  '-DMICRO_VERSION=@0@'.format(2 * release[2].to_int())]

# It runs during the build, so it is made for the machine that builds.
write_turtle = executable('write-turtle',
  'turtle/main.c', 'turtle/plugins.c', 'turtle/presets.c', 'turtle/syntax.c', port_sources,
  settings_sources, '../engine/base/status.c', include_directories: engine_private,
  c_args: lv2_version_args, native: true,
  dependencies: meson.get_compiler('c', native: true).find_library('m'))

lv2_path = meson.current_build_dir() / 'lv2'
subdir('lv2/tacet.lv2')
