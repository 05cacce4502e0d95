"""The demo script, played as stills against the real daemon."""

import itertools
import os
import shutil
import subprocess
import sys

import numpy as np
from PIL import Image

from harness import BUILD, PATIENCE, SOURCE

PLAY = SOURCE / "data/demo/play"
STILLS = ["1-title", "2-iris", "3-flight", "4-melt", "5-orbit", "6-mosaic"]


def play(script, *arguments, socket, folder):
    environment = {
        **os.environ,
        "SCANSTAGE": os.path.relpath(BUILD / "scanstage", folder),
        "SCANSTAGE_SOCKET": os.path.relpath(socket, folder),
    }
    return subprocess.run([script, *arguments], cwd=folder, env=environment, text=True,
                          capture_output=True, timeout=2 * PATIENCE)


def read(path, mode="RGB"):
    return np.array(Image.open(path).convert(mode))


def test_stills_show_each_stage_and_each_transition(start_daemon, tmp_path):
    daemon = start_daemon("--mode", "640x480", "--format", "rgb565")
    installed = shutil.copytree(SOURCE / "data", tmp_path / 'an "odd" $folder')
    played = play(installed / "demo/play", "--pictures", "my stills",
                  socket=daemon.socket_path, folder=tmp_path)
    assert played.returncode == 0, played.stderr

    stills = {path.stem: read(path) for path in sorted((tmp_path / "my stills").iterdir())}
    assert list(stills) == STILLS
    for name, still in stills.items():
        assert still.shape == (480, 640, 3), name
        assert len(Image.fromarray(still).getcolors(1 << 16)) > 40, name
        assert (np.ptp(still, axis=2) > 32).mean() > 0.1, f"{name} is grey"
    for one, other in itertools.combinations(STILLS, 2):
        assert (stills[one] != stills[other]).any(axis=2).mean() > 0.25, (one, other)

    for stage in ("1-title", "3-flight"):
        assert stills[stage].any(axis=2).mean() > 0.99, f"{stage} has holes"
    assert 0.25 < (stills["2-iris"] == stills["1-title"]).all(axis=2).mean() < 0.75
    assert (stills["6-mosaic"][:, 1:] == stills["6-mosaic"][:, :-1]).all(axis=2).mean() > 0.85


def test_it_stops_when_there_is_no_daemon(tmp_path):
    played = play(PLAY, socket=tmp_path / "absent", folder=tmp_path)
    assert played.returncode == 3
    assert "absent" in played.stderr


def test_the_art_is_what_its_script_paints(tmp_path):
    art = shutil.copytree(SOURCE / "data/art", tmp_path / "data/art",
                          ignore=shutil.ignore_patterns("*.png"),
                          copy_function=shutil.copyfile)
    art.chmod(0o700)  # `make distcheck` keeps the source read-only
    (tmp_path / "src").symlink_to(SOURCE / "src")
    subprocess.run([sys.executable, "-B", art / "make_art.py"], check=True, timeout=2 * PATIENCE)

    shipped = sorted((SOURCE / "data/art").glob("*.png"))
    assert [path.name for path in sorted(art.glob("*.png"))] == [path.name for path in shipped]
    for path in shipped:
        assert np.array_equal(read(art / path.name, "RGBA"), read(path, "RGBA")), path.name
