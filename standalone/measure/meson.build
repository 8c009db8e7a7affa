standalone_sources += files('trial.c')
