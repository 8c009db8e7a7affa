clap_module = shared_module('tacet', 'params.c', 'plugin.c', has_window ? ['gui.c'] : [],
  name_suffix: 'clap', kwargs: module_options, c_args: version_args,
  dependencies: module_deps + [dpf_dep, editor_dep], install_dir: install_dirs['clap'])
