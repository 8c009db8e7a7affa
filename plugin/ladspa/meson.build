ladspa_module = shared_module('tacet', 'plugin.c', name_suffix: 'so', kwargs: module_options,
  dependencies: module_deps, install_dir: install_dirs['ladspa'])
