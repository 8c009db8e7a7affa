engine_sources += files(
  'coder.c',
  'codeword.c',
  'faults.c',
  'guard.c',
  'repair.c',
  'resident.c',
  'store.c',
)
engine_vector_sources += files(
  'code.vec.c',
  'coded.vec.c',
  'locate.vec.c',
  'seal.vec.c',
)
