"""Installs the built plugins in a rig, and checks a host's audio against `tacet file --stream`."""

import os
import platform
from pathlib import Path

from rig import Rig, Word

BUILD = Path(os.environ["BUILD"]).resolve()
REFERENCE = BUILD / "tests/hosts/reference"
MODEL = Path(__file__).resolve().parents[2] / "presets/models/music.model"
RATE = 48000
NAMES = {"1": "Tacet Noise Reducer Mono", "2": "Tacet Noise Reducer Stereo"}


def install(rig: Rig) -> None:
    """Links each format where `./run install` would put it."""
    places = {
        ".lv2/tacet.lv2": "lv2/tacet.lv2",
        ".clap/tacet.clap": "clap/tacet.clap",
        f".vst3/tacet.vst3/Contents/{platform.machine()}-linux/tacet.so": "vst3/tacet.so",
        ".ladspa/tacet.so": "ladspa/tacet.so",
    }
    for place, built in places.items():
        (rig.folder / place).parent.mkdir(parents=True)
        (rig.folder / place).symlink_to(BUILD / "plugin" / built)
    rig.env["LADSPA_PATH"] = str(rig.folder / ".ladspa")
    rig.env["LV2_PATH"] = f"{rig.folder}/.lv2:/usr/lib/lv2"


def make_noisy(rig: Rig, name: str, channels: str) -> None:
    """Writes 13 s at 16 bits: two of noise, and then speech in it."""
    rig.output(REFERENCE, "make", name, channels)


def stream(rig: Rig, noisy: str, name: str, *flags: Word) -> None:
    options = ["--stream", "--force", "--encoding", "float", *flags]
    rig.output(BUILD / "standalone/tacet", "file", *options, noisy, name)


def assert_matches(
    rig: Rig,
    wanted: str,
    found: str,
    seconds: tuple[float, float] = (0, 13),
    lag: int = 0,
    least_db: float = 100,
) -> None:
    """Fails unless `found`, `lag` frames late, differs by `least_db` less than the signal."""
    first, last = (str(round(second * RATE)) for second in seconds)
    match = float(rig.output(REFERENCE, "compare", wanted, found, first, last, str(lag)))
    print(f"{found} differs from {wanted} by {-match:.1f} dB")
    assert match >= least_db
