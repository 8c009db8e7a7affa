"""Usage: test_command_lines.py MANUAL

Runs the manual's lines for GStreamer, FFmpeg, mpv, SoX, melt and PulseAudio, as they are written.
"""

import re
import sys
from pathlib import Path

from audio import assert_matches, install, make_noisy, stream
from rig import Rig, wait_for

# Through 16 bits, and through AAC.
PCM_DB, LOSSY_DB = 50, 12
LAG = 480


def manual_lines() -> list[str]:
    blocks = re.findall(r"```sh\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
    return "".join(blocks).replace("\\\n", "").splitlines()


def check_file_line(rig: Rig, line: str) -> None:
    print(line)
    program = line.split()[0]
    if program == "mpv":
        line += " --no-config --ao=pcm --ao-pcm-file=clean.wav"
    (output,) = re.findall(r"clean\.\w+", line)
    flags = ["--reduction", "15"] if "15" in line else []
    is_stereo = "stereo" in line or program == "melt"
    make_noisy(rig, "noisy.wav", "2" if is_stereo else "1")
    stream(rig, "noisy.wav", "wanted.wav", *flags)
    rig.output("sh", "-c", line)
    rig.output("ffmpeg", "-y", "-i", output, "-c:a", "pcm_f32le", "found.wav")
    (rig.folder / output).unlink()
    lag = 0 if "latency=1" in line or " -l " in line else LAG
    least_db = LOSSY_DB if output.endswith("m4a") else PCM_DB
    assert_matches(rig, "wanted.wav", "found.wav", (0, 12.9), lag, least_db)
    # A plugin that did nothing would pass the lossy bound on speech, but not on the noise alone.
    assert_matches(rig, "wanted.wav", "found.wav", (1, 1.9), lag, 0)


def check_pulseaudio_line(rig: Rig, line: str) -> None:
    """Plays noise into the filter, and finds it 15 dB down at the speakers."""
    modules = [
        f"module-native-protocol-unix socket={rig.folder}/pulse-socket",
        "module-null-sink sink_name=speakers rate=48000 channels=1 format=float32le",
    ]
    loads = [word for module in modules for word in ("-L", module)]
    rig.start("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *loads)
    wait_for(lambda: rig.run("pactl", "info").returncode == 0, "PulseAudio")
    rig.output("sh", "-c", line)
    noise = "-R -n -r 48000 -b 16 noise.wav synth 100 whitenoise vol 0.03"
    rig.output("sox", *noise.split())
    rig.start("paplay", "-d", "tacet", "noise.wav")

    def is_cleaned() -> bool:
        record = "parec -d speakers.monitor --latency-msec=100 --format=float32le --channels=1"
        stats = "head -c 96000 | sox -t f32 -r 48000 -c 1 - -n stats 2>&1"
        said = rig.output("sh", "-c", f"{record} --rate=48000 | {stats}")
        return abs(float(re.findall(r"RMS lev dB +(\S+)", said)[0]) - (-35.2 - 15)) < 1.5

    wait_for(is_cleaned, "cleaned noise")


with Rig() as rig:
    install(rig)
    lines = manual_lines()
    programs = {line.split()[0] for line in lines}
    assert programs >= {"ffmpeg", "gst-launch-1.0", "melt", "mpv", "pactl", "sox"}, programs
    for line in lines:
        (check_pulseaudio_line if line.startswith("pactl") else check_file_line)(rig, line)
