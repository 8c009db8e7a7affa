# A locale with a decimal comma, made here because few machines have one installed.
comma_locale = custom_target(output: 'de_DE.UTF-8',
  command: ['localedef', '--inputfile=de_DE', '--charmap=UTF-8', '@OUTPUT@'])

foreach name : ['preset', 'profile']
  program = executable('test-' + name, name + '.c', dependencies: [engine_private_dep, support_dep])
  test(name, program, suite: 'settings', depends: comma_locale,
    env: {'LOCPATH': meson.current_build_dir()})
endforeach
