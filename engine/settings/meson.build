engine_sources += files('controls.c')
