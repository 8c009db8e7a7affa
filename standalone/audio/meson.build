audio_libraries = [
  dependency('glib-2.0', version: '>=2.68', include_type: 'system'),
  dependency('sndfile', version: '>=1.1'),
  dependency('soxr'),
  dependency('libmpg123'),
  dependency('ogg'),
  dependency('id3tag'),
  math_dep,
]
audio_sources = files(
  'bytes.c',
  'chunks.c',
  'clip.c',
  'codec.c',
  'envelope.c',
  'error.c',
  'flac.c',
  'format.c',
  'listing.c',
  'metadata/metadata.c',
  'mpeg.c',
  'ogg.c',
  'reader.c',
  'sink.c',
  'source.c',
  'survey.c',
  'wav.c',
  'writer.c',
)
audio_dep = declare_dependency(
  link_with: static_library('audio', audio_sources,
    include_directories: '..', dependencies: audio_libraries),
  include_directories: '..', dependencies: audio_libraries)
