"""jalv embeds the window, and what the mouse does there reaches the running plugin."""

import random
import re
import wave
from array import array

from studio import Studio, open_studio, wait_for

# Places in the window, at scale 1.
REDUCTION = (129, 206)
LEARN = (316, 334)


def meter(studio: Studio, symbol: str) -> float:
    """Returns the last value that jalv has printed for an output port."""
    values = re.findall(rf"^{symbol} += (\S+)$", "\n".join(studio.lines("jalv.log")), re.MULTILINE)
    return float(values[-1]) if values else float("nan")


with open_studio() as studio:
    studio.start_display("1200x800")
    server = studio.env["JACK_DEFAULT_SERVER"]
    studio.start("jack.log", "jackd", "-r", "-S", "-n", server, "-d", "dummy", "-p", 2048)
    studio.run("jack_wait", "--wait", "--timeout", 120)
    options = ["--print-controls", "--jack-name", "tacet"]
    jalv = studio.start("jalv.log", "stdbuf", "-oL", "jalv.gtk3", *options, "urn:tacet:mono")
    window = studio.find_window("^Tacet panel$")
    tree = studio.run("xwininfo", "-tree", "-id", studio.find_window("Tacet Noise Reducer Mono"))
    assert re.search(r'"Tacet panel".* 880x540', tree), tree

    def mouse(place: tuple[int, int], actions: str) -> None:
        studio.run("xdotool", "mousemove", "--window", window, *place, *actions.split())

    # On noise alone, the attenuation follows the Reduction port.
    with wave.open(str(studio.folder / "noise.wav"), "wb") as noise:
        noise.setparams((1, 2, 48000, 0, "NONE", ""))
        noise.writeframes(array("h", random.Random(1).choices(range(-500, 500), k=240000)))
    studio.start("play.log", "sndfile-jackplay", "--loop=0", "--autoconnect=tacet:in", "noise.wav")
    wait_for("reduction", lambda: meter(studio, "attenuation") > 6)
    mouse(REDUCTION, "mousedown 1 mousemove_relative 0 40 mousemove_relative 0 160 mouseup 1")
    wait_for("the drag to 0 dB", lambda: meter(studio, "attenuation") < 0.1)
    mouse(REDUCTION, "click --repeat 2 --delay 1 1")
    wait_for("the double click", lambda: meter(studio, "attenuation") > 6)
    mouse(LEARN, "click 1")
    wait_for("learning", lambda: meter(studio, "profile") == 1)
    assert jalv.poll() is None
