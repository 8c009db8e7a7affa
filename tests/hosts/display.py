"""A rig's own X display. As a program, runs its arguments on one."""

import re
import sys

from rig import Rig, wait_for

# Places in Tacet's window, at scale 1.
REDUCTION = (129, 206)
ECONOMY = (205, 398)
LEARN = (316, 370)
OWN_MODEL = (690, 26)
FIRST_FILE = (560, 117)


def start_display(rig: Rig, size: str) -> None:
    options = f"-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24"
    server = rig.start("Xvfb", *options.split())
    numbers = wait_for(lambda: list(filter(str.isdigit, server.lines())), server.said)
    rig.env |= {"DISPLAY": f":{numbers[0]}", "NO_AT_BRIDGE": "1"}


def find_window(rig: Rig, name: str) -> str:
    """Waits for a window to show. xdotool's own search misses titles that are not ASCII."""

    def find() -> list[str]:
        tree = rig.run("xwininfo", "-root", "-tree").stdout
        windows = re.findall(r'^ +(0x\w+) "(.*?)": ', tree, re.MULTILINE)
        named = [window for window, title in windows if re.search(name, title)]
        return [one for one in named if "IsViewable" in rig.run("xwininfo", "-id", one).stdout]

    return wait_for(find, name, 0.3)[0]


def mouse(rig: Rig, window: str, place: tuple[int, int], actions: str) -> None:
    rig.output("xdotool", "mousemove", "--window", window, *map(str, place), *actions.split())


def type_value(rig: Rig, window: str, knob: tuple[int, int], text: str) -> None:
    mouse(rig, window, knob, "click 3")
    focus = ("xdotool", "getwindowfocus", "-f")
    wait_for(lambda: rig.run(*focus).stdout.strip() == str(int(window, 16)), "the keyboard")
    rig.output("xdotool", "type", text)
    rig.output("xdotool", "key", "Return")


def load_model(rig: Rig, window: str, model: bytes) -> None:
    """Writes mine.model in the home folder, and picks it in Tacet's window."""
    (rig.folder / "mine.model").write_bytes(model)
    mouse(rig, window, OWN_MODEL, "click 1")
    mouse(rig, window, FIRST_FILE, "click 1")


if __name__ == "__main__":
    with Rig() as rig:
        start_display(rig, "1800x1100")
        print(rig.output(*sys.argv[1:]), end="")
