/// The library's tables of controls, meters and presets, and its parsers, as Python functions.
#ifndef TACET_PYTHON_SETTINGS_H
#define TACET_PYTHON_SETTINGS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <tacet/status.h>

extern PyMethodDef settings_functions[];

/// Both raise an exception and return NULL.
PyObject* raise_status(TacetStatus status);
PyObject* raise_text_error(const TacetTextError* error);

#endif
