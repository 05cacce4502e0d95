"""The orbit example, started by its own script."""

import os
import subprocess

import numpy as np
from pytest import approx

from cameras import project, read
from harness import BUILD, PATIENCE, SOURCE, assert_same_picture

CAMERA = "orbit/camera"


def test_the_camera_circles_the_crystal_and_comes_back(daemon, tmp_path):
    subprocess.run([SOURCE / "data/examples/orbit/play"], check=True, cwd=tmp_path,
                   timeout=PATIENCE, env={**os.environ, "SCANSTAGE": str(BUILD / "scanstage"),
                                          "SCANSTAGE_SOCKET": str(daemon.socket_path)})
    first = previous = daemon.screenshot()
    center = project(daemon, 0, 0, 0, camera=CAMERA)
    for eye in ((-200, 0), (0, 200), (200, 0), (0, -200)):
        daemon.call("step", ms=6000)
        assert read(daemon, "x", "z", path=CAMERA) == approx(eye, abs=1e-6)
        assert project(daemon, 0, 0, 0, camera=CAMERA) == approx(center)
        stats = daemon.call("stats")
        assert stats["drawn"] > 15 and stats["culled"] > 5

        picture = daemon.screenshot()
        assert (picture != previous).any(axis=2).mean() > 0.25
        sky, floor = np.median(picture[:10], axis=(0, 1)), np.median(picture[-40:], axis=(0, 1))
        assert (sky.argmax(), floor.argmax()) == (2, 1), "a blue sky over a green floor"
        previous = picture
    assert_same_picture(previous, first)
