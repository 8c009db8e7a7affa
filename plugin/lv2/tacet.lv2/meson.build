# This folder's twin in the build tree is a whole bundle, which hosts can load before it is installed.
bundle_dir = lv2_dir / 'tacet.lv2'

plugin_module = shared_module('tacet', plugin_sources, name_prefix: '', name_suffix: 'so',
  dependencies: (has_private_fftw ? private_fftw : []) + [engine_dep, lv2_dep],
  link_args: module_link_args, link_depends: exports, gnu_symbol_visibility: 'hidden',
  install: true, install_dir: bundle_dir)
lv2_bundle = [plugin_module]

if has_window
  window_module = shared_module('tacet-window', window_sources, name_prefix: '', name_suffix: 'so',
    dependencies: [panel_dep, lv2_dep], link_args: module_link_args, link_depends: exports,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: bundle_dir)
  lv2_bundle += window_module
endif

turtle = custom_target('turtle', output: ['manifest.ttl', 'tacet.ttl', 'presets.ttl'],
  command: [write_turtle, '@OUTPUT@', 'tacet.so', has_window ? ['tacet-window.so'] : []],
  install: true, install_dir: bundle_dir)
lv2_bundle += turtle
