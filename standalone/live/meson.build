standalone_sources += files(
  'backend.c',
  'choice.c',
  'command.c',
  'console.c',
  'creep.c',
  'devices.c',
  'display.c',
  'keys.c',
  'panel.c',
  'processor.c',
  'recorder.c',
  'recording.c',
  'ring.c',
  'route.c',
  'session.c',
  'stream.c',
  'terminal.c',
  'worker.c',
)
# backend.c loads the library itself.
standalone_deps += [portaudio_dep.partial_dependency(compile_args: true, includes: true),
                    dependency('dl'), dependency('threads')]
