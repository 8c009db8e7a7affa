# Each fuzzer compiles its parser again, with coverage. Without Clang they are only compiled.
fuzzers = {
  'metadata': audio_sources,
  'model': files('../../engine/net/model_file.c'),
  'preset': settings_sources,
  'profile': settings_sources,
}
fuzz_deps = [engine_private_dep, audio_dep]
if lv2_dep.found()
  fuzzers += {'state': [plugin_state_sources, settings_sources]}
  fuzz_deps += core_dep
endif

foreach name, parser : fuzzers
  if get_option('fuzzers')
    fuzzer = executable('fuzz-' + name, name + '.c', parser, dependencies: fuzz_deps,
      c_args: '-fsanitize=fuzzer', link_args: '-fsanitize=fuzzer')
    test(name, file_python, args: [files('fuzz.py'), name, fuzzer], env: file_test_env,
      depends: tacet_exe, suite: 'fuzz', timeout: 60)
  else
    static_library('fuzz-' + name, name + '.c', dependencies: fuzz_deps, build_by_default: false)
  endif
endforeach
