standalone_sources += files('faults.c')
