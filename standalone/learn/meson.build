standalone_sources += files('learn.c')
