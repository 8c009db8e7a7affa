plugin_include = include_directories('..')
parameter_sources = files('parameters.c')
plugin_state_sources = files('state.c')
core_library = static_library('core', parameter_sources, plugin_state_sources,
  'core.c', 'crossfade.c', 'host_values.c', 'learner.c', 'model_loader.c', 'monitor.c',
  'profile_mailbox.c', 'status.c', 'text.c',
  dependencies: engine_dep, gnu_symbol_visibility: 'hidden', pic: true)
core_dep = declare_dependency(link_with: core_library, include_directories: plugin_include,
  dependencies: engine_dep)
