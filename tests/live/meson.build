foreach name : ['parts', 'processor', 'route']
  test('live ' + name, executable('test-live-' + name, 'test_' + name + '.c',
    dependencies: [standalone_dep, support_dep]))
endforeach

# Through env, so that a build configured before the test packages came can still run them.
env_program = find_program('env')
has_chain = pipewire_dep.found() and lv2_dep.found()
live_env = {
  'TACET': tacet_exe.full_path(),
  'TACET_PIPEWIRE': has_chain.to_string(),
  'TACET_SANITIZE': get_option('b_sanitize'),
  'PYTHONPATH': meson.current_source_dir() / '../hosts',
  'PYTHONDONTWRITEBYTECODE': '1',
  'OPENBLAS_NUM_THREADS': '1',
}
foreach name : ['jack', 'pulse', 'recording', 'display', 'mic']
  test('live ' + name, env_program, suite: 'hosts', env: live_env, timeout: 300,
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
