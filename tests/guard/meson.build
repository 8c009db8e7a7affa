guard_rig_dep = declare_dependency(
  link_with: static_library('guard_rig', 'rig.c', 'rivals.c', '../bench/timing.c',
    dependencies: engine_private_dep),
  dependencies: engine_private_dep)

foreach name : ['codeword', 'faults', 'guard', 'rivals', 'sound', 'store']
  test('guard_' + name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [guard_rig_dep, support_dep]), suite: 'guard', timeout: 60)
endforeach

benchmark('guard', executable('bench_guard', 'bench.c', dependencies: [guard_rig_dep, signals_dep]),
  timeout: 600)
