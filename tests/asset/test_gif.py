"""GIF files through the daemon, frame by frame."""

import configparser
import struct

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, noise

pytestmark = pytest.mark.reuses_daemon

CLEAR = (255, 0, 255)
COLORS = [(0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)]
KEEP, BACKGROUND, PREVIOUS = 1, 2, 3


def frame(rows, x=0, y=0, ticks=10, disposal=KEEP, clear=None, colors=None):
    """Each index is written as a code of 8 bits, after one that resets the dictionary."""
    height, width = np.shape(rows)
    codes = b"".join(bytes([128, index]) for index in np.ravel(rows)) + b"\x81"
    return b"".join([
        struct.pack("<3sBHBx", b"!\xf9\4", disposal << 2 | (clear is not None), ticks, clear or 0),
        struct.pack("<c4HB", b",", x, y, width, height, 0x81 if colors else 0),
        bytes(sum(colors or [], ())), b"\7", bytes([len(codes)]), codes, b"\0",
    ])


def gif(width, height, *frames, repeats=None):
    loop = b"" if repeats is None else b"!\xff\x0bNETSCAPE2.0\3\1" + struct.pack("<Hx", repeats)
    header = struct.pack("<6sHHBxx", b"GIF89a", width, height, 0x81) + bytes(sum(COLORS, ()))
    return header + loop + b"".join(frames) + b";"


def play(daemon, path):
    daemon.show_stage({"type": "sprite", "image": str(path)}, background="#f0f")


def wait(daemon, milliseconds):
    daemon.call("step", ms=milliseconds)


def top_row(daemon, width):
    """As indices of COLORS, with None where it is clear."""
    pixels = map(tuple, daemon.screenshot()[0, :width])
    return [None if pixel == CLEAR else COLORS.index(pixel) for pixel in pixels]


def test_every_gif_of_the_corpus(daemon, corpus):
    paths = sorted(corpus.glob("gif/*.gif"))
    assert paths
    for path in paths:
        answer = configparser.ConfigParser()
        answer.read(path.with_suffix(".conf"))
        width, height = (answer.getint("config", side) for side in ("width", "height"))
        play(daemon, path)
        for name in answer["config"]["frames"].split(",") * 2:
            pixels = np.fromfile(path.parent / answer[name]["pixels"], np.uint8)
            pixels = pixels.reshape(height, width, 4)
            expected = np.where(pixels[..., 3:], pixels[..., :3], CLEAR)
            for milliseconds in (10 * answer.getint(name, "delay", fallback=10) - 1, 1):
                assert_same_picture(daemon.screenshot()[:height, :width], expected)
                wait(daemon, milliseconds)


def test_disposal_transparency_and_local_colours(daemon, file):
    play(daemon, file(gif(
        4, 1,
        frame([[1, 1, 1]]),
        frame([[2, 0]], x=1, disposal=PREVIOUS, clear=0),
        frame([[0]], disposal=BACKGROUND, colors=COLORS[::-1]),
        frame([[2, 3, 3], [3, 3, 3]], x=3, disposal=BACKGROUND),
        frame([[2]], x=9, y=9, disposal=BACKGROUND),
        repeats=0,
    )))
    for row in [[1, 1, 1, None], [1, 2, 1, None], [3, 1, 1, None], [None, 1, 1, 2],
                [None, 1, 1, None]] * 2:
        assert top_row(daemon, 4) == row
        wait(daemon, 100)


def test_the_shortest_delays_last_100_ms(daemon, file):
    play(daemon, file(gif(1, 1, *(frame([[i]], ticks=i) for i in range(4)))))
    for index, milliseconds in enumerate((100, 100, 20)):
        wait(daemon, milliseconds - 1)
        assert top_row(daemon, 1) == [index]
        wait(daemon, 1)
        assert top_row(daemon, 1) == [index + 1]


@pytest.mark.parametrize("repeats, shown", [(None, "1222222"), (1, "1212222"), (0, "1212121")])
def test_loop_counts(daemon, file, repeats, shown):
    play(daemon, file(gif(1, 1, frame([[1]]), frame([[2]]), repeats=repeats)))
    for index in shown:
        assert top_row(daemon, 1) == [int(index)]
        wait(daemon, 100)


@pytest.mark.parametrize("interlace", [False, True])
def test_a_compressed_still(daemon, tmp_path, interlace):
    picture = Image.fromarray(noise(320, 237)).quantize()
    picture.save(tmp_path / "a.gif", interlace=interlace)
    play(daemon, tmp_path / "a.gif")
    assert_same_picture(daemon.screenshot()[:237], np.array(picture.convert("RGB")))


def test_every_frame_is_shrunk(daemon, tmp_path):
    frames = [Image.fromarray(noise(640, 480, seed)[..., 0]) for seed in range(3)]
    frames[0].save(tmp_path / "a.gif", save_all=True, append_images=frames[1:], duration=50)
    daemon.call("show", image=tmp_path / "a.gif")
    for picture in frames:
        assert_same_picture(daemon.screenshot(), np.array(picture.reduce(2).convert("RGB")), 1)
        wait(daemon, 50)


def test_flaws_that_browsers_forgive(daemon, file):
    still = frame([[1, 2]])
    for data in (gif(2, 1, still)[:-1], gif(2, 1, still) + b"more", gif(0, 0, still)):
        play(daemon, file(data))
        assert top_row(daemon, 3) == [1, 2, None]


def test_refusals(daemon, file):
    dot = frame([[1]])
    whole = gif(1, 1, dot, repeats=0)
    for data, words in [
        *((whole[:size], "truncated") for size in range(6, len(whole) - 1)),
        (gif(1, 1), "no pixels"),
        (gif(1, 1, dot, b"?"), "damaged"),
        (gif(5000, 5000, dot), "5000x5000 is too large"),
        (gif(1, 1, dot * 10001), "up to 10000 frames"),
        (gif(4000, 4000, dot * 63), "1000 million pixels"),
    ]:
        assert words in daemon.refused("show", image=file(data))
