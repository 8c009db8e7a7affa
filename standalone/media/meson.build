# Only the headers are used here: libav.c loads the libraries when a file first needs them.
media_deps = []
has_ffmpeg = true
foreach name, version : {'libavformat': '>=59.27', 'libswresample': '>=4.7'}
  found = dependency(name, version: version, include_type: 'system', required: get_option('ffmpeg'))
  has_ffmpeg = has_ffmpeg and found.found()
  media_deps += found.partial_dependency(compile_args: true)
endforeach

if has_ffmpeg
  media_sources = files('demuxer.c', 'encoder.c', 'libav.c', 'reader.c', 'remux.c', 'tags.c', 'writer.c')
else
  media_sources = files('absent.c')
endif
