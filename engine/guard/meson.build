engine_sources += files(
  'coder.c',
  'codeword.c',
  'faults.c',
  'guard.c',
  'repair.c',
  'loaded_model.c',
  'simulator.c',
  'store.c',
)
engine_vector_sources += files(
  'code.vec.c',
  'coded.vec.c',
  'locate.vec.c',
  'checksum.vec.c',
)
