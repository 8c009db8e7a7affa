"""Qtractor loads the CLAP plugin, and its window takes a typed value and a model file.

The session is saved, opened again without that file, and exported with Reduction automated.
"""

import re
import shutil
import signal
import struct
from pathlib import Path

from audio import BUILD, MODEL, RATE, assert_matches, install, make_noisy, stream
from display import ECONOMY, find_window, load_model, mouse, start_display, type_value
from jack_server import JackServer
from rig import Program, Rig, wait_for

# Qtractor makes up for latency by starting a clip early, so the clip opens with silence.
PAD = RATE // 2
# Places in Qtractor's windows.
PLUGIN = (185, 180)
TRACK_MENU = (98, 9)
MASTER_BUS = (280, 146)


def curve() -> bytes:
    """Returns Qtractor's automation file: full scale, then 0 after 20 beats, at 10 s."""
    events = bytes([0, 0xB0, 110, 127, 20 * 6, 0xB0, 110, 0, 0, 0xFF, 0x2F, 0])
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 1, 1, 6, b"MTrk", len(events)) + events


def open_session(rig: Rig) -> tuple[Program, str]:
    preload = f"LD_PRELOAD={BUILD}/tests/hosts/sequencer.so"
    program = rig.start("env", preload, "qtractor", rig.folder / "session.qtr")
    return program, find_window(rig, "session.qtr")


with Rig() as rig:
    install(rig)
    start_display(rig, "1280x900")
    JackServer(rig, "-p", "2048")
    make_noisy(rig, "noisy.wav", "2")
    rig.output("sox", "-D", "noisy.wav", "padded.wav", "pad", f"{PAD}s", f"{PAD}s")
    session = rig.folder / "session.qtr"
    shutil.copy(Path(__file__).with_name("qtractor.qtr"), session)
    (rig.folder / "curve.mid").write_bytes(curve())
    settings = rig.folder / ".config/rncbc.org/Qtractor.conf"
    settings.parent.mkdir(parents=True)
    settings.write_text("[Options]\nAudio\\ExportExt=wav\nAudio\\ExportFormat=3\n")

    qtractor, main = open_session(rig)
    mouse(rig, main, PLUGIN, "click --repeat 2 --delay 1 1")
    window = find_window(rig, "^Tacet panel$")
    load_model(rig, window, MODEL.read_bytes())
    type_value(rig, window, ECONOMY, "7.5")

    def is_saved() -> bool:
        text = session.read_text()
        # Qt writes attributes in a random order.
        if re.search(r'index="6"[^>]*>7\.5<', text) and "</session>" in text:
            return True
        qtractor.process.send_signal(signal.SIGUSR1)
        return False

    wait_for(is_saved, "the saved session", 1)
    qtractor.stop(signal.SIGKILL)
    (rig.folder / "mine.model").unlink()

    qtractor, main = open_session(rig)
    mouse(rig, main, TRACK_MENU, "click 1 key x a")
    dialog = find_window(rig, "^Export Audio")
    mouse(rig, dialog, MASTER_BUS, f"click 1 windowfocus {dialog} key Return")
    wait_for(lambda: rig.run("xwininfo", "-id", dialog).returncode != 0, "the export")

    for reduction, seconds in (("60", (0, 9)), ("0", (11, 13))):
        flags = ["--reduction", reduction, "--economy", "7.5"]
        stream(rig, "noisy.wav", "wanted.wav", "--weights", MODEL, *flags)
        assert_matches(rig, "wanted.wav", "session-export-1.wav", seconds, PAD)
