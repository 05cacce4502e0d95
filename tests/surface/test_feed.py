"""`scanstage feed`."""

import shutil
import subprocess
import time

import numpy as np
import pytest

from command import COMMAND, Shell
from harness import PATIENCE, assert_same_picture, noise, wait_until
from nodes import rect
from oracle import screen
from surfaces import number_in, numbered, shared_with, surface, xrgb

pytestmark = pytest.mark.reuses_daemon

FEED = ("feed", "s/n", "16x8", "xrgb8888")
# Of FFmpeg's name, and how far from the source its round trip may be.
FORMATS = {"rgb565le": 12, "bgr0": 0, "bgra": 0, "rgba": 0, "rgb24": 0, "bgr24": 0, "rgb0": 0,
           "argb": 0, "abgr": 0, "pal8": 90, "yuv420p": 6, "yuvj420p": 6, "yuv422p": 6,
           "yuv444p": 3, "nv12": 6, "yuva420p": 6}


def frames(*numbers):
    return b"".join(xrgb(numbered(number)).tobytes() for number in numbers)


def showing(daemon):
    return number_in(daemon.screenshot()[:8, :16])


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """A gradient with odd sides, and a folder of what FFmpeg makes of two frames of it."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    folder = tmp_path_factory.mktemp("raw")
    y, x = np.mgrid[:45, :61]
    picture = np.dstack([230 - 2 * x, 40 + 2 * y, 60 + x + y]).astype(np.uint8)
    outputs = [word for name in FORMATS
               for word in ("-pix_fmt", name, "-f", "rawvideo", folder / name)]
    subprocess.run(["ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "61x45",
                    "-i", "-", *outputs], input=(255 - picture).tobytes() + picture.tobytes(),
                   check=True)
    return picture, folder


@pytest.mark.parametrize("format", FORMATS)
def test_what_ffmpeg_writes(daemon, shell, converted, format):
    picture, folder = converted
    daemon.show_stage()
    shell("feed", "s/n", "61x45", format, stdin=(folder / format).read_bytes())
    # FFmpeg takes the colour of an odd last column partly from beyond the edge.
    seen, picture = daemon.screenshot()[:45, :60], picture[:, :60]
    assert_same_picture(seen, picture, FORMATS[format])
    assert np.abs((seen.astype(int) - picture).mean(axis=(0, 1))).max() < 5


def test_a_missing_stage_is_made_and_shown(daemon, shell):
    shell("feed", "tv/screen", "320x240", "xrgb8888", stdin=xrgb(noise(320, 240)).tobytes())
    assert_same_picture(daemon.screenshot(), noise(320, 240))
    shell("feed", "small/screen", "16x12", "rgb565", stdin=b"\x00\xf8" * 192)
    assert (daemon.screenshot() == (255, 0, 0)).all()


def test_a_surface_keeps_its_properties_and_a_stage_stays_hidden(daemon, shell):
    daemon.show_stage({"name": "n", **surface(30)})
    daemon.show_stage(path="other")
    shell(*FEED, "y=40", stdin=frames(1))
    assert not daemon.screenshot().any()
    daemon.call("show", stage="s")
    assert_same_picture(daemon.screenshot(), screen((30, 40, numbered(1))))
    shell(*FEED)
    assert_same_picture(daemon.screenshot(), screen((30, 40, numbered(1))))


def test_it_replaces_another_type_of_node(daemon, shell):
    daemon.show_stage({"name": "n", **rect(0, 0, 50, 50)})
    shell(*FEED, stdin=frames(1))
    assert_same_picture(daemon.screenshot(), screen((0, 0, numbered(1))))


def test_a_short_frame_is_reported_and_not_shown(daemon, shell):
    daemon.show_stage()
    assert "frame 3 is short, with 511 of 512" in shell.fails(1, *FEED, stdin=frames(1, 2, 3)[:-1])
    assert showing(daemon) == 2
    wait_until(lambda: shared_with(daemon) == 1, "its other buffer to go")


def test_each_frame_shows_as_it_comes_until_the_surface_goes(daemon, shell):
    daemon.show_stage()
    with subprocess.Popen([COMMAND, *FEED], stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                          bufsize=0, **shell.options) as feed:
        for number in range(1, 6):
            feed.stdin.write(frames(number)[:300])
            assert showing(daemon) == (number - 1 or None)
            feed.stdin.write(frames(number)[300:])
            wait_until(lambda: showing(daemon) == number, "the frame")
        daemon.call("remove", path="s/n")
        assert b'no "n"' in feed.communicate(frames(6), PATIENCE)[1] and feed.returncode == 1


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_input_that_outruns_the_screen_loses_no_frame(start_daemon, tmp_path, clock):
    daemon = start_daemon("--clock", clock)
    daemon.show_stage()
    daemon.screenshot()
    before = daemon.frames_drawn()
    Shell(daemon.socket_path, tmp_path)(*FEED, stdin=frames(*range(20)))
    assert showing(daemon) == 19 and daemon.frames_drawn() == before + 20

    # Load can only make these longer.
    daemon.call("power", state="off")
    for words, least in ([], 5 / 61 * (clock == "real")), (["--rate", "25"], 5 / 26):
        began = time.monotonic()
        Shell(daemon.socket_path, tmp_path)(*FEED, *words, stdin=frames(*range(6)))
        assert time.monotonic() - began >= least


@pytest.mark.parametrize("status, words, complaint", [
    (2, "feed s/n 16x8", "needs a path, a size and a format"),
    (2, "feed s 16x8 rgb565", "STAGE/NAME"),
    (2, "feed s/n 16 rgb565", "like 320x240"),
    (2, "feed s/n 16x8x rgb565", "like 320x240"),
    (2, "feed s/n 0x8 rgb565", "from 1 to 2046"),
    (2, "feed s/n 4294967312x8 rgb565", "from 1 to 2046"),
    (2, "feed s/n 16x8 rgb", "there are rgb565"),
    (2, "feed s/n 16x8 rgb565 more", "one word too many"),
    (2, "--no-wait feed s/n 16x8 rgb565", "--no-wait"),
    (1, "feed s/n 16x8 rgb565 smoth=true", 'scanstage: s/n: no property "smoth"'),
    (1, "feed s/group/n 16x8 rgb565", 'no "group"'),
    (3, "feed s/n 16x8 rgb565 --socket missing", "cannot reach"),
])
def test_a_mistake_changes_nothing(daemon, shell, status, words, complaint):
    assert complaint in shell.fails(status, *words.split())
    assert daemon.call("tree")["objects"] == []


def test_help(shell):
    assert shell("feed", "--help") == shell("help", "feed")
    assert "scanstage feed" in shell("--help") and "yuv_matrix" in shell("help", "surface")
