lilv_dep = dependency('lilv-0', required: get_option('tests'))
if not lilv_dep.found()
  subdir_done()
endif

bundle = lv2_path / 'tacet.lv2'
host_args = ['-DBUNDLE="@0@"'.format(bundle), '-DHAS_PRIVATE_FFTW=@0@'.format(has_private_fftw.to_int())]
if get_option('b_sanitize') not in ['none', 'undefined']
  host_args += '-DSANITIZER_OWNS_HEAP'
endif
glib_system_dep = dependency('glib-2.0', include_type: 'system')
host_deps = [support_dep, engine_dep, lilv_dep, glib_system_dep, dependency('sndfile'), dependency('dl')]
host_args += '-DMODEL_FILE="@0@"'.format(meson.project_source_root() / 'presets/models/music.model')
host_sources = ['format.c', 'host.c', 'take.c']
host_parts = []
all_plugins = lv2_bundle
foreach name, is_built : {'clap': has_clap, 'vst3': has_vst3, 'ladspa': has_ladspa}
  if is_built
    module = get_variable(name + '_module')
    all_plugins += module
    host_args += '-D@0@_MODULE="@1@"'.format(name.to_upper(), module.full_path())
  endif
endforeach
host_sources += (has_clap ? ['format_clap.c'] : []) + (has_ladspa ? ['format_ladspa.c'] : [])
if has_vst3
  host_parts += static_library('host_vst3', 'vst3/format_vst3.c', c_args: host_args + vst3_args,
    include_directories: plugin_include, dependencies: host_deps + dpf_dep)
endif

host_library = static_library('host', host_sources, c_args: host_args, link_whole: host_parts,
  dependencies: host_deps + get_variable('dpf_dep', []))
host_dep = declare_dependency(link_with: host_library, compile_args: host_args,
  include_directories: '.', dependencies: host_deps)

foreach name : ['audio', 'state', 'own_model', 'formats', 'allocation', 'strangers', 'commands']
  test('plugin-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: host_dep),
    env: {'LV2_PATH': lv2_path, 'TACET': tacet_exe.full_path()},
    depends: all_plugins + (name == 'commands' ? [tacet_exe] : []), suite: 'plugin', timeout: 60)
endforeach
test('plugin-bundle', find_program('bundle.sh'), args: bundle, depends: all_plugins, suite: 'plugin')
if has_window
  test('plugin-window', executable('test_window', 'test_window.c',
    dependencies: [support_dep, panel_dep, dependency('fontconfig'), glib_system_dep]),
    suite: 'plugin')
endif

benchmark('plugin', executable('bench', 'bench.c', dependencies: host_dep), depends: all_plugins)
