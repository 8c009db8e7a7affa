if not has_trainer
  subdir_done()
endif

pruning_paper_dep = declare_dependency(
  link_with: static_library('pruning_paper', 'study.c', 'tone.c', dependencies: engine_private_dep),
  dependencies: [engine_private_dep, trainer_dep])

executable('reproduce', 'reproduce.c',
  dependencies: [pruning_paper_dep, standalone_dep, signals_dep])

test('pruning_paper', executable('test_study', 'test_study.c',
  dependencies: [pruning_paper_dep, support_dep]), suite: 'papers', timeout: 60)
