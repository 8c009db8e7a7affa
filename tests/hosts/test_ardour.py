"""Usage: test_ardour.py REFERENCE CHANNELS

Headless Ardour inserts the plugin, learns, loads a preset, saves, reopens and exports.
"""

import re
import sys

from ardour import create_session, step
from studio import open_studio

NONE, LEARNING, HELD = 0, 1, 2
reference, channels = sys.argv[1:]

with open_studio() as studio:
    studio.run(reference, "make", "noisy.wav", channels)
    create_session(studio, studio.folder / "noisy.wav")
    seen = step(studio, "work", "Podcast")
    assert seen == {
        "profile at first": NONE,
        "profile while learning": LEARNING,
        "profile after the preset": HELD,
    }, seen
    state = max(studio.folder.glob("session/plugins/*/*/state.ttl"))
    (profile,) = re.findall(r'"""(tacet-profile.*?)"""', state.read_text(), re.DOTALL)

    reopened = step(studio, "export")
    assert reopened["learn"] == 1 and reopened["profile"] == HELD, reopened
    assert 0 < reopened["latency"] <= 480, reopened
    print(studio.run(reference, "compare", "noisy.wav", "bypassed.wav"), end="")
    print(studio.run(reference, "compare", "noisy.wav", "cleaned.wav", "podcast", profile), end="")
