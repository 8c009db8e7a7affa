# Hosts that were built without a sanitizer cannot load a plugin that was built with one.
if get_option('b_sanitize') != 'none' or not lilv_dep.found()
  subdir_done()
endif

host_python = find_program('python3')
host_env = {'BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}
host_tools = all_plugins + [
  tacet_exe,
  executable('reference', 'reference.c', dependencies: [signals_dep, dependency('sndfile')]),
  shared_module('backtrace', 'backtrace.c', name_prefix: ''),
]

host_tests = {
  'ardour-mono': [files('test_ardour.py'), 'lv2', '1'],
  'ardour-stereo': [files('test_ardour.py'), 'lv2', '2'],
  'audacity': files('test_audacity.py'),
}
if has_vst3
  host_tests += {'ardour-vst3': [files('test_ardour.py'), 'vst3', '2']}
endif
if has_ladspa
  host_tests += {'command-lines': files('test_command_lines.py', '../../docs/players.md')}
endif
if has_window
  embedding = executable('test_embedding', 'test_embedding.c', dependencies: [host_dep, window_deps])
  host_tools += embedding
  host_tests += {
    'jalv': files('test_jalv.py'),
    'window-embedding': [files('display.py'), embedding.full_path()],
  }
  if has_clap
    host_tools += shared_module('sequencer', 'sequencer.c', name_prefix: '')
    host_tests += {'qtractor': files('test_qtractor.py')}
  endif
endif
foreach name, arguments : host_tests
  test(name, host_python, args: arguments, env: host_env, depends: host_tools, suite: 'hosts',
    timeout: 240, is_parallel: false)
endforeach
