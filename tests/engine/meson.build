foreach name : ['controls', 'model_file', 'music', 'pruning', 'robustness', 'rooms', 'stereo',
                'streaming', 'transform']
  test('engine ' + name, executable(name, name + '.c',
    dependencies: [engine_private_dep, support_dep]), suite: 'engine', timeout: 120)
endforeach

if has_trainer
  foreach name : ['codec', 'gradient', 'training']
    test('trainer ' + name, executable(name, name + '.c',
      dependencies: [trainer_dep, engine_private_dep, support_dep]), suite: 'trainer', timeout: 120)
  endforeach
  test('train', find_program('train_command.sh'), args: tacet_exe, suite: 'commands', timeout: 120)
endif
