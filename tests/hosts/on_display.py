"""Usage: on_display.py COMMAND...

Runs a command on a display of its own.
"""

import sys

from studio import open_studio

with open_studio() as studio:
    studio.start_display("1800x1100")
    print(studio.run(*sys.argv[1:]), end="")
