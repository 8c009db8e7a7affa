coded_paper_dep = declare_dependency(
  link_with: static_library('coded_paper', 'erasures.c', 'hulls.c', 'neurons.c',
    dependencies: engine_private_dep),
  dependencies: engine_private_dep)

executable('reproduce', 'reproduce.c', dependencies: [coded_paper_dep, standalone_dep, signals_dep])

foreach name : ['erasures', 'theorems']
  test('coded_paper_' + name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [coded_paper_dep, support_dep]), suite: 'papers', timeout: 60)
endforeach
