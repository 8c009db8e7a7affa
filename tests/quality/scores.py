"""Measures of cleaned audio against its original. Nothing is realigned."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pesq import pesq as p862
from signals import RATE, Signal, resample

PESQ_RATE = 16000
EPS = 1e-12


def si_sdr(clean: Signal, output: Signal) -> float:
    clean, output = clean - clean.mean(), output - output.mean()
    target = clean * (clean @ output) / (clean @ clean)
    return float(10 * np.log10((target @ target + EPS) / (np.sum((output - target) ** 2) + EPS)))


def stoi(clean: Signal, output: Signal) -> float:
    """Short-time objective intelligibility (Taal, Hendriks, Heusdens and Jensen, 2011)."""
    window = np.hanning(258)[1:-1]

    def frames(x: Signal) -> Signal:
        return sliding_window_view(x[:-1], 256)[::128] * window

    pair = [frames(resample(x, PESQ_RATE, 10000)) for x in (clean, output)]
    level = 20 * np.log10(np.linalg.norm(pair[0], axis=1) + EPS)
    active = level > level.max() - 40
    edges = np.rint(150 * 2 ** ((2 * np.arange(16) - 1) / 6) * 512 / 10000).astype(int)

    def envelopes(framed: Signal) -> Signal:
        kept = framed[active]
        joined = np.pad(kept[:, :128].ravel(), (0, 128)) + np.pad(kept[:, 128:].ravel(), (128, 0))
        power = np.abs(np.fft.rfft(frames(joined), 512)) ** 2
        bands = np.sqrt(np.add.reduceat(power, edges, axis=1)[:, :-1])
        return sliding_window_view(bands, 30, axis=0)

    def norm(x: Signal) -> Signal:
        return np.asarray(np.linalg.norm(x, axis=-1, keepdims=True) + EPS)

    x, y = map(envelopes, pair)
    y = np.minimum(y * norm(x) / norm(y), x * (1 + 10 ** (15 / 20)))
    x, y = (v - v.mean(axis=-1, keepdims=True) for v in (x, y))
    return float(np.mean(np.sum(x / norm(x) * y / norm(y), axis=-1)))


def pesq(clean: Signal, output: Signal) -> float:
    """Wide-band PESQ. It is made for sentences, so a long recording is scored in parts."""
    parts = max(1, len(clean) // (10 * PESQ_RATE))
    pairs = zip(np.array_split(clean, parts), np.array_split(output, parts), strict=True)
    return float(np.mean([p862(PESQ_RATE, x, y, "wb") for x, y in pairs]))


def wide_band(clean: Signal, output: Signal, rate: int = RATE) -> tuple[Signal, Signal]:
    """Returns both at the rate that PESQ, STOI and SI-SDR are taken at."""
    return resample(clean, rate, PESQ_RATE), resample(output, rate, PESQ_RATE)


def band_powers(samples: Signal, edges_hz: list[int]) -> Signal:
    power = np.abs(np.fft.rfft(samples)) ** 2
    bins = np.array(edges_hz) * len(samples) // RATE
    return np.asarray(np.add.reduceat(power, bins)[:-1] + EPS)


def treble_error_db(clean: Signal, output: Signal) -> float:
    """The error from 8 to 20 kHz, over the clean power at all frequencies."""
    error = band_powers(output - clean, [8000, 20000]) / band_powers(clean, [0, 20000])
    return float(10 * np.log10(error[0]))


def kept_db(clean: Signal, output: Signal) -> float:
    """How much of `clean` is in `output`. Noise that is left does not count towards it."""
    return float(20 * np.log10(max(float(clean @ output / (clean @ clean)), 1e-5)))
