"""A rig's own X display. As a program, runs its arguments on one."""

import sys

from rig import Rig, wait_for

# Places in Tacet's window, at scale 1.
REDUCTION = (129, 206)
LEARN = (316, 370)
OWN_MODEL = (690, 26)
FIRST_FILE = (560, 117)


def start_display(rig: Rig, size: str) -> None:
    options = f"-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24"
    server = rig.start("Xvfb", *options.split())
    numbers = wait_for(lambda: list(filter(str.isdigit, server.lines())), server.said)
    rig.env |= {"DISPLAY": f":{numbers[0]}", "NO_AT_BRIDGE": "1"}


def find_window(rig: Rig, name: str) -> str:
    search = ("xdotool", "search", "--onlyvisible", "--name", name)
    return wait_for(lambda: rig.run(*search).stdout.split(), name)[0]


def mouse(rig: Rig, window: str, place: tuple[int, int], actions: str) -> None:
    rig.output("xdotool", "mousemove", "--window", window, *map(str, place), *actions.split())


def load_model(rig: Rig, window: str, model: bytes) -> None:
    """Writes mine.model in the home folder, and picks it in Tacet's window."""
    (rig.folder / "mine.model").write_bytes(model)
    mouse(rig, window, OWN_MODEL, "click 1")
    mouse(rig, window, FIRST_FILE, "click 1")


if __name__ == "__main__":
    with Rig() as rig:
        start_display(rig, "1800x1100")
        print(rig.output(*sys.argv[1:]), end="")
