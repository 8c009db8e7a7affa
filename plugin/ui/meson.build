# All that needs no display, which the tests use too.
panel_library = static_library('panel',
  'brush.c', 'buttons.c', 'knob.c', 'layout.c', 'menu.c', 'menu_paint.c', 'meters.c', 'notices.c',
  'paint.c', 'panel.c', 'pointer.c', 'spectrum.c', 'values.c',
  dependencies: [core_dep, window_deps], gnu_symbol_visibility: 'hidden', pic: true)
panel_dep = declare_dependency(link_with: panel_library, dependencies: [core_dep, window_deps])

pugl_args = ['-DPUGL_STATIC', '-DPUGL_DISABLE_DEPRECATED']
pugl_include = include_directories(pugl_dir / 'include', is_system: true)
pugl_sources = []
foreach name : ['common', 'internal', 'x11', 'x11_cairo']
  pugl_sources += pugl_dir / 'src' / name + '.c'
endforeach
pugl_library = static_library('pugl', pugl_sources, c_args: pugl_args + ['-w'],
  include_directories: pugl_include, dependencies: window_deps,
  gnu_symbol_visibility: 'hidden', pic: true)

editor_library = static_library('editor', 'core_editor.c', 'editor.c', 'platform_x11.c',
  c_args: pugl_args, include_directories: pugl_include, link_with: pugl_library,
  dependencies: panel_dep, gnu_symbol_visibility: 'hidden', pic: true)
editor_dep = declare_dependency(link_with: editor_library, dependencies: panel_dep,
  compile_args: '-DHAS_WINDOW')
