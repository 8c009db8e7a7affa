"""Usage: BUILD=build screenshot.py IMAGE.png

Takes the manual's picture of the window inside Ardour.
"""

import sys
from pathlib import Path

from ardour import configure, create_session
from audio import install, make_noisy
from display import LEARN, find_window, mouse, start_display
from rig import Rig

# With these, Ardour opens the session on its dummy sound card and asks nothing.
SETTINGS = {
    ".a7": "",
    "instant.xml": "<instant><no-memory-warning/></instant>",
    "ui_config": """<Ardour><UI>
        <Option name="check-announcements" value="0"/>
      </UI><Canvas/></Ardour>""",
    "config": """<Ardour><Config>
        <Option name="try-autostart-engine" value="1"/>
        <Option name="hide-dummy-backend" value="0"/>
        <Option name="discover-plugins-on-start" value="0"/>
      </Config><Extra><AudioMIDISetup><EngineStates>
        <State backend="None (Dummy)" driver="Normal Speed" device="Silence" input-device=""
          output-device="" sample-rate="48000" buffer-size="512" n-periods="0" input-latency="0"
          output-latency="0" input-channels="2" output-channels="2" lm-input="" lm-output=""
          active="1" use-buffered-io="0" midi-option="No MIDI I/O" lru="1"><MIDIDevices/></State>
      </EngineStates></AudioMIDISetup></Extra></Ardour>""",
}

RULERS = "timecode bbt meter tempo rangemarker transportmarker cdmarker marker cuemarker"

image = Path(sys.argv[1]).resolve()
with Rig() as rig:
    install(rig)
    make_noisy(rig, "interview.wav", "1")
    create_session(rig, rig.folder / "interview.wav", "lv2")
    for name, text in SETTINGS.items():
        configure(rig, name, text)
    session = rig.folder / "session/session.ardour"
    hidden = " ".join(f'{ruler}="0"' for ruler in RULERS.split())
    extra = f'<Extra><RulerVisibility minsec="1" {hidden}/></Extra></Session>'
    session.write_text(session.read_text().replace("</Session>", extra))

    def act(commands: str) -> None:
        rig.output("xdotool", *commands.split())

    start_display(rig, "1280x900")
    rig.start("ardour", "--no-announcements", "--no-splash", session)
    editor = find_window(rig, "session - Ardour")
    act(f"sleep 5 windowsize {editor} 1280 900 sleep 2 mousemove 600 600 key shift+e sleep 1")
    act("mousemove 200 268 click 1 sleep 1 mousemove 1182 106 click 1")  # The track; zoom to fit.
    act("mousemove 60 189 click --repeat 2 --delay 80 1")
    act(f"windowmove {find_window(rig, 'Voice: Tacet')} 226 282 sleep 1")
    window = find_window(rig, "^Tacet panel$")
    mouse(rig, window, LEARN, "click 1 mousemove 157 43 click 1 sleep 1.5")
    mouse(rig, window, LEARN, "click 1 mousemove 420 430 sleep 9.2")
    grab = f"-f x11grab -draw_mouse 0 -i {rig.env['DISPLAY']} -frames:v 1 -vf crop=1280:876:0:24"
    rig.output("ffmpeg", "-y", *grab.split(), "-pix_fmt", "rgb24", image)
