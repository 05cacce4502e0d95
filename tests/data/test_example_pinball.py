"""The pinball example, driven by its own script. Its `sleep` steps the clock."""

import os
import re
import shutil
import subprocess

from harness import BUILD, PATIENCE, SOURCE

SLEEP = """#!/bin/sh
"$SCANSTAGE" step "$(echo "$1" | awk '{ print $1 * 1000 }')" >/dev/null
"""


def test_awards_play_in_turn_and_no_point_is_lost(start_daemon, tmp_path):
    daemon = start_daemon("--mode", "512x128")
    daemon.call("subscribe", events=["push_started"])
    (tmp_path / "sleep").write_text(SLEEP)
    (tmp_path / "sleep").chmod(0o755)
    subprocess.run([SOURCE / "data/examples/pinball/play"], check=True, timeout=PATIENCE,
                   env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}",
                        "SCANSTAGE": str(BUILD / "scanstage"),
                        "SCANSTAGE_SOCKET": str(daemon.socket_path)})
    daemon.call("step", ms=2000)
    assert [event["params"]["stage"] for event in daemon.take_events()] == [
        "award", "multiball", "award"]
    assert daemon.call("vars")["score"] == 2_130_750

    dots = daemon.screenshot().reshape(32, 4, 128, 4, 3).sum(axis=4, dtype=int)
    middles, corners = dots[:, 1, :, 1], dots[:, 0, :, 0]
    assert (middles > corners).all() and (middles > 300).sum() > 300


def test_the_guides_requests_work_in_a_copy(start_daemon, tmp_path):
    daemon = start_daemon("--mode", "512x128")
    daemon.call("subscribe", events=["push_started"])
    lines = re.search(r"^```sh\n(scanstage .*?)^```", (SOURCE / "docs/pinball.md").read_text(),
                      re.MULTILINE | re.DOTALL)[1]
    subprocess.run(["sh", "-ec", lines], check=True, timeout=PATIENCE,
                   cwd=shutil.copytree(SOURCE / "data/examples/pinball", tmp_path / "copy"),
                   env={**os.environ, "PATH": f"{BUILD}:{os.defpath}",
                        "SCANSTAGE_SOCKET": str(daemon.socket_path)})
    daemon.call("step", ms=4000)
    assert [event["params"]["stage"] for event in daemon.take_events()] == ["award", "multiball"]
    assert daemon.call("vars")["score"] == 5000
