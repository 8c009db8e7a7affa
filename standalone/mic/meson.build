standalone_sources += files(
  'callers.c',
  'chain.c',
  'command.c',
  'instance.c',
  'mic.c',
  'pipe_module.c',
  'pulse.c',
  'remote.c',
  'service.c',
  'status.c',
)
if pipewire_dep.found()
  standalone_sources += files('link.c', 'node.c', 'pipewire.c')
endif
