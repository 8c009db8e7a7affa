settings_sources = files('controls.c', 'preset.c', 'profile.c', 'text.c', 'value.c')
engine_sources += settings_sources
configure_file(output: 'builtin_presets.h',
  configuration: {'TACET_BUILTIN_PRESETS': ', '.join(preset_rows)})
