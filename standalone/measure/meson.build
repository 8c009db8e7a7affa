standalone_sources += files('demo.c', 'eval.c', 'trial.c')
