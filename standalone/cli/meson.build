standalone_sources += files('messages.c', 'options.c', 'settings.c', 'suggest.c')
standalone_deps += dependency('popt', static: links_statically)
