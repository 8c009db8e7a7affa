lilv_dep = dependency('lilv-0', required: get_option('tests'))
if not lilv_dep.found()
  subdir_done()
endif

bundle = lv2_path / 'tacet.lv2'
host_args = ['-DBUNDLE="@0@"'.format(bundle), '-DHAS_PRIVATE_FFTW=@0@'.format(has_private_fftw.to_int())]
if get_option('b_sanitize') not in ['none', 'undefined']
  host_args += '-DSANITIZER_OWNS_HEAP'
endif
host_deps = [support_dep, engine_dep, lilv_dep, dependency('glib-2.0'), dependency('sndfile'), dependency('dl')]
host_library = static_library('host', 'host.c', 'take.c', c_args: host_args, dependencies: host_deps)
host_dep = declare_dependency(link_with: host_library, compile_args: host_args,
  include_directories: '.', dependencies: host_deps)

foreach name : ['audio', 'state', 'allocation', 'strangers', 'commands']
  test('plugin-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: host_dep),
    env: {'LV2_PATH': lv2_path, 'TACET': tacet_exe.full_path()},
    depends: lv2_bundle + (name == 'commands' ? [tacet_exe] : []), suite: 'plugin')
endforeach
test('plugin-bundle', find_program('bundle.sh'), args: bundle, depends: lv2_bundle, suite: 'plugin')
if has_window
  test('plugin-window', executable('test_window', 'test_window.c',
    dependencies: [support_dep, panel_dep, dependency('fontconfig')]), suite: 'plugin')
endif

benchmark('plugin', executable('bench', 'bench.c', dependencies: host_dep), depends: lv2_bundle)
