"""In a guest: plays the showcase on the manual clock, and runs a command after some turns.

usage: film.py SOCKET COMMAND. The command is given a name for the moment.
"""

import subprocess
import sys
from pathlib import Path

import scanstage
from skylance import game, scores

MOMENTS = {7: "title", 10: "iris", 16: "flight"}

with scanstage.connect(sys.argv[1]) as display:
    played = game.Game(display, scores.Table(Path("/run/scores.json")), seed=1)
    for frame in display.frames(4):
        if frame.number in MOMENTS:
            subprocess.run([sys.argv[2], f"showcase-{MOMENTS[frame.number]}"], check=True)
        if frame.number == max(MOMENTS):
            break
        if frame.number == 8:
            played.screen.time = 8  # long enough for the demo flight to begin
        played.update(frame)
