engine_sources += files(
  'hum.c',
  'phase.c',
  'search.c',
  'tracker.c',
)
engine_vector_sources += files(
  'harmonics.vec.c',
  'search.vec.c',
  'sinusoids.vec.c',
)
