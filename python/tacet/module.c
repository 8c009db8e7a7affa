// tacet._native: the library's denoiser, for the Python beside it. _native.pyi describes the calls.
#include "settings.h"

#include "samples.h"

/// Between looks at Ctrl-C, each of which waits for the GIL.
enum { FRAMES_WITHOUT_GIL = 1 << 20 };

static const char capsule_name[] = "tacet._native.Engine";

typedef struct {
    TacetDenoiser* denoiser;
    TacetModel* model; ///< NULL if the denoiser has all the built-in ones.
    size_t first_channel;
    size_t channels;
} Engine;

static void engine_free(Engine* self) {
    tacet_denoiser_free(self->denoiser);
    tacet_model_free(self->model);
    free(self);
}

static void release_capsule(PyObject* capsule) {
    engine_free(PyCapsule_GetPointer(capsule, capsule_name));
}

static int to_engine(PyObject* capsule, void* engine) {
    *(Engine**)engine = PyCapsule_GetPointer(capsule, capsule_name);
    return *(Engine**)engine != NULL;
}

static PyObject* new_engine(PyObject* Py_UNUSED(module), PyObject* args) {
    TacetSetup setup = {0};
    unsigned first_channel = 0;
    int offline = 0;
    unsigned kind = 0;
    const char* weights = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "dIIpIz#", &setup.rate_hz, &first_channel, &setup.channels,
                          &offline, &kind, &weights, &size)) {
        return NULL;
    }
    Engine* self = malloc(sizeof *self);
    if (!self) {
        return PyErr_NoMemory();
    }
    *self = (Engine){.first_channel = first_channel, .channels = setup.channels};
    PyThreadState* thread = PyEval_SaveThread();
    TacetStatus status = TACET_OK;
    if (weights) {
        status = tacet_model_parse(weights, (size_t)size, &self->model);
    } else if (offline && kind < TACET_MODEL_COUNT) {
        status = tacet_model_builtin(kind, &self->model);
    }
    setup.model = self->model;
    setup.offline = offline;
    if (status == TACET_OK) {
        status = tacet_denoiser_new(&setup, &self->denoiser);
    }
    PyEval_RestoreThread(thread);
    PyObject* capsule = status == TACET_OK ? PyCapsule_New(self, capsule_name, release_capsule)
                                           : raise_status(status);
    if (!capsule) {
        engine_free(self);
    }
    return capsule;
}

static PyObject* set(PyObject* Py_UNUSED(module), PyObject* args) {
    Engine* self = NULL;
    unsigned control = 0;
    float value = 0;
    if (!PyArg_ParseTuple(args, "O&If", to_engine, &self, &control, &value)) {
        return NULL;
    }
    if (control < TACET_CONTROL_COUNT) {
        tacet_denoiser_set(self->denoiser, control, value);
    }
    Py_RETURN_NONE;
}

static PyObject* set_profiles(PyObject* Py_UNUSED(module), PyObject* args) {
    Engine* self = NULL;
    const char* text = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&y#", to_engine, &self, &text, &size)) {
        return NULL;
    }
    TacetProfileSet profiles;
    TacetTextError error;
    if (tacet_profile_parse(text, (size_t)size, &profiles, &error) != TACET_OK) {
        return raise_text_error(&error);
    }
    for (unsigned channel = 0; channel < self->channels; ++channel) {
        const size_t index = self->first_channel + channel;
        tacet_denoiser_set_profile(self->denoiser, channel,
                                   &profiles.channels[index < profiles.count ? index : 0]);
    }
    Py_RETURN_NONE;
}

static PyObject* meter(PyObject* Py_UNUSED(module), PyObject* args) {
    Engine* self = NULL;
    unsigned index = 0;
    if (!PyArg_ParseTuple(args, "O&I", to_engine, &self, &index)) {
        return NULL;
    }
    if (index >= TACET_METER_COUNT) {
        return PyErr_Format(PyExc_IndexError, "no meter %u", index);
    }
    return PyFloat_FromDouble((double)tacet_denoiser_meter(self->denoiser, index));
}

static PyObject* latency(PyObject* Py_UNUSED(module), PyObject* capsule) {
    Engine* self = NULL;
    return to_engine(capsule, &self) ? PyLong_FromSize_t(tacet_denoiser_latency(self->denoiser))
                                     : NULL;
}

static PyObject* reset(PyObject* Py_UNUSED(module), PyObject* capsule) {
    Engine* self = NULL;
    if (!to_engine(capsule, &self)) {
        return NULL;
    }
    tacet_denoiser_reset(self->denoiser);
    Py_RETURN_NONE;
}

/// Finds the engine's channels in an array of floats or doubles. On success, release `buffer`.
static bool borrow(const Engine* self, PyObject* array, int flags, Py_buffer* buffer,
                   Samples* samples) {
    if (PyObject_GetBuffer(array, buffer, PyBUF_C_CONTIGUOUS | flags) != 0) {
        return false;
    }
    const size_t size = (size_t)buffer->itemsize;
    const size_t stride = buffer->ndim == 2 ? (size_t)buffer->shape[1] : 1;
    if ((size != sizeof(float) && size != sizeof(double)) ||
        self->first_channel + self->channels > stride) {
        PyBuffer_Release(buffer);
        PyErr_SetString(PyExc_ValueError, "the array does not fit the denoiser");
        return false;
    }
    *samples = (Samples){(char*)buffer->buf + self->first_channel * size,
                         (size_t)buffer->len / size / stride, stride, self->channels,
                         size == sizeof(double)};
    return true;
}

static PyObject* learn(PyObject* Py_UNUSED(module), PyObject* args) {
    Engine* self = NULL;
    PyObject* array = NULL;
    Py_buffer buffer;
    Samples samples;
    if (!PyArg_ParseTuple(args, "O&O", to_engine, &self, &array) ||
        !borrow(self, array, 0, &buffer, &samples)) {
        return NULL;
    }
    PyThreadState* thread = PyEval_SaveThread();
    const bool has_learned = samples_learn(samples, self->denoiser);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&buffer);
    return PyBool_FromLong(has_learned);
}

static PyObject* run_pass(Pass* pass) {
    if (pass->in.frames != pass->out.frames || pass->in.stride != pass->out.stride ||
        pass->in.is_double != pass->out.is_double) {
        return PyErr_Format(PyExc_ValueError, "the arrays differ in shape or type");
    }
    while (pass->written < pass->out.frames) {
        if (pass->written > 0 && PyErr_CheckSignals() != 0) {
            return NULL;
        }
        PyThreadState* thread = PyEval_SaveThread();
        const TacetStatus status = pass_continue(pass, FRAMES_WITHOUT_GIL);
        PyEval_RestoreThread(thread);
        if (status != TACET_OK) {
            return raise_status(status);
        }
    }
    Py_RETURN_NONE;
}

static PyObject* process(PyObject* Py_UNUSED(module), PyObject* args) {
    Engine* self = NULL;
    PyObject* arrays[2] = {0};
    int is_whole = 0;
    int listens = 0;
    unsigned fade_frames = 0;
    Py_buffer buffers[2];
    Pass pass = {0};
    if (!PyArg_ParseTuple(args, "O&OO|ppI", to_engine, &self, &arrays[0], &arrays[1], &is_whole,
                          &listens, &fade_frames) ||
        !borrow(self, arrays[0], 0, &buffers[0], &pass.in)) {
        return NULL;
    }
    PyObject* result = NULL;
    if (borrow(self, arrays[1], PyBUF_WRITABLE, &buffers[1], &pass.out)) {
        pass.denoiser = self->denoiser;
        pass.is_whole = is_whole;
        pass.listens = listens;
        pass.fade_frames = fade_frames;
        result = run_pass(&pass);
        PyBuffer_Release(&buffers[1]);
    }
    PyBuffer_Release(&buffers[0]);
    return result;
}

static PyMethodDef functions[] = {
    {"new_engine", new_engine, METH_VARARGS, NULL},
    {"set", set, METH_VARARGS, NULL},
    {"set_profiles", set_profiles, METH_VARARGS, NULL},
    {"meter", meter, METH_VARARGS, NULL},
    {"latency", latency, METH_O, NULL},
    {"reset", reset, METH_O, NULL},
    {"learn", learn, METH_VARARGS, NULL},
    {"process", process, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tacet._native",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyObject* module = PyModule_Create(&definition);
    if (module &&
        (PyModule_AddFunctions(module, settings_functions) != 0 ||
         PyModule_AddStringConstant(module, "VERSION", TACET_VERSION) != 0 ||
         PyModule_AddIntConstant(module, "MIN_RATE", TACET_MIN_RATE) != 0 ||
         PyModule_AddIntConstant(module, "MAX_RATE", TACET_MAX_RATE) != 0 ||
         PyModule_AddIntConstant(module, "MAX_CHANNELS", TACET_MAX_CHANNELS) != 0 ||
         PyModule_AddIntConstant(module, "MODEL_MAX_BYTES", TACET_MODEL_MAX_BYTES) != 0)) {
        Py_CLEAR(module);
    }
    return module;
}
