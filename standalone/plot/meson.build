standalone_sources += files('curves.c', 'gnuplot.c')
