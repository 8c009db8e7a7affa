"""JACK, PulseAudio and PipeWire with no sound card, each playing the loop into a microphone."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import sound
import soundfile
from jack_server import JackServer
from rig import Program, Rig, wait_for

HERE = Path(__file__).parent
# Without real-time priority, a busy machine can hold a process back for a tenth of a second.
LONG_BUFFER = ("--buffer", "150")
PULSE_SINK = "rate=48000 format=float32le norewinds=1"
PULSE_MAPS = {1: "mono", 2: "stereo", 4: "surround-40"}
PULSE_FLOATS = ("--raw", "--format=float32le", "--rate=48000", "--channels=1")
HAS_PLAIN_PLUGIN = os.environ.get("TACET_PLAIN_PLUGIN") == "true"
HAS_PIPEWIRE = os.environ.get("TACET_PIPEWIRE") == "true"
WIREPLUMBER_PARTS = """
load_module("metadata")
device_defaults.enable()
stream_defaults.enable()
load_script("suspend-node.lua")
"""


def play_forever(rig: Rig, samples: sound.Samples, *player: str) -> Program:
    """Feeds the samples to a player of bare floats, over and over until the player ends."""
    loop = rig.folder / f"loop-{len(rig.programs)}.f32"
    samples.astype("<f4").tofile(loop)
    feeder = rig.start("sh", "-c", 'while cat "$0"; do :; done', loop, stdout=subprocess.PIPE)
    assert feeder.process.stdout
    with feeder.process.stdout as pipe:
        return rig.start(*player, stdin=pipe)


def start_mic(rig: Rig, *flags: str | Path) -> Program:
    mic = rig.start(rig.tacet, "mic", *LONG_BUFFER, *flags)
    mic.wait_to_say("Choose 'Tacet'")
    return mic


class Listener:
    """A program that records bare floats to a file."""

    def __init__(self, rig: Rig, *recorder: str) -> None:
        self.path = rig.folder / f"heard-{len(rig.programs)}.f32"
        with self.path.open("wb") as file:
            self.program = rig.start(*recorder, stdout=file)

    def frames(self) -> int:
        assert self.program.process.poll() is None, self.program.said()
        return self.path.stat().st_size // 4

    def take(
        self, seconds: float = sound.LOOP_SECONDS, after: float = 1.5, start: int | None = None
    ) -> sound.Samples:
        """Returns that much of what comes next, once it has settled, or from frame `start`."""
        start = self.frames() + int(after * sound.RATE) if start is None else start
        count = int(seconds * sound.RATE)
        wait_for(lambda: self.frames() >= start + count, "audio from the server")
        return np.fromfile(self.path, "<f4", count, offset=4 * start).astype(np.float64)

    def expect(self, check: Callable[[sound.Samples], None]) -> None:
        """A busy machine can break up one stretch of sound, so the check gets a few."""
        for _ in range(3):
            with contextlib.suppress(AssertionError):
                return check(self.take())
        return check(self.take())


class Jack(JackServer):
    def __init__(
        self, rig: Rig, rate: int = sound.RATE, period: int = 256, inputs: int = 2
    ) -> None:
        super().__init__(rig, "-r", str(rate), "-p", str(period), "-C", str(inputs))

    def feed(self, *ports: str) -> None:
        """Plays the loop into the ports."""
        self.rig.start(
            "sndfile-jackplay", "--loop=0", sound.write_loop(self.rig.folder / "loop.wav")
        )
        for port in ports:
            words = ("jack_connect", "jackplay:out_1", port)
            wait_for(lambda: self.rig.run(*words).returncode == 0, port)  # noqa: B023

    def record(self, seconds: int, *ports: str) -> list[sound.Samples]:
        path = self.rig.folder / "jack.wav"
        self.rig.output(
            "jack_rec", "-f", path, "-d", str(seconds), "-b", "32", "-B", "1000000", *ports
        )
        # Its ports may be connected in different cycles.
        return list(soundfile.read(path, start=4096, always_2d=True)[0].T)


class Pulse:
    """The sink `speakers`, and microphones that can be plugged in and out."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.modules: dict[str, list[str]] = {}
        rig.set_alsa("pcm.!default { type pulse }")
        self.start()

    def start(self) -> None:
        socket = self.rig.env["PULSE_SERVER"].removeprefix("unix:")
        self.server = self.rig.start(
            "pulseaudio",
            *("-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
            *("--realtime=no", "--high-priority=no", "--disable-shm=yes"),
            *("-L", f"module-native-protocol-unix socket={socket}"),
            *("-L", f"module-null-sink sink_name=speakers channels=1 {PULSE_SINK}"),
        )
        wait_for(
            lambda: self.rig.run("pactl", "set-default-sink", "speakers").returncode == 0,
            "PulseAudio",
        )

    def plug(self, name: str, description: str, channels: int = 1, only: str = "") -> None:
        """Adds a microphone that hears the loop, on one channel `only` if that is named, and makes
        it the default."""
        sink = f"room{len(self.rig.programs)}"
        shape = (f"channel_map={PULSE_MAPS[channels]}", *PULSE_SINK.split())
        self.rig.output("pactl", "load-module", "module-null-sink", f"sink_name={sink}", *shape)
        self.modules[name] = self.rig.output(
            *("pactl", "load-module", "module-remap-source", f"master={sink}.monitor"),
            *(f"source_name={name}", f"source_properties='device.description=\"{description}\"'"),
        ).split()
        self.make_default(name)
        placing = (f"--channel-map={only}", "--no-remix") if only else ()
        play_forever(
            self.rig,
            sound.noisy(),
            "pacat",
            "-d",
            sink,
            "--latency-msec=300",
            *PULSE_FLOATS,
            *placing,
        )

    def unplug(self, name: str) -> None:
        self.rig.output("pactl", "unload-module", *self.modules.pop(name))

    def make_default(self, name: str) -> None:
        self.rig.output("pactl", "set-default-source", name)

    def play_tone(self) -> None:
        """Plays it on the speakers, or wherever the server then moves it."""
        play_forever(self.rig, sound.tone(), "pacat", "--latency-msec=300", *PULSE_FLOATS)

    def listen(self, source: str) -> Listener:
        return Listener(self.rig, "parec", "-d", source, "--latency-msec=50", *PULSE_FLOATS)

    def sources(self) -> dict[str, str]:
        """Descriptions by name."""
        listing = json.loads(self.rig.output("pactl", "-f", "json", "list", "sources"))
        return {source["name"]: source["description"] for source in listing}

    def contents(self) -> str:
        return self.rig.output("pactl", "list", "short", "modules")

    def is_in_use(self, name: str) -> bool:
        listing = json.loads(self.rig.output("pactl", "-f", "json", "list", "sources"))
        number = next(source["index"] for source in listing if source["name"] == name)
        recorders = self.rig.output("pactl", "list", "short", "source-outputs").splitlines()
        return any(line.split()[1] == str(number) for line in recorders)


class PipeWire:
    """With WirePlumber's linking policy, and none of its hardware monitors."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.devices: dict[str, list[Program]] = {}
        self.server = rig.start("pipewire", "-c", HERE / "pipewire.conf")
        wait_for(lambda: rig.run("pw-cli", "info", "0").returncode == 0, "PipeWire")
        self.raw = ("--raw",) if "--raw" in rig.run("pw-record", "--help").stdout else ()
        if Path("/usr/share/wireplumber/main.lua.d").exists():
            scripts = rig.folder / ".config/wireplumber"
            for folder, text in ("main.lua.d", WIREPLUMBER_PARTS), ("bluetooth.lua.d", ""):
                (scripts / folder).mkdir(parents=True)
                (scripts / folder / "90-enable-all.lua").write_text(text)
            rig.start("wireplumber")
        else:
            rig.start("wireplumber", "--profile", "policy")
        wait_for(lambda: '"default"' in rig.output("pw-metadata"), "WirePlumber")

    def floats(self, channels: int = 1) -> tuple[str, ...]:
        return (*self.raw, "--format=f32", "--rate=48000", f"--channels={channels}", "-")

    def serve_alsa(self) -> None:
        """Makes ALSA's default lead here, through PulseAudio's protocol. Debian cannot install
        ALSA's `pipewire` plugin beside PulseAudio, so that is used only where it is found."""
        if any(Path("/usr/lib").glob("*/alsa-lib/libasound_module_pcm_pipewire.so")):
            self.rig.set_alsa("pcm.!default { type pipewire }")
            return
        socket = self.rig.env["PULSE_SERVER"].removeprefix("unix:")
        conf = self.rig.folder / "pulse.conf"
        conf.write_text((HERE / "pipewire-pulse.conf").read_text().replace("SOCKET", socket))
        self.rig.start("pipewire", "-c", conf)
        wait_for(lambda: self.rig.run("pactl", "info").returncode == 0, "PipeWire's PulseAudio")
        self.rig.set_alsa("pcm.!default { type pulse }")

    def add_node(self, name: str, media_class: str, priority: int) -> None:
        properties = (
            f"factory.name = support.null-audio-sink node.name = {name} node.description = {name} "
            f"media.class = {media_class} priority.session = {priority} "
            "audio.position = [ MONO ] object.linger = true"
        )
        self.rig.output("pw-cli", "create-node", "adapter", f"{{ {properties} }}")
        wait_for(lambda: f"'{name}'" in self.contents(), name)

    def play_tone(self) -> None:
        """Adds the sink `speakers`, ranked as a sound card's is, and plays it there."""
        self.add_node("speakers", "Audio/Sink", 1000)
        play_forever(self.rig, sound.tone(), "pw-play", "--target=speakers", *self.floats())

    def plug(
        self,
        name: str,
        description: str,
        channels: int = 1,
        only: str = "",
        is_silent: bool = False,
    ) -> None:
        """Adds a microphone that hears the loop, on one channel `only` if that is named, and makes
        it the default."""
        room = f"room{len(self.rig.programs)}"
        source = {"media.class": "Audio/Source", "node.name": name, "node.description": description}
        device = self.rig.start(
            *("pw-loopback", "-c", str(channels)),
            *("-m", "[ MONO ]" if channels == 1 else "[ FL FR ]"),
            f"--capture-props={{ media.class = Audio/Sink node.name = {room} }}",
            f"--playback-props={json.dumps(source, ensure_ascii=False)}",
        )
        wait_for(lambda: name in self.sources(), name)
        self.devices[name] = [device]
        if not is_silent:
            sides = [only in ("", side) for side in ("front-left", "front-right")][:channels]
            player = ("pw-play", f"--target={room}", *self.floats(channels))
            samples = np.outer(sound.noisy(), sides)
            self.devices[name].insert(0, play_forever(self.rig, samples, *player))
        self.make_default(name)

    def make_default(self, name: str) -> None:
        choice = json.dumps({"name": name}, ensure_ascii=False)
        self.rig.output(
            "pw-metadata", "0", "default.configured.audio.source", choice, "Spa:String:JSON"
        )
        words = ("pw-metadata", "0", "default.audio.source")
        wait_for(lambda: f'"{name[:3]}' in self.rig.output(*words), "the default source")

    def unplug(self, name: str) -> None:
        for program in self.devices.pop(name):
            program.stop(signal.SIGKILL)

    def listen(self, source: str) -> Listener:
        return Listener(self.rig, "pw-record", f"--target={source}", *self.floats())

    def load_configuration(self, text: str) -> None:
        """Runs what `tacet mic --print-config` printed."""
        host = self.rig.folder / ".config/pipewire/host.conf"
        host.with_suffix(".conf.d").mkdir(parents=True)
        host.with_suffix(".conf.d").joinpath("tacet.conf").write_text(text)
        shutil.copy("/usr/share/pipewire/client.conf", host)
        self.rig.env["LV2_PATH"] = str(self.rig.tacet.parent / "../plugin/lv2")
        self.rig.start("pipewire", "-c", "host.conf")
        wait_for(lambda: "tacet" in self.sources(), "the source")

    def objects(self, kind: str) -> list[Any]:
        # pw-dump prints a further array for whatever changes while it runs.
        dump = json.JSONDecoder().raw_decode(self.rig.output("pw-dump", "-N"))[0]
        return [item for item in dump if item.get("type") == f"PipeWire:Interface:{kind}"]

    def sources(self) -> dict[str, str]:
        """Descriptions by name."""
        nodes = (node["info"]["props"] for node in self.objects("Node"))
        return {
            node["node.name"]: node["node.description"]
            for node in nodes
            if node.get("media.class") == "Audio/Source"
        }

    def contents(self) -> str:
        return str(sorted(node["info"]["props"]["node.name"] for node in self.objects("Node")))
