foreach name : []
  test('engine ' + name, executable(name, name + '.c',
    dependencies: [engine_private_dep, support_dep]), suite: 'engine', timeout: 120)
endforeach

if has_trainer
  foreach name : ['gradient']
    test('trainer ' + name, executable(name, name + '.c',
      dependencies: [trainer_dep, engine_private_dep, support_dep]), suite: 'trainer', timeout: 120)
  endforeach
endif
