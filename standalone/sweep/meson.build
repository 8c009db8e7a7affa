standalone_sources += files('material.c', 'pruning.c', 'sweep.c')
