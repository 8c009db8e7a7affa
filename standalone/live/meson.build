standalone_sources += files(
  'backend.c',
  'choice.c',
  'command.c',
  'console.c',
  'devices.c',
  'display.c',
  'downmix.c',
  'keys.c',
  'panel.c',
  'pin.c',
  'process.c',
  'processor.c',
  'quote.c',
  'recorder.c',
  'recording.c',
  'ring.c',
  'route.c',
  'server/libpulse.c',
  'server/pulse.c',
  'server/server.c',
  'session.c',
  'stream.c',
  'terminal.c',
  'watchdog.c',
  'worker.c',
)
# backend.c and server/libpulse.c load the libraries themselves.
foreach library : [portaudio_dep, dependency('libpulse', include_type: 'system')]
  standalone_deps += library.partial_dependency(compile_args: true, includes: true)
endforeach
standalone_deps += [dependency('dl'), dependency('threads')]

pipewire_dep = dependency('libpipewire-0.3', version: '>=0.3.48', include_type: 'system',
  required: get_option('pipewire'))
if pipewire_dep.found()
  standalone_sources += files('server/pipewire.c')
  standalone_deps += declare_dependency(dependencies: pipewire_dep, compile_args: '-DHAS_PIPEWIRE')
endif
