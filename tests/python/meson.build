python_env = {
  'TACET': tacet_exe.full_path(),
  'PYTHONPATH': python_path,
  'PYTHONDONTWRITEBYTECODE': '1',
  'OPENBLAS_NUM_THREADS': '1',
}

# An interpreter cannot load a module whose sanitizer it was not started with.
if get_option('b_sanitize') == 'none'
  test('python', python, env: python_env, depends: [python_package, tacet_exe], suite: 'python',
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()], timeout: 120)
endif

benchmark('python', python, env: python_env, depends: python_package, timeout: 0,
  args: [files('bench.py'), shared_library('baseline', 'baseline.c', dependencies: engine_dep)])
