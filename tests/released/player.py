"""Usage: player.py PLAN PROGRAM [WORD...]. Runs a Python program, and watches its loop of frames.

PLAN is JSON: the rate `fps`, how many `frames` to play, the `inject` for some frames by number, and
`every` how many frames to save a screenshot in the current folder.
"""

import base64
import json
import runpy
import sys
from pathlib import Path

import scanstage

plan = json.loads(sys.argv[1])
frames = scanstage.Client.frames


def watched_frames(display):
    with scanstage.connect() as watcher:
        for frame in frames(display, plan["fps"]):
            if frame.number % plan["every"] == 0:
                Path(f"frame-{frame.number:03}.png").write_bytes(
                    base64.b64decode(watcher.screenshot()["data"]))
            if frame.number == plan["frames"]:
                sys.exit()
            if params := plan["inject"].get(str(frame.number)):
                watcher.call("inject", **params)
            yield frame


scanstage.Client.frames = watched_frames
sys.argv = sys.argv[2:]
sys.path[0] = str(Path(sys.argv[0]).resolve().parent)
runpy.run_path(sys.argv[0], run_name="__main__")
