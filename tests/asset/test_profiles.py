"""Colour profiles, beside Little CMS, and the orientation and animation of PNG files."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

import profiles
from clips import ffmpeg
from harness import assert_same_picture, noise, solid
from pictures import drawn, on_magenta, photo, saved, see_through, turned_by

pytestmark = pytest.mark.reuses_daemon

SIZE = (50, 30)
P3 = profiles.rgb()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@pytest.mark.parametrize("kind, mode, icc", [
    ("JPEG", "RGB", P3), ("JPEG", "RGB", profiles.rgb(padding=150000)),
    ("JPEG", "L", profiles.grey()), ("JPEG", "CMYK", profiles.cmyk()),
    ("PNG", "RGB", P3), ("PNG", "P", P3), ("PNG", "L", profiles.grey()),
], ids=lambda value: len(value) if isinstance(value, bytes) else value)
def test_a_profile_is_converted(daemon, file, kind, mode, icc):
    path = file(saved(photo(*SIZE).convert(mode), kind, icc_profile=icc))
    plain = Image.open(path).convert("RGB" if mode == "P" else mode)
    expected = profiles.in_srgb(plain, icc)
    assert np.abs(expected - np.array(plain.convert("RGB"), int)).max() > 15
    assert_same_picture(drawn(daemon, path, SIZE), expected, tolerance=2)


def test_a_profile_with_alpha(daemon, file):
    picture = Image.new("RGB", SIZE, (84, 168, 82))
    path = file(saved(see_through(picture), "PNG", icc_profile=P3))
    expected = on_magenta(see_through(Image.new("RGB", SIZE, (39, 170, 69))))
    assert_same_picture(drawn(daemon, path, SIZE), expected, tolerance=3)


def test_a_profile_of_a_shrunk_photograph(daemon, file):
    picture = Image.new("RGB", (1600, 1200), (84, 168, 82))
    daemon.call("show", image=file(saved(picture, "JPEG", quality=100, icc_profile=P3)))
    assert_same_picture(daemon.screenshot(), solid(320, 240, (39, 170, 69)), tolerance=3)


def test_other_profiles_leave_pixels_exact(daemon, file):
    pixels = noise(*SIZE)
    for icc in profiles.rgb(profiles.SRGB), P3[:200], b"nonsense" * 50, profiles.cmyk():
        path = file(saved(Image.fromarray(pixels), "PNG", icc_profile=icc))
        assert_same_picture(drawn(daemon, path, SIZE), pixels)


def test_png_orientations(daemon, file):
    for value in range(1, 9):
        path = file(saved(photo(*SIZE), "PNG", exif=turned_by(value)))
        expected = ImageOps.exif_transpose(Image.open(path))
        assert_same_picture(drawn(daemon, path, expected.size), np.array(expected))


def test_an_orientation_after_the_pixels(daemon, file):
    data = saved(photo(*SIZE), "PNG")
    path = file(data[:-12] + chunk(b"eXIf", turned_by(6).tobytes()[6:]) + data[-12:])
    assert_same_picture(drawn(daemon, path, SIZE[::-1]), np.rot90(np.array(photo(*SIZE)), -1))


def test_indices_are_turned_too(daemon, file):
    indices = noise(*SIZE)[..., 0] % 2
    picture = Image.fromarray(indices, "P")
    picture.putpalette([0, 0, 0, 9, 9, 9])
    path = file(saved(picture, "PNG", exif=turned_by(6)))
    expected = np.array([(255, 0, 0), (0, 0, 255)], np.uint8)[np.rot90(indices, -1)]
    assert_same_picture(drawn(daemon, path, SIZE[::-1], palette=["#f00", "#00f"]), expected)


def apng(frames, plays=0, still=None):
    """Each frame is an RGBA array, its place, and how it is disposed of and blended."""
    def packed(pixels):
        return zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))

    data = (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", *SIZE, 8, 6, 0, 0, 0))
            + chunk(b"acTL", struct.pack(">II", len(frames), plays)))
    if still is not None:
        data += chunk(b"IDAT", packed(still))
    numbers = iter(range(100))
    for pixels, place, disposal, blend in frames:
        data += chunk(b"fcTL", struct.pack(">IIIIIHHBB", next(numbers), *pixels.shape[1::-1],
                                           *place, 1, 5, disposal, blend))
        data += (chunk(b"fdAT", struct.pack(">I", next(numbers)) + packed(pixels))
                 if b"IDAT" in data else chunk(b"IDAT", packed(pixels)))
    return data + chunk(b"IEND", b"")


def patch(seed, size=(20, 12)):
    return np.array(see_through(photo(*size, seed)))


def assert_plays(daemon, path, frames, ms, tolerance=0):
    drawn(daemon, path, frames[0].size)
    daemon.call("step", ms=ms / 2)
    for frame in frames:
        width, height = frame.size
        assert_same_picture(daemon.screenshot()[:height, :width], on_magenta(frame), tolerance)
        daemon.call("step", ms=ms)


@pytest.mark.parametrize("still", [None, patch(9, SIZE)], ids=["first frame", "apart"])
def test_every_disposal_and_blend(daemon, file, still):
    frames = [(patch(1, SIZE), (0, 0), 0, 0)]
    frames += [(patch(i + 2), (5 * i, 3 * i), i % 3, i % 2) for i in range(6)]
    canvas, expected = Image.new("RGBA", SIZE), []
    for pixels, place, disposal, blend in frames:
        shown, part = canvas.copy(), Image.fromarray(pixels)
        (shown.alpha_composite if blend else shown.paste)(part, place)
        expected.append(shown)
        canvas = canvas if disposal == 2 else shown.copy()
        if disposal == 1:
            canvas.paste(Image.new("RGBA", part.size), place)
    path = file(apng(frames, 2, still))
    assert_plays(daemon, path, expected * 2 + expected[-1:] * 2, 200, tolerance=2)


@pytest.mark.parametrize("pixel_format", ["rgb24", "pal8", "gray", "rgb48be"])
def test_animations_from_ffmpeg(daemon, tmp_path, pixel_format):
    path = tmp_path / "a.apng"
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:r=4:d=1", "-pix_fmt", pixel_format, "-plays", 0,
           path)
    deep = pixel_format == "rgb48be"
    raw = ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", "rgb48be" if deep else "rgb24", "-")
    frames = np.frombuffer(raw, np.uint8)[::1 + deep].reshape(4, 48, 64, 3)
    assert_plays(daemon, path, [Image.fromarray(frame) for frame in frames] * 2, 250, 1)


def test_every_frame_is_turned_and_converted(daemon, file):
    frames = [photo(*SIZE, seed) for seed in (1, 2)]
    path = file(saved(frames[0], "PNG", save_all=True, append_images=frames[1:], duration=100,
                      icc_profile=P3, exif=turned_by(8)))
    expected = [Image.fromarray(np.rot90(profiles.in_srgb(frame, P3))) for frame in frames]
    assert_plays(daemon, path, expected, 100, tolerance=1)


def test_damaged_animations(daemon, file):
    first = (patch(1, SIZE), (0, 0), 0, 0)
    data = apng([first, (patch(2), (0, 0), 0, 0)])

    def counting(frames):
        return data[:33] + chunk(b"acTL", struct.pack(">II", frames, 0)) + data[53:]

    before = drawn(daemon, file(data), SIZE)
    for damaged, words in (
        (data[:-40], "a truncated PNG"), (data[:-40] + b"oops" + data[-36:], "checksum"),
        (apng([first, (patch(2), (31, 0), 0, 0)]), "a frame lies outside"),
        (counting(3), "frames are missing"), (counting(10001), "up to 10000 frames"),
    ):
        assert words in daemon.refused("show", image=file(damaged))
    assert_same_picture(daemon.screenshot()[:SIZE[1], :SIZE[0]], before)
