standalone_sources += files(
  'bank.c',
  'batch.c',
  'clashes.c',
  'cleaner.c',
  'command.c',
  'digest.c',
  'interrupt.c',
  'job.c',
  'journal.c',
  'picture.c',
  'plan.c',
  'progress.c',
  'report.c',
  'spectrogram.c',
  'tally.c',
  'target.c',
  'task.c',
)
standalone_deps += [
  dependency('json-c', include_type: 'system', static: links_statically),
  dependency('libxxhash').partial_dependency(compile_args: true),
]
