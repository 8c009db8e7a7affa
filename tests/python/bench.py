"""Times the package beside the same calls from C, on a minute of noisy speech.

Each figure is the least CPU time of several rounds, taken in turn, and includes making the
denoiser. C is given its channels already apart, as floats, and an output that already exists.
Further arguments pick models.
"""

import ctypes
import sys
import time

import numpy as np
import tacet
from recordings import RATE, noisy

ROUNDS = 7
MODELS = tacet.CONTROLS["model"].choices
# Channels, type and block size; a block of 0 is the whole recording.
CASES = [
    (1, "float32", 0),
    (2, "float32", 0),
    (1, "float64", 0),
    (1, "float32", 4800),
    (1, "float32", 480),
]


def compare(library, model, channels, dtype, block):
    samples = noisy(60 * RATE, channels).astype(dtype)
    planes = np.ascontiguousarray(samples.T, np.float32)
    out = np.ones_like(planes)

    def in_c():
        sizes = map(ctypes.c_size_t, (len(samples), block))
        kind, rate = MODELS.index(model), ctypes.c_double(RATE)
        assert library.clean(kind, rate, channels, *sizes, planes.ctypes, out.ctypes)

    def in_python():
        if block == 0:
            tacet.denoise(samples, RATE, model=model)
            return
        denoiser = tacet.Denoiser(RATE, channels, model=model)
        for start in range(0, len(samples), block):
            denoiser.process(samples[start : start + block])

    return np.min([[cpu_ms(in_c), cpu_ms(in_python)] for _ in range(ROUNDS)], axis=0)


def cpu_ms(function):
    start = time.process_time()
    function()
    return 1000 * (time.process_time() - start)


def main():
    library = ctypes.CDLL(sys.argv[1])
    library.clean.restype = ctypes.c_bool
    print("model  channels  type     block     C, ms  Python, ms   extra")
    for model in sys.argv[2:] or ("voice", "deep", "fine"):
        for channels, dtype, block in CASES:
            c_ms, python_ms = compare(library, model, channels, dtype, block)
            print(
                f"{model:6} {channels:8}  {dtype}  {block or 'whole':>5} {c_ms:9.1f}"
                f" {python_ms:11.1f} {python_ms / c_ms - 1:7.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
