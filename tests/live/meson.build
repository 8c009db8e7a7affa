foreach name : ['downmix', 'parts', 'processor', 'recorder', 'route']
  test('live ' + name, executable('test-live-' + name, 'test_' + name + '.c',
    dependencies: [standalone_dep, support_dep]))
endforeach

# Through env, so that a build configured before the test packages came can still run them.
env_program = find_program('env')
live_env = {
  'TACET': tacet_exe.full_path(),
  'TACET_PIPEWIRE': pipewire_dep.found().to_string(),
  'TACET_PLAIN_PLUGIN': (lv2_dep.found() and get_option('b_sanitize') == 'none').to_string(),
  'PYTHONPATH': meson.current_source_dir() / '../hosts',
  'PYTHONDONTWRITEBYTECODE': '1',
  'OPENBLAS_NUM_THREADS': '1',
}
foreach name : ['jack', 'pulse', 'recording', 'display', 'mic', 'leaks', 'remote']
  test('live ' + name, env_program, suite: 'hosts', env: live_env, timeout: 600,
    args: ['pytest-3', '-q', '-p', 'no:cacheprovider', files('test_' + name + '.py')],
    depends: [tacet_exe, get_variable('lv2_bundle', [])])
endforeach

benchmark('live', executable('bench-live', 'bench.c', dependencies: [standalone_dep, signals_dep]),
  timeout: 0)
# Debian's own Python, which is the one that has the packages.
benchmark('live-soak', env_program, env: live_env, timeout: 0,
  args: ['/usr/bin/python3', '-u', files('soak.py'),
         executable('passthrough', 'passthrough.c', dependencies: portaudio_dep)],
  depends: [tacet_exe, get_variable('lv2_bundle', [])])
