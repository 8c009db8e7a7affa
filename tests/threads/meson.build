# check.sh compiles this itself. Here it is held to the project's warnings and lint.
static_library('glib_sync', 'glib_sync.c', dependencies: dependency('glib-2.0'))
