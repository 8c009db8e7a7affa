# pip builds and installs the package. Any other build has it only for the tests, if it can.
is_wheel = get_option('wheel')
has_python = false
if is_wheel or not meson.is_cross_build()
  python = import('python').find_installation(pure: false, required: is_wheel)
  if python.found()
    python_dep = python.dependency(required: is_wheel)
    has_python = python_dep.found()
  endif
endif
if has_python
  subdir('tacet')
endif
