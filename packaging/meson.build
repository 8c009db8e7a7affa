install_data('tacet.bash', rename: 'tacet',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')

# The man page takes its options from the program's own --help, so the program has to run.
if not meson.is_cross_build()
  man_page = custom_target(output: 'tacet.1', capture: true,
    command: [find_program('man.sh'), tacet_exe, files('tacet.1.in')],
    install: true, install_dir: get_option('mandir') / 'man1')
endif
