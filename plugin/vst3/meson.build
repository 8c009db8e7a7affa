vst3_args = cc.get_supported_arguments('-fms-extensions', '-Wno-microsoft-anon-tag')
vst3_module = shared_module('tacet', 'component.c', 'controller.c', 'factory.c', 'processor.c',
  has_window ? ['view.c'] : [], name_suffix: 'so', kwargs: module_options,
  c_args: version_args + vst3_args, dependencies: module_deps + [dpf_dep, editor_dep],
  install_dir: install_dirs['vst3'] / 'tacet.vst3' / 'Contents' / vst3_platform)
