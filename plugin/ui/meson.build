window_sources = files('entry.c', 'window.c')

# All that needs no display, which the tests use too.
panel_library = static_library('panel',
  'brush.c', 'buttons.c', 'knob.c', 'layout.c', 'meters.c', 'notices.c', 'paint.c', 'panel.c',
  'pointer.c', 'spectrum.c', 'values.c', port_sources,
  dependencies: [engine_dep, window_deps], gnu_symbol_visibility: 'hidden', pic: true)
panel_dep = declare_dependency(link_with: panel_library, include_directories: plugin_include,
  dependencies: [engine_dep, window_deps])
