standalone_sources += files(
  'chain.c',
  'command.c',
  'instance.c',
  'mic.c',
  'pactl.c',
  'pulse.c',
  'service.c',
  'tool.c',
)

pipewire_dep = dependency('libpipewire-0.3', version: '>=0.3.48', include_type: 'system',
  required: get_option('pipewire'))
if pipewire_dep.found()
  standalone_sources += files('graph.c', 'link.c', 'pipewire.c', 'tap.c')
  standalone_deps += declare_dependency(dependencies: pipewire_dep, compile_args: [
    '-DHAS_PIPEWIRE', '-DTACET_LV2_DIR="@0@"'.format(get_option('prefix') / lv2_dir)])
endif
