file_test_env = {'TACET': tacet_exe.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}
file_python = find_program('python3')

foreach name : ['batch', 'damage', 'formats', 'metadata', 'safety', 'sound']
  test(name, file_python, args: files('file_@0@.py'.format(name)), env: file_test_env,
    depends: tacet_exe, suite: 'file', timeout: 120)
endforeach
foreach name : ['ffmpeg', 'large', 'video']
  test('file_' + name, file_python, args: files('file_@0@.py'.format(name)), env: file_test_env,
    depends: tacet_exe, suite: 'hosts', timeout: 600)
endforeach

benchmark('file', file_python, args: files('file_bench.py'), env: file_test_env,
  depends: tacet_exe, timeout: 0)
