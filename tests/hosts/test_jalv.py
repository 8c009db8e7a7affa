"""jalv embeds the window, and what the mouse does there reaches the running plugin."""

import random
import re
import wave
from array import array

from audio import MODEL, install
from display import LEARN, REDUCTION, find_window, load_model, mouse, start_display
from jack_server import JackServer
from rig import Program, Rig, wait_for


def meter(jalv: Program, symbol: str) -> float:
    """Returns the last value that jalv has printed for an output port."""
    values = re.findall(rf"^{symbol} += (\S+)$", "\n".join(jalv.lines()), re.MULTILINE)
    return float(values[-1]) if values else float("nan")


with Rig() as rig:
    install(rig)
    start_display(rig, "1200x800")
    JackServer(rig, "-p", "2048")
    options = ["--print-controls", "--jack-name", "tacet"]
    jalv = rig.start("stdbuf", "-oL", "jalv.gtk3", *options, "urn:tacet:mono")
    window = find_window(rig, "^Tacet panel$")
    tree = rig.output("xwininfo", "-tree", "-id", find_window(rig, "Tacet Noise Reducer Mono"))
    assert re.search(r'"Tacet panel".* 940x576', tree), tree

    # On noise alone, the attenuation follows the Reduction port.
    with wave.open(str(rig.folder / "noise.wav"), "wb") as noise:
        noise.setparams((1, 2, 48000, 0, "NONE", ""))
        noise.writeframes(array("h", random.Random(1).choices(range(-500, 500), k=240000)))
    rig.start("sndfile-jackplay", "--loop=0", "--autoconnect=tacet:in", "noise.wav")
    wait_for(lambda: meter(jalv, "attenuation") > 6, "reduction")
    mouse(
        rig,
        window,
        REDUCTION,
        "mousedown 1 mousemove_relative 0 40 mousemove_relative 0 160 mouseup 1",
    )
    wait_for(lambda: meter(jalv, "attenuation") < 0.1, "the drag to 0 dB")
    mouse(rig, window, REDUCTION, "click --repeat 2 --delay 1 1")
    wait_for(lambda: meter(jalv, "attenuation") > 6, "the double click")
    mouse(rig, window, LEARN, "click 1")
    wait_for(lambda: meter(jalv, "profile") == 1, "learning")
    load_model(rig, window, b"damaged" + MODEL.read_bytes())
    jalv.wait_to_say("Cannot load mine.model")
    assert jalv.process.poll() is None
