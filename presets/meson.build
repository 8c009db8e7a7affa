# Each preset is compiled into the library, as a name and its text.
preset_rows = []
foreach name : ['call', 'podcast', 'studio', 'keyboard', 'tape-hiss', 'low-power']
  text = fs.read(name + '.preset').replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
  preset_rows += '{"@0@", "@1@"}'.format(name, text)
endforeach
