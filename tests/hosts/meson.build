# Hosts that were built without a sanitizer cannot load a plugin that was built with one.
if get_option('b_sanitize') != 'none' or not lilv_dep.found()
  subdir_done()
endif

host_python = find_program('python3')
host_env = {'LV2_PATH': lv2_path + ':/usr/lib/lv2', 'PYTHONDONTWRITEBYTECODE': '1'}
host_reference = executable('reference', 'reference.c',
  dependencies: [signals_dep, engine_dep, dependency('sndfile')])

foreach name, channels : {'mono': '1', 'stereo': '2'}
  test('ardour-' + name, host_python, args: [files('test_ardour.py'), host_reference.full_path(), channels],
    env: host_env, depends: lv2_bundle + [host_reference], suite: 'hosts', timeout: 150, is_parallel: false)
endforeach
if has_window
  test('jalv', host_python, args: files('test_jalv.py'),
    env: host_env, depends: lv2_bundle, suite: 'hosts', timeout: 150, is_parallel: false)
  embedding = executable('test_embedding', 'test_embedding.c', dependencies: [host_dep, window_deps])
  test('window-embedding', host_python, args: [files('display.py'), embedding.full_path()],
    env: host_env, depends: lv2_bundle + [embedding], suite: 'hosts')
endif
