"""Errors, controls, meters, threads, and the examples in the manual."""

import contextlib
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import soundfile
import tacet
from recordings import RATE, noise, noisy

SECOND = np.zeros(RATE, np.float32)


@pytest.mark.parametrize(
    ("samples", "error", "message"),
    [
        (SECOND.astype(np.int16), TypeError, "not int16; divide by 32768"),
        (SECOND.astype(complex), TypeError, "not complex128"),
        ("noisy.wav", TypeError, "samples takes float32 or float64"),
        (None, TypeError, "samples takes float32 or float64"),
        (0.5, ValueError, r"shape \(frames,\) or \(frames, channels\), not \(\)"),
        (np.zeros((9, 2, 2)), ValueError, r"not \(9, 2, 2\)"),
        (np.zeros((2, RATE)), ValueError, r"pass samples\.T"),
        (np.zeros((9, 0)), ValueError, "0 channel"),
    ],
)
def test_bad_samples_are_refused(samples, error, message):
    with pytest.raises(error, match=message):
        tacet.denoise(samples, RATE)
    with pytest.raises(error, match=message):
        tacet.Denoiser(RATE, model="voice").process(samples)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rate": 7999}, ValueError, "8000 to 192000 Hz, not 7999"),
        ({"rate": 10**400}, ValueError, "8000 to 192000 Hz"),
        ({"rate": float("nan")}, ValueError, "not nan"),
        ({"rate": "48000"}, TypeError, "not str"),
        ({"reduction": 61}, ValueError, "reduction takes a number from 0 to 60 dB"),
        ({"reduction": float("nan")}, ValueError, "reduction takes"),
        ({"reduction": True}, ValueError, "reduction takes"),
        ({"reduction": None}, TypeError, "not NoneType"),
        ({"model": "best"}, ValueError, "voice, deep, music or fine"),
        ({"reducton": 3}, TypeError, "no control 'reducton'; there are reduction"),
        ({"preset": "pod"}, ValueError, "podcast"),
        ({"preset": __file__}, ValueError, r"test_interface\.py: line 1"),
        ({"profile": __file__}, ValueError, r"test_interface\.py: "),
        ({"weights": __file__}, ValueError, r"test_interface\.py: not a"),
        ({"weights": "/dev/zero"}, ValueError, "too large"),
        ({"weights": "missing.model"}, FileNotFoundError, "missing"),
        ({"weights": 0}, TypeError, "not int"),
        ({"weights": "a.model", "model": "deep"}, ValueError, "not both"),
        ({"profile": "a.profile", "noise": SECOND}, ValueError, "not both"),
        ({"noise": SECOND}, ValueError, "half a second that is not silent"),
        ({"noise": noise(RATE, 2)}, ValueError, "noise has shape"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    arguments = {"rate": RATE} | arguments
    with pytest.raises(error, match=message):
        tacet.denoise(SECOND, **arguments)
    with pytest.raises(error, match=message):
        tacet.Denoiser(**arguments)


def test_a_stream_keeps_to_its_channels():
    for channels, error in ((0, ValueError), (65, ValueError), (1.0, TypeError)):
        with pytest.raises(error, match="channels takes"):
            tacet.Denoiser(RATE, channels)
    with pytest.raises(ValueError, match=r"1 channel\(s\) and not 2"):
        tacet.Denoiser(RATE, 2).process(SECOND)
    with pytest.raises(ValueError, match=r"3 channel\(s\) and not 2"):
        tacet.Denoiser(RATE, 2).process(noise(9, 3))


def test_every_control_starts_at_its_default_and_takes_its_limits():
    denoiser = tacet.Denoiser(np.int64(RATE))
    assert denoiser.controls == {name: info.default for name, info in tacet.CONTROLS.items()}
    for name, info in tacet.CONTROLS.items():
        for value in info.choices or (info.minimum, np.float32(info.maximum)):
            denoiser.set(**{name: value})
            assert denoiser.controls[name] == value


def test_a_refused_change_changes_nothing():
    denoiser = tacet.Denoiser(RATE, reduction=1e-5)
    before = denoiser.controls
    with pytest.raises(ValueError):
        denoiser.set(reduction=30, gate=-1)
    assert denoiser.controls == before


def test_a_change_reaches_the_sound_and_the_meters():
    denoiser = tacet.Denoiser(RATE, model="voice", reduction=0, keep_music=False)
    hiss = noise(RATE)
    assert np.std(denoiser.process(hiss)[RATE // 2 :]) > 0.009
    denoiser.set(reduction=30)
    assert np.std(denoiser.process(hiss)[RATE // 2 :]) < 0.003
    assert denoiser.meters["attenuation"] > 10


@pytest.mark.parametrize("model", tacet.CONTROLS["model"].choices)
def test_latency_is_the_delay_of_an_impulse(model):
    denoiser = tacet.Denoiser(44100, reduction=0)
    denoiser.set(model=model)
    assert np.argmax(denoiser.process(np.eye(1, 4000)[0])) == denoiser.latency


def test_other_threads_run_meanwhile():
    """With no forced switches, this thread runs only if the worker gives up the GIL."""
    denoiser = tacet.Denoiser(RATE, model="voice")
    samples = noise(RATE)
    has_run = threading.Event()
    outcome = []

    def work():
        for _ in range(2000):
            denoiser.process(samples)
            if has_run.is_set():
                outcome.append("overlapped")
                return

    worker = threading.Thread(target=work)
    with contextlib.ExitStack() as stack:
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        worker.start()
        has_run.set()
        worker.join()
    assert outcome == ["overlapped"]


def test_threads_that_share_a_denoiser_take_turns():
    block = noisy(RATE // 2)
    shared, alone = (tacet.Denoiser(RATE, model="voice") for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        results = [out.tobytes() for out in pool.map(shared.process, [block] * 16)]
    assert sorted(results) == sorted(alone.process(block).tobytes() for _ in range(16))


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    samples = noisy(2 * RATE, 2)
    soundfile.write("noisy.wav", samples, RATE)
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec("\n".join(examples), {})
    assert soundfile.info("clean.wav").frames == len(samples)
    assert soundfile.info("live.wav").frames > len(samples)
