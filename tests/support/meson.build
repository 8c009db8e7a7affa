support_include = include_directories('..')
support_library = static_library('support', 'signals.c',
  include_directories: [support_include, engine_private], dependencies: math_dep)
signals_dep = declare_dependency(link_with: support_library, include_directories: support_include,
  dependencies: math_dep)
support_dep = declare_dependency(dependencies: [signals_dep, cmocka_dep])
