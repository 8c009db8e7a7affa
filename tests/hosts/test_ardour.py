"""Usage: test_ardour.py REFERENCE CHANNELS

Headless Ardour inserts the plugin, learns, loads a preset, saves, reopens and exports.
"""

import re
import sys

from ardour import create_session, export, step
from rig import Rig

NONE, LEARNING, HELD = 0, 1, 2
reference, channels = sys.argv[1:]

with Rig() as rig:
    rig.output(reference, "make", "noisy.wav", channels)
    create_session(rig, rig.folder / "noisy.wav")
    seen = step(rig, "work", "Podcast")
    assert seen == {
        "profile at first": NONE,
        "profile while learning": LEARNING,
        "profile after the preset": HELD,
    }, seen
    state = max(rig.folder.glob("session/plugins/*/*/state.ttl"))
    (profile,) = re.findall(r'"""(tacet-profile.*?)"""', state.read_text(), re.DOTALL)

    reopened = export(rig, "cleaned")
    assert reopened["learn"] == 1 and reopened["profile"] == HELD, reopened
    assert 0 < reopened["latency"] <= 480, reopened
    export(rig, "bypassed")
    print(rig.output(reference, "compare", "noisy.wav", "bypassed.wav"), end="")
    print(rig.output(reference, "compare", "noisy.wav", "cleaned.wav", "podcast", profile), end="")
