"""Times the whole process of `tacet file` beside FFmpeg's afftdn and SoX's noisered.

Usage: file_bench.py [short] [long] [jobs] [memory]; with none, all four. Files go in TMPDIR, which
needs 5 GB for `memory`.
"""

import os
import random
import shutil
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path

from file_support import MONO, PCM, RATE, TACET, add, encode, noise, speech, tool, write

HOUR = 3600
PIECE_SECONDS = 3


def make_recording(name: str, seconds: int) -> None:
    """Writes speech and pauses under white noise, as 16-bit mono at 48 kHz."""
    voice = speech()
    voice += [0.0] * (PIECE_SECONDS * RATE - len(voice))
    piece = encode(add(voice, noise(len(voice))), PCM, 16)
    pieces = seconds // PIECE_SECONDS
    size = pieces * len(piece)
    with open(name, "wb") as file:
        file.write(b"RIFF" + struct.pack("<I", 36 + size) + MONO.wav(b"")[8:40])
        file.write(struct.pack("<I", size))
        file.writelines([piece] * pieces)
    os.sync()


def run(words: list[str]) -> tuple[float, float]:
    """Returns the wall and CPU time of a command that writes to out*, which it must make anew."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(words)}")
    Path("out.wav").unlink(missing_ok=True)
    shutil.rmtree("out", ignore_errors=True)
    return seconds, usage.ru_utime + usage.ru_stime


def race(commands: dict[str, list[str]], rounds: int) -> None:
    """Shuffles the commands in each round, so that all meet the same load and the same caches."""
    order = random.Random(1)
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name in order.sample(list(commands), len(commands)):
            times[name].append(run(commands[name]))
    medians = [
        [statistics.median(kind) for kind in zip(*runs, strict=True)] for runs in times.values()
    ]
    for name, (wall, cpu) in zip(commands, medians, strict=True):
        print(
            f"  {name:16} {1000 * wall:9.1f} ms  {wall / medians[0][0]:5.2f} x"
            f"   CPU {1000 * cpu:9.1f} ms  {cpu / medians[0][1]:5.2f} x",
            flush=True,
        )


def against_peers(seconds: int, rounds: int) -> None:
    print(f"{seconds} s of 16-bit mono at 48 kHz, median of {rounds}")
    make_recording("in.wav", seconds)
    write("noise.wav", MONO.wav(noise(RATE)))
    tool("sox", "noise.wav", "-n", "noiseprof", "noise.prof")
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-i", "in.wav", "-af", "afftdn", "out.wav"]
    commands = {
        "tacet voice": [TACET, "file", "-q", "--model=voice", "in.wav", "out.wav"],
        "tacet file": [TACET, "file", "-q", "in.wav", "out.wav"],
        "sox noisered": ["sox", "-V1", "in.wav", "out.wav", "noisered", "noise.prof", "0.2"],
        "ffmpeg afftdn": ffmpeg,
    }
    race(commands, rounds)


def jobs() -> None:
    print("40 files of one minute, median of 5")
    os.mkdir("many")
    make_recording("many/0.wav", 60)
    for i in range(1, 40):
        shutil.copy("many/0.wav", f"many/{i}.wav")
    os.sync()
    race({f"-j {n}": [TACET, "file", "-q", "many", "-o", "out", "-j", n] for n in "21"}, 5)
    print("One file of 20 minutes, median of 5")
    make_recording("in.wav", 1200)
    race({f"-j {n}": [TACET, "file", "-q", "in.wav", "out.wav", "-j", n] for n in "21"}, 5)


def memory() -> None:
    make_recording("in.wav", 6 * HOUR)
    # A child of this process would be charged with Python's own memory.
    tool("time", "-f", "%M", "-o", "kib", TACET, "file", "-qj1", "in.wav", "out.wav")
    print(f"Six hours: {int(Path('kib').read_text()) * 1024 / 1e6:.1f} MB resident at most")


def main() -> None:
    parts = {
        "short": lambda: against_peers(3, 101),
        "long": lambda: against_peers(HOUR, 3),
        "jobs": jobs,
        "memory": memory,
    }
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            parts[name]()


if __name__ == "__main__":
    main()
