"""Usage: test_ardour.py lv2|vst3 CHANNELS

Headless Ardour inserts the plugin, learns, chooses `fine`, automates, saves, reopens and exports.
"""

import base64
import re
import sys

from ardour import create_session, export, step
from audio import assert_matches, install, make_noisy, stream
from rig import Rig

NONE, LEARNING, HELD = 0, 1, 2
kind, channels = sys.argv[1:]


def saved_profile(rig: Rig) -> bytes:
    if kind == "lv2":
        state = max(rig.folder.glob("session/plugins/*/*/state.ttl")).read_bytes()
    else:
        session = (rig.folder / "session/session.ardour").read_text()
        state = base64.b64decode(re.findall(r"<chunk>(.*?)</chunk>", session, re.DOTALL)[0])
    return re.findall(rb'tacet-profile[^"\0]*', state)[0]


with Rig() as rig:
    install(rig)
    make_noisy(rig, "noisy.wav", channels)
    create_session(rig, rig.folder / "noisy.wav", kind)
    seen = step(rig, "work", *(["Call"] if kind == "lv2" else []))
    if kind == "lv2":
        moments = ("at first", "while learning", "after the preset")
        assert [seen[f"profile {moment}"] for moment in moments] == [NONE, LEARNING, HELD], seen
    assert 0 < seen["latency at first"] <= 480, seen
    assert seen["latency at first"] < seen["latency with fine"] <= 1920, seen
    (rig.folder / "learned.profile").write_bytes(saved_profile(rig))

    reopened = export(rig, "cleaned")
    assert reopened["learn"] == 1 and reopened["latency"] == seen["latency with fine"], reopened
    flags = ["--preset", "call"] if kind == "lv2" else []
    flags += ["--model", "fine", "--reduction", "15", "--profile", "learned.profile"]
    stream(rig, "noisy.wav", "wanted.wav", *flags, "--gate", "0", "--dereverb", "0")
    # Reduction is automated down to 0 at 9 s. Any shift in time would fail each comparison.
    assert_matches(rig, "wanted.wav", "cleaned.wav", (0, 8.5))
    assert_matches(rig, "noisy.wav", "cleaned.wav", (10, 13))
    export(rig, "bypassed")
    assert_matches(rig, "noisy.wav", "bypassed.wav")
