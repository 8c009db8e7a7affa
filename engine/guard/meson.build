engine_sources += files('guard.c')
