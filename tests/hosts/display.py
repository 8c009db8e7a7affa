"""A rig's own X display. As a program, runs its arguments on one."""

import sys

from rig import Rig, wait_for


def start_display(rig: Rig, size: str) -> None:
    options = f"-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24"
    server = rig.start("Xvfb", *options.split())
    numbers = wait_for(lambda: list(filter(str.isdigit, server.lines())), server.said)
    rig.env |= {"DISPLAY": f":{numbers[0]}", "NO_AT_BRIDGE": "1"}


def find_window(rig: Rig, name: str) -> str:
    search = ("xdotool", "search", "--onlyvisible", "--name", name)
    return wait_for(lambda: rig.run(*search).stdout.split(), name)[0]


if __name__ == "__main__":
    with Rig() as rig:
        start_display(rig, "1800x1100")
        print(rig.output(*sys.argv[1:]), end="")
