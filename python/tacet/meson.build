python_files = ['__init__.py', '_audio.py', '_denoiser.py', '_native.pyi', '_settings.py', 'py.typed']

python_package = [python.extension_module('_native', 'module.c', 'samples.c', 'settings.c',
  c_args: '-DTACET_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [engine_dep, python_dep.as_system()], gnu_symbol_visibility: 'hidden',
  subdir: 'tacet', install: is_wheel, build_by_default: is_wheel)]

if is_wheel
  python.install_sources(python_files, subdir: 'tacet')
else
  foreach name : python_files
    python_package += fs.copyfile(name)
  endforeach
endif
python_path = meson.current_build_dir() / '..'
