hum_rig_dep = declare_dependency(
  link_with: static_library('hum_rig', 'rig.c', dependencies: [engine_private_dep, signals_dep]),
  dependencies: [engine_private_dep, signals_dep])

foreach name : ['cancelling', 'sparing', 'sinusoids']
  test('hum_' + name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [hum_rig_dep, support_dep]), suite: 'hum', timeout: 60)
endforeach

benchmark('hum', executable('bench_hum', 'bench.c', dependencies: hum_rig_dep))
