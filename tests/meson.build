subdir('support')

# Tests that start Ardour or a sound server are in the suite `hosts`, and run only when named.
add_test_setup('default', exclude_suites: 'hosts', timeout_multiplier: 4, is_default: true)

folders = ['settings', 'engine', 'allocation', 'guard', 'kernels', 'hum', 'cli', 'commands',
           'papers/coded', 'papers/pruning', 'fuzz', 'threads']
folders += lv2_dep.found() ? ['plugin', 'hosts'] : []
folders += has_live ? ['live'] : []
folders += has_python ? ['python'] : []
folders += get_option('benchmarks').enabled() ? ['bench'] : []
foreach folder : folders
  subdir(folder)
endforeach

# install/check.sh builds and runs this against the installed library.
executable('example', '../docs/example.c', link_with: tacet_library,
  include_directories: engine_public)
