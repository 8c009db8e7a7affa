"""Builds Ardour sessions around the plugin, and runs the steps of ardour.lua on them."""

import re
import wave
from pathlib import Path
from xml.etree import ElementTree

from audio import BUILD, NAMES
from rig import Rig

TICKS_A_SECOND = 282_240_000
SCRIPT = Path(__file__).resolve().with_suffix(".lua")

# The stock WAV preset has 16 bits, which would hide small differences.
EXPORT_FORMAT = """<ExportFormatSpecification name="float"
  id="7ace7000-0000-4000-8000-000000000001">
  <Encoding id="F_WAV" type="T_Sndfile" extension="wav" name="WAV" has-sample-format="true"
    channel-limit="256"/>
  <SampleRate rate="1"/>
  <SRCQuality quality="SRC_SincBest"/>
  <EncodingOptions>
    <Option name="sample-format" value="SF_Float"/>
    <Option name="dithering" value="D_None"/>
  </EncodingOptions>
</ExportFormatSpecification>"""
EXPORT_PRESET = """<ExportPreset id="7ace7000-0000-4000-8000-000000000002" name="float">
  <ExportFormat id="7ace7000-0000-4000-8000-000000000001"/>
</ExportPreset>"""


def configure(rig: Rig, name: str, text: str) -> None:
    path = rig.folder / ".config/ardour7" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def is_ardours_own_crash(status: int, said: str) -> bool:
    """It is if there is a backtrace, and the plugin is not in it."""
    frames = re.findall(r"^\S+\(.*\)\s?\[0x[0-9a-f]+\]$", said, re.MULTILINE)
    return status < 0 and bool(frames) and not any("/tacet.so" in frame for frame in frames)


def step(rig: Rig, *words: str, tries: int = 1) -> dict[str, float]:
    """Runs one step in a new process, and returns the figures that it reports."""
    preload = f"LD_PRELOAD={BUILD}/tests/hosts/backtrace.so"
    result = rig.run("env", preload, "ardour7-lua", SCRIPT, rig.folder, *words)
    if tries > 1 and is_ardours_own_crash(result.returncode, result.stderr):
        print(f"Ardour crashed outside the plugin:\n{result.stderr}")
        return step(rig, *words, tries=tries - 1)
    # Ardour may exit with 0 after an error in the script.
    assert result.returncode == 0 and "finished" in result.stdout.split(), result
    figures = re.findall(r"^([a-z ]+) = (.+)$", result.stdout, re.MULTILINE)
    return {name: float(value) for name, value in figures}


def export(rig: Rig, name: str) -> dict[str, float]:
    """Writes NAME.wav. On a busy machine Ardour 7.3 often crashes there, even with no plugin."""
    return step(rig, "export", name, tries=5)


def create_session(rig: Rig, audio: Path, kind: str) -> None:
    """Makes a session with one track, which holds the audio and the plugin."""
    configure(rig, "export/float.format", EXPORT_FORMAT)
    configure(rig, "export/float.preset", EXPORT_PRESET)
    with wave.open(str(audio)) as file:
        channels, rate = file.getnchannels(), file.getframerate()
        ticks = file.getnframes() * TICKS_A_SECOND // rate
    step(rig, "create", str(rate), str(channels))

    # Ardour's Lua shell cannot import, so the file is entered in the session by hand.
    path = rig.folder / "session/session.ardour"
    tree = ElementTree.parse(path)

    def add(tag: str, attributes: dict[str, str]) -> None:
        ElementTree.SubElement(tree.findall(f"{tag}s")[0], tag, attributes)

    region = {"id": "800000", "name": audio.stem, "type": "audio", "whole-file": "1"}
    region |= {"start": "a0", "length": f"a{ticks}@a0", "channels": str(channels)}
    for channel in range(channels):
        source = {"id": str(800001 + channel), "name": audio.name, "type": "audio", "flags": ""}
        add("Source", source | {"channel": str(channel), "origin": str(audio)})
        region[f"source-{channel}"] = region[f"master-source-{channel}"] = source["id"]
    add("Region", region)
    span = {"id": "800010", "name": "session", "start": "a0", "end": f"a{ticks}"}
    add("Location", span | {"flags": "IsSessionRange", "locked": "0"})
    tree.write(path, encoding="UTF-8", xml_declaration=True)
    if kind == "vst3":
        scanner = [
            "env",
            "LD_LIBRARY_PATH=/usr/lib/ardour7",
            "/usr/lib/ardour7/ardour-vst3-scanner",
        ]
        rig.output(*scanner, rig.folder / ".vst3/tacet.vst3")
    step(rig, "insert", kind.upper(), NAMES[str(channels)])
