foreach name : ['completion', 'demo', 'eval', 'learn', 'options', 'sweep']
  test(name, find_program(name + '.sh'), args: tacet_exe, suite: 'commands', timeout: 60)
endforeach
