"""Measures how far `tacet file` lowers hum under speech or music.

    measure.py TACET FOLDER [--clips N] [FLAG...]

Made-up hum is added to 8 s of each recording, once as it is and once inverted. Half the difference
of the two outputs is the hum that is left. That misses any harm that both runs do alike, so the
output is also compared with the one for the recording alone. Both figures are in dB below the hum,
where the recording is within 20 dB of its loud parts: in a file over its first 3 s, and in a stream
after them.
"""

import argparse
import itertools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile

RATE = 48000
FRAMES = 8 * RATE
STEP = RATE // 50
LEVELS_DB = (0, -10, -20)
# The harmonics' fall, and the highest frequency.
SPECTRA = {"hum": (1.0, 2000), "buzz": (0.3, 4000)}
DRIFTS_HZ = (0.0, 0.2)


def read_clips(folder, count):
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".wav", ".flac", ".opus"))
    infos = [soundfile.info(path) for path in paths]
    usable = [info.name for info in infos if info.samplerate == RATE and info.frames >= FRAMES]
    for path in usable[:: max(1, len(usable) // count)][:count]:
        clip = soundfile.read(path, FRAMES, always_2d=True)[0][:, 0]
        yield 0.05 * clip / clip.std()


def make_hum(rng, nominal_hz, spectrum, drift_hz):
    """Steady hum is up to 0.2 Hz off. Drifting hum swings each way once in 20 s."""
    tilt, top_hz = SPECTRA[spectrum]
    numbers = np.arange(1, top_hz // nominal_hz + 1)
    phasors = numbers**-tilt * np.exp(2j * np.pi * rng.random(len(numbers)))
    cycle = np.pad(np.fft.irfft(np.r_[0, phasors], 1 << 14), (0, 1), "wrap")
    swing = np.sin(2 * np.pi * (np.arange(FRAMES) / RATE / 20 + rng.random()))
    hz = nominal_hz + (drift_hz * swing if drift_hz else np.full(FRAMES, rng.uniform(-0.2, 0.2)))
    hum = np.interp(np.cumsum(hz) / RATE % 1, np.linspace(0, 1, len(cycle)), cycle)
    return 0.05 * hum / hum.std()


def clean(command, samples):
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(f"{folder}/in.wav", samples, RATE, "FLOAT")
        subprocess.run([*command, "-q", f"{folder}/in.wav", f"{folder}/out.wav"], check=True)
        return soundfile.read(f"{folder}/out.wav")[0]


def measure(command, clip, hum):
    """Returns how far the hum that is left, and the whole change to the output, lie below it."""
    output = clean(command, clip + hum)
    errors = (output - clean(command, clip - hum)) / 2, output - clean(command, clip)
    power = np.mean(clip.reshape(-1, STEP) ** 2, axis=1)
    is_late = np.arange(FRAMES) >= 3 * RATE
    chosen = np.repeat(power > np.percentile(power, 90) / 100, STEP)
    chosen &= is_late if "--stream" in command else ~is_late
    return [20 * np.log10(hum[chosen].std() / error[chosen].std()) for error in errors]


def main():
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("tacet")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clips", type=int, default=16)
    args, flags = parser.parse_known_args()
    clips = list(read_clips(args.folder, args.clips))
    print("dB, median (least)       hum left  whole change")
    for mode, level_db in itertools.product(([], ["--stream"]), LEVELS_DB):
        rng = np.random.default_rng(0)
        kinds = itertools.cycle(itertools.product((50, 60), SPECTRA, DRIFTS_HZ))
        command = [args.tacet, "file", *mode, *flags]
        falls = [
            measure(command, clip, make_hum(rng, *next(kinds)) * 10 ** (level_db / 20))
            for clip in clips
        ]
        cells = (f"{np.median(column):5.1f} ({min(column):4.1f})" for column in np.transpose(falls))
        print(f"{'stream' if mode else 'file':6} hum at {level_db:3} dB    ", *cells, flush=True)


if __name__ == "__main__":
    main()
