# This folder's twin in the build tree is a whole bundle, which hosts can load before it is installed.
bundle_dir = lv2_dir / 'tacet.lv2'

lv2_shared_sources = files('../ports.c', '../urids.c')
plugin_module = shared_module('tacet', '../notifier.c', '../plugin.c', '../state.c', '../worker.c',
  lv2_shared_sources, name_suffix: 'so', kwargs: module_options,
  dependencies: module_deps + [lv2_dep], install_dir: bundle_dir)
lv2_bundle = [plugin_module]

if has_window
  window_module = shared_module('tacet-window', '../ui.c', lv2_shared_sources, name_suffix: 'so',
    kwargs: module_options, dependencies: [editor_dep, lv2_dep], install_dir: bundle_dir)
  lv2_bundle += window_module
endif

turtle = custom_target('turtle', output: ['manifest.ttl', 'tacet.ttl', 'presets.ttl'],
  command: [write_turtle, '@OUTPUT@', 'tacet.so', has_window ? ['tacet-window.so'] : []],
  install: true, install_dir: bundle_dir)
lv2_bundle += turtle
