"""Audacity finds the LV2 plugin, applies it at its defaults, and exports the result."""

from audio import assert_matches, install, make_noisy, stream
from display import find_window, mouse, start_display
from rig import Rig, wait_for

# Audacity 3.2 leaves the latency in.
LAG = 480
# Its export is dithered to 16 bits.
LEAST_DB = 50
TRACK = (600, 200)

with Rig() as rig:
    install(rig)
    rig.env["LV2_PATH"] = str(rig.folder / ".lv2")  # It scans each plugin in a process of its own.
    start_display(rig, "1280x900")
    make_noisy(rig, "noisy.wav", "2")
    files = {
        ".config/audacity/audacity.cfg": f"""PrefsVersion=1.1.1r1
            [Version]
            Major=3
            Minor=2
            [GUI]
            ShowSplashScreen=0
            [Directories]
            TempDir={rig.folder}/temp
            [Update]
            DefaultUpdatesChecking=0
            UpdateNoticeShown=1
            [NewKeys]
            Macro_Tacet=F9""",
        ".local/share/audacity/Macros/Tacet.txt": f"""SelectAll:
            TacetNoiseReducerStereo:
            Export2: Filename="{rig.folder}/clean.wav" NumChannels=2""",
    }
    for name, text in files.items():
        (rig.folder / name).parent.mkdir(parents=True)
        (rig.folder / name).write_text("".join(f"{line.strip()}\n" for line in text.splitlines()))

    rig.start("audacity", "noisy.wav")
    window = find_window(rig, "^noisy$")

    def has_run_macro() -> bool:
        """It takes no keys until its import is over, nor while the macro runs."""
        if (rig.folder / "clean.wav").exists():
            return True
        mouse(rig, window, TRACK, "click 1 key F9")
        return False

    wait_for(has_run_macro, "the macro", 5)
    find_window(rig, "Long Message")
    stream(rig, "noisy.wav", "wanted.wav")
    assert_matches(rig, "wanted.wav", "clean.wav", (0, 12.9), LAG, LEAST_DB)
