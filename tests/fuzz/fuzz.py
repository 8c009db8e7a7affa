"""Usage: fuzz.py KIND FUZZER. Makes seeds of that kind, and runs the fuzzer on them.

FUZZ_SECONDS sets how long; the default is 10. An input that fails is left in the current folder.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "cli"))
import file_metadata as parts
from file_support import RATE, TACET, Format, noise, tool, write


def copy_all(pattern: str) -> None:
    for path in ROOT.glob(pattern):
        shutil.copy(path, ".")


def make_profiles() -> None:
    for channels in (1, 2):
        write("noise.wav", Format(channels=channels).wav(noise(channels * RATE)))
        tool(TACET, "learn", "noise.wav", f"{channels}.profile")
    os.remove("noise.wav")
    write("short.profile", b"tacet-profile 1\nchannel\n0 -70\n1e3 -80.5 # hum\nend\n")


def make_sounds() -> None:
    tag = parts.id3((b"TIT2", b"\0a"), (b"TXXX", b"\0R128_\0b"), (b"APIC", b"\0a\0\3b\0c"))
    chunks = [(b"bext", parts.bext(0)[:610]), (b"iXML", b"<LOUDNESS></LOUDNESS>"), *parts.cues(2)]
    write("a.wav", Format(mask=8).wav(noise(9), chunks, [parts.info(IART=b"x"), (b"id3 ", tag)]))
    for extension in ("rf64", "w64", "aiff", "caf", "flac", "opus", "mp3", "au"):
        tool(TACET, "file", "a.wav", f"a.{extension}")


SEEDERS = {
    "metadata": make_sounds,
    "model": lambda: copy_all("presets/models/*.model"),
    "preset": lambda: copy_all("presets/*.preset"),
    "profile": make_profiles,
    "state": make_profiles,
}


def main(kind: str, fuzzer: str) -> int:
    seconds = os.environ.get("FUZZ_SECONDS", "10")
    with tempfile.TemporaryDirectory() as seeds:
        with contextlib.chdir(seeds):
            SEEDERS[kind]()
        flags = [f"-max_total_time={seconds}", "-seed=1", "-verbosity=0", "-print_final_stats=1"]
        return subprocess.run([os.path.abspath(fuzzer), *flags, seeds]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
