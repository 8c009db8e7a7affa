# Loading a shared library takes as long as cleaning a tenth of a second of sound, so the small ones
# are linked in. Distributions build with --buildtype=plain, and get them shared.
links_statically = get_option('buildtype') != 'plain'

audio_libraries = [
  dependency('glib-2.0', version: '>=2.68', include_type: 'system', static: links_statically),
  dependency('sndfile', version: '>=1.1'),
  dependency('soxr'),
  dependency('flac'),
  dependency('libmpg123'),
  dependency('ogg'),
  dependency('id3tag', static: links_statically),
  math_dep,
]
audio_sources = files(
  'bytes.c',
  'chunks.c',
  'clip.c',
  'codec.c',
  'container.c',
  'decoder.c',
  'error.c',
  'flac.c',
  'flac_decoder.c',
  'format.c',
  'inputs.c',
  'listing.c',
  'media_decoder.c',
  'metadata/apple.c',
  'metadata/broadcast.c',
  'metadata/carry.c',
  'metadata/id3.c',
  'metadata/metadata.c',
  'metadata/riff.c',
  'metadata/tags.c',
  'metadata/xiph.c',
  'mpeg.c',
  'mpeg_decoder.c',
  'ogg.c',
  'pcm_decoder.c',
  'privacy.c',
  'reader.c',
  'sink.c',
  'source.c',
  'scan.c',
  'wav.c',
  'writer.c',
)
audio_dep = declare_dependency(
  link_with: static_library('audio', audio_sources, media_sources,
    include_directories: '..', dependencies: [audio_libraries, media_deps]),
  include_directories: '..', dependencies: audio_libraries)
