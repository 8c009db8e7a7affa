"""Runs the peers that install from packages, and takes their delays out."""

import ctypes
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.signal import butter, correlate, sosfilt
from signals import RATE, Signal

Cleaner = Callable[[Signal], Signal]
MAX_DELAY = RATE // 10


class Peer(ctypes.Structure):
    """As in tests/bench/peers.h."""

    _fields_ = (
        ("block_frames", ctypes.c_size_t),
        ("create", ctypes.CFUNCTYPE(ctypes.c_void_p)),
        ("process", ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)),
        ("destroy", ctypes.CFUNCTYPE(None, ctypes.c_void_p)),
    )


def run_library(peer: Peer, sixteen_bit: bool, noisy: Signal) -> Signal:
    scale = 32767 if sixteen_bit else 1
    scaled = np.clip(noisy, -1, 1) * scale
    samples = np.rint(scaled).astype(np.int16) if sixteen_bit else scaled.astype(np.float32)
    state = peer.create()
    for start in range(0, len(samples) - peer.block_frames + 1, peer.block_frames):
        peer.process(state, samples[start:].ctypes.data)
    peer.destroy(state)
    return samples.astype(np.float64) / scale


def run_ffmpeg(options: str, noisy: Signal) -> Signal:
    raw = ["-f", "f32le", "-ar", str(RATE), "-ac", "1"]
    command = ["ffmpeg", "-v", "error", *raw, "-i", "-", "-af", options, *raw, "-"]
    data = noisy.astype(np.float32).tobytes()
    result = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True)
    return np.frombuffer(result.stdout, np.float32).astype(np.float64)


def aligned(cleaner: Cleaner) -> Cleaner:
    """Measures the delay once, on bursts in the band of speech, which every peer lets through."""
    band = butter(2, [100, 2000], "bandpass", fs=RATE, output="sos")
    bursts = sosfilt(band, np.random.default_rng(0).normal(0, 0.3, 4 * RATE))
    bursts *= np.arange(len(bursts)) % (RATE // 2) > 0.4 * RATE
    delay = int(np.argmax(correlate(cleaner(np.pad(bursts, (0, MAX_DELAY))), bursts, "valid")))
    return lambda noisy: cleaner(np.pad(noisy, (0, 2 * MAX_DELAY)))[delay : delay + len(noisy)]


def peers(build: Path) -> dict[str, Cleaner]:
    library = ctypes.CDLL(str(build.resolve() / "tests/bench/libpeers.so"))
    cleaners: dict[str, Cleaner] = {
        "SpeexDSP": partial(run_library, Peer.in_dll(library, "peer_speexdsp"), True),
        "WebRTC, high": partial(run_library, Peer.in_dll(library, "peer_webrtc"), False),
        "afftdn": partial(run_ffmpeg, "afftdn"),
        "afftdn, tracking, 22 dB": partial(run_ffmpeg, "afftdn=nr=22:nf=-30:tn=1"),
    }
    return {name: aligned(cleaner) for name, cleaner in cleaners.items()}
