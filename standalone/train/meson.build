standalone_sources += files('command.c', 'library.c', 'run.c')
standalone_deps += trainer_dep
