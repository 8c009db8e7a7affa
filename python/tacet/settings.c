#include "settings.h"

#include <tacet/controls.h>
#include <tacet/preset.h>

PyObject* raise_status(TacetStatus status) {
    return status == TACET_NO_MEMORY
               ? PyErr_NoMemory()
               : PyErr_Format(PyExc_ValueError, "%s", tacet_status_text(status));
}

PyObject* raise_text_error(const TacetTextError* error) {
    return error->line ? PyErr_Format(PyExc_ValueError, "line %u: %s", error->line, error->message)
                       : PyErr_Format(PyExc_ValueError, "%s", error->message);
}

/// Takes over `item`. If either is NULL, or memory runs out, the list is dropped.
static void append(PyObject** list, PyObject* item) {
    if (*list && (!item || PyList_Append(*list, item) != 0)) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

static PyObject* describe(const TacetValueInfo* info) {
    PyObject* choices = PyList_New(0);
    for (const char* const* name = info->choices; choices && name && *name; ++name) {
        append(&choices, PyUnicode_FromString(*name));
    }
    return Py_BuildValue("sssdddNN", info->symbol, info->help, info->unit, (double)info->minimum,
                         (double)info->maximum, (double)info->initial,
                         PyBool_FromLong(info->kind == TACET_TOGGLE), choices);
}

static PyObject* controls(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(args)) {
    PyObject* list = PyList_New(0);
    for (TacetControl control = 0; list && control < TACET_CONTROL_COUNT; ++control) {
        append(&list, describe(tacet_control_info(control)));
    }
    return list;
}

static PyObject* meter_names(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(args)) {
    PyObject* list = PyList_New(0);
    for (TacetMeter meter = 0; list && meter < TACET_METER_COUNT; ++meter) {
        append(&list, PyUnicode_FromString(tacet_meter_info(meter)->symbol));
    }
    return list;
}

static PyObject* values_of(const TacetPreset* preset) {
    PyObject* list = PyList_New(0);
    for (size_t control = 0; list && control < TACET_CONTROL_COUNT; ++control) {
        append(&list, PyFloat_FromDouble((double)preset->controls.values[control]));
    }
    return list;
}

static PyObject* presets(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(args)) {
    PyObject* list = PyList_New(0);
    TacetPreset preset;
    for (size_t i = 0; list && tacet_preset_name(i); ++i) {
        if (tacet_preset_builtin(tacet_preset_name(i), &preset)) {
            append(&list, Py_BuildValue("sN", tacet_preset_name(i), values_of(&preset)));
        }
    }
    return list;
}

static PyObject* parse_preset(PyObject* Py_UNUSED(module), PyObject* args) {
    const char* text = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "y#", &text, &size)) {
        return NULL;
    }
    TacetPreset preset;
    TacetTextError error;
    return tacet_preset_parse(text, (size_t)size, &preset, &error) == TACET_OK
               ? values_of(&preset)
               : raise_text_error(&error);
}

static PyObject* parse_value(PyObject* Py_UNUSED(module), PyObject* args) {
    unsigned control = 0;
    const char* text = NULL;
    if (!PyArg_ParseTuple(args, "Is", &control, &text)) {
        return NULL;
    }
    if (control >= TACET_CONTROL_COUNT) {
        return PyErr_Format(PyExc_IndexError, "no control %u", control);
    }
    float value = 0;
    TacetTextError error;
    return tacet_value_parse(tacet_control_info(control), text, &value, &error) == TACET_OK
               ? PyFloat_FromDouble((double)value)
               : raise_text_error(&error);
}

PyMethodDef settings_functions[] = {
    {"controls", controls, METH_NOARGS, NULL},
    {"meter_names", meter_names, METH_NOARGS, NULL},
    {"presets", presets, METH_NOARGS, NULL},
    {"parse_preset", parse_preset, METH_VARARGS, NULL},
    {"parse_value", parse_value, METH_VARARGS, NULL},
    {0},
};
