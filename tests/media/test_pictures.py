"""What a video looks like on the screen, beside what the ffmpeg command makes of it."""

import struct

import numpy as np
import pytest
from clips import encode, ffmpeg, make_clip, number_in
from harness import assert_same_picture

pytestmark = pytest.mark.reuses_daemon

BLOCK = 16
COLORS = np.random.default_rng(1).integers(0, 256, (4, 6, 3), np.uint8)
COLORS[0] = [(0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255), (128, 128, 128)]
CHART = COLORS.repeat(BLOCK, 0).repeat(BLOCK, 1)


def shown(daemon, path, width, height, **stage):
    """The top left of the screen, which must have nothing else on it."""
    daemon.show_stage({"type": "video", "file": path}, **stage)
    screen = daemon.screenshot()
    assert (screen[height:] == screen[-1, -1]).all() and (screen[:, width:] == screen[-1, -1]).all()
    return screen[:height, :width]


def middles(picture):
    return picture[BLOCK // 2::BLOCK, BLOCK // 2::BLOCK]


def converted(path, width, height):
    raw = ffmpeg("-i", path, "-frames:v", 1, "-sws_flags", "accurate_rnd+full_chroma_int",
                 "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8).reshape(height, width, 3)


def tagged(matrix, levels):
    return ["-vf", f"scale=out_color_matrix={matrix}:out_range={levels}", "-color_range", levels,
            "-colorspace", {"bt601": "smpte170m", "bt2020": "bt2020nc"}.get(matrix, matrix)]


@pytest.mark.parametrize("codec, pixel_format, options", [
    ("h264", "yuv420p", []),
    ("h264", "yuv420p", tagged("bt601", "pc")),
    ("h264", "yuv420p", tagged("bt709", "tv")),
    ("h264", "yuv444p", tagged("bt709", "pc")),
    ("hevc", "yuv420p10le", tagged("bt2020", "tv")),
    ("h264", "yuv422p10le", tagged("bt709", "pc")),
    ("vp9", "yuv420p", tagged("bt709", "pc")),
    ("av1", "yuv420p10le", tagged("bt709", "tv")),
    ("mjpeg", "yuvj422p", []),
    ("vp9", "gbrp", []),
    ("ffv1", "gray", []),
])
def test_colors(daemon, tmp_path, codec, pixel_format, options):
    path = encode(tmp_path / "a.mkv", [CHART], codec=codec, pixel_format=pixel_format,
                  options=options)
    assert_same_picture(middles(shown(daemon, path, 96, 64)), middles(converted(path, 96, 64)), 3)


def test_alpha(daemon, tmp_path):
    alpha = np.linspace(0, 255, 6).round().repeat(BLOCK) * np.ones((64, 1))
    path = encode(tmp_path / "a.webm", [np.dstack([CHART, alpha]).astype(np.uint8)], codec="vp9",
                  options=["-crf", 0])
    share = alpha[:, :, None] / 255
    expected = converted(path, 96, 64) * share + (1 - share) * (0, 0, 255)
    assert_same_picture(middles(shown(daemon, path, 96, 64, background="#0000ff")),
                        middles(expected), 3)


@pytest.mark.parametrize("a, b, c, d", [
    (0, 1, -1, 0), (-1, 0, 0, -1), (0, -1, 1, 0), (-1, 0, 0, 1), (1, 0, 0, -1), (0, 1, 1, 0),
    (0, -1, -1, 0),
])
def test_turns_and_mirrors(daemon, tmp_path, a, b, c, d):
    path = encode(tmp_path / "a.mp4", [CHART])
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(data)
    size = (96, 64) if a else (64, 96)
    assert_same_picture(middles(shown(daemon, path, *size)), middles(converted(path, *size)), 3)


@pytest.mark.parametrize("name, shape, width", [("a.mp4", "2", 128), ("a.mkv", "3/4", 48)])
def test_pixel_shape(daemon, tmp_path, name, shape, width):
    path = make_clip(tmp_path / name, frames=1, first=2730, size=(64, 48),
                     options=["-vf", f"setsar={shape}"])
    assert number_in(shown(daemon, path, width, 48)) == 2730
