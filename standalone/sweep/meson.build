standalone_sources += files('faults.c', 'material.c', 'pruning.c', 'sweep.c')
