"""PNG and JPEG files through the daemon, and the memory that pictures take."""

import io
import os
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from harness import NO_QUARANTINE, PATIENCE, assert_same_picture, daemon_command, solid
from pictures import ORIENTATION, photo

pytestmark = pytest.mark.reuses_daemon

MB = 1 << 20


def sprite(path, **properties):
    return {"type": "sprite", "image": str(path), **properties}


def drawn(daemon, path, width, height, **stage):
    daemon.show_stage(sprite(path), **stage)
    return daemon.screenshot()[:height, :width]


def refusal(daemon, path):
    return daemon.refused("add", path="bad", type="stage", children=[sprite(path, name="a")])


def jpeg(picture, **options):
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=95, **options)
    return data.getvalue()


def upright(path):
    return ImageOps.exif_transpose(Image.open(path)).convert("RGB")


def test_every_png_of_the_corpus(daemon, corpus):
    paths = sorted(corpus.glob("png/**/*.png"))
    assert paths
    for path in paths:
        if path.name.startswith("x"):
            assert path.name in refusal(daemon, path)
            continue
        width, height = struct.unpack(">II", path.read_bytes()[16:24])
        pixels = np.fromfile(path.with_suffix(".rgba"), np.uint8).reshape(height, width, 4)
        alpha = pixels[..., 3:] / 255
        expected = pixels[..., :3] * alpha + (1 - alpha) * (255, 0, 255)
        actual = drawn(daemon, path, width, height, background="#f0f")
        assert_same_picture(actual, expected, tolerance=2)


def test_every_jpeg_of_the_corpus(daemon, corpus):
    faces, landscapes = (sorted(corpus.glob(f"jpeg/{name}*.jpg")) for name in ("32x32", "Land"))
    assert faces and landscapes
    assert len(faces + landscapes) == len(list(corpus.glob("jpeg/*.jpg")))
    for path in faces:
        face = drawn(daemon, path, 32, 32)
        assert_same_picture(face, np.array(upright(path)), tolerance=2)
        red, green, blue = np.median(face[8:24, 8:24], axis=(0, 1))
        assert red == green == blue if "gray" in path.name else min(red, green) > blue + 100

    expected = np.array(upright(landscapes[0]).resize((320, 213), Image.BOX), float)
    for path in landscapes:
        daemon.call("show", image=path)
        assert np.abs(daemon.screenshot()[13:226] - expected).mean() < 12, path.name


@pytest.mark.parametrize("order", "<>")
def test_exif_orientations(daemon, file, order):
    for value in range(10):
        exif = Image.Exif()
        exif.endian, exif[ORIENTATION] = order, value
        path = file(jpeg(photo(50, 30), exif=exif))
        expected = upright(path)
        assert_same_picture(drawn(daemon, path, *expected.size), np.array(expected), tolerance=1)


def test_kinds_of_jpeg(daemon, file):
    picture = photo(67, 45)
    plain = jpeg(picture)
    xmp = b"\xff\xe1\xff\xff" + bytes(0xfffd)
    for data in (
        plain, plain + b"trailing bytes", plain[:2] + xmp + plain[2:],
        jpeg(picture, progressive=True), jpeg(picture, subsampling=0),
        jpeg(picture.convert("L")), jpeg(picture.convert("L"), progressive=True),
    ):
        path = file(data)
        assert_same_picture(drawn(daemon, path, 67, 45), np.array(upright(path)), tolerance=1)
    assert_same_picture(drawn(daemon, file(plain[:-2]), 67, 45), drawn(daemon, file(plain), 67, 45))


def test_inks_with_and_without_adobes_inversion(daemon, file):
    def inks(*values):
        return jpeg(Image.new("CMYK", (16, 16), values))

    adobe = inks(0, 51, 255, 51)
    plain = inks(255, 204, 0, 204).replace(b"Adobe", b"Other")
    # With the last byte of Adobe's segment at 2, the first three samples are Y, Cb and Cr.
    luma, blue, red = Image.new("RGB", (1, 1), (0, 51, 255)).convert("YCbCr").getpixel((0, 0))
    ycck = bytearray(inks(255 - luma, 255 - blue, 255 - red, 51))
    ycck[ycck.index(b"Adobe") + 11] = 2
    for data in (adobe, plain, ycck):
        assert_same_picture(drawn(daemon, file(data), 16, 16), solid(16, 16, (204, 163, 0)), 3)


@pytest.mark.parametrize("size, value", [((1283, 962), 1), ((1925, 2566), 6), ((5123, 3842), 3)])
def test_a_large_jpeg_is_shrunk_to_its_means(daemon, file, size, value):
    exif = Image.Exif()
    exif[ORIENTATION] = value
    path = file(jpeg(photo(*size), exif=exif))
    daemon.call("show", image=path)
    expected = np.array(upright(path).resize((320, 240), Image.BOX))
    assert_same_picture(daemon.screenshot(), expected, tolerance=6)


def test_a_jpeg_of_200_million_pixels(daemon, file):
    """With a restart after each strip, a photograph can be one strip many times."""
    strip = jpeg(photo(16320, 1).resize((16320, 16)))
    start = strip.index(b"\xff\xda")
    head, scan = bytearray(strip[:start]), strip[start:start + 14]
    struct.pack_into(">H", head, head.index(b"\xff\xc0") + 5, 12240)
    head += b"\xff\xdd\0\4" + struct.pack(">H", 16320 // 16)
    rows = b"".join(strip[start + 14:-2] + bytes((0xff, 0xd0 + i % 8)) for i in range(12240 // 16))
    daemon.call("show", image=file(head + scan + rows[:-2] + b"\xff\xd9"))
    expected = np.array(Image.open(io.BytesIO(strip)).resize((320, 240), Image.BOX))
    assert_same_picture(daemon.screenshot(), expected, tolerance=4)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_cut_anywhere_is_truncated(daemon, file, progressive):
    data = jpeg(photo(24, 16), progressive=progressive)
    between_scans = [match.start() for match in re.finditer(b"\xff[\xc4\xda]", data)]
    for size in [*range(3, len(data) - 3, 7), *between_scans]:
        assert "a truncated JPEG" in refusal(daemon, file(data[:size])), size


def test_a_jpeg_past_the_limits_is_refused(daemon, file):
    def claiming(width, height):
        data = bytearray(jpeg(photo(16, 16), progressive=True, subsampling=0))
        struct.pack_into(">HH", data, data.index(b"\xff\xc2") + 5, height, width)
        return file(data)

    assert "60000x60000 is too large" in refusal(daemon, claiming(60000, 60000))
    assert "as a baseline JPEG" in refusal(daemon, claiming(10000, 10000))


def test_other_files_are_named(daemon, file):
    def saved_as(kind):
        data = io.BytesIO()
        photo(16, 16).save(data, kind)
        return data.getvalue()

    for data, words in (
        (saved_as("TIFF"), "TIFF"), (saved_as("ICO"), "icon"), (b"\0\0\0\x18ftypmp42", "video"),
        (b"<!doctype HTML><svg/>", "web page"), (b"", "empty"), (b"hello", "no known kind"),
    ):
        path = file(data)
        message = refusal(daemon, path)
        assert f"{path}: not a supported picture" in message and words in message


def test_a_changed_file_is_read_again_though_its_size_and_date_are_kept(daemon, file):
    first, second = (jpeg(Image.new("L", (8, 8), grey)).ljust(1000) for grey in (50, 200))
    path = file(first)
    before = path.stat()
    assert drawn(daemon, path, 8, 8).max() == 50
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(second)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    daemon.call("set", path="s/n0", image=path)
    assert daemon.screenshot()[:8, :8].min() == 200


@pytest.mark.parametrize("side, count", [(700, 8), (320, 40)])
def test_textures_keep_to_their_budget_unless_a_frame_needs_more(start_daemon, png, side, count):
    daemon = start_daemon("--texture-budget", "9")
    paths = [png(solid(side, side, (i + 1, 0, 0))) for i in range(count)]
    daemon.show_stage(*(sprite(path, x=i) for i, path in enumerate(paths)))
    assert list(daemon.screenshot()[0, :count, 0]) == list(range(1, count + 1))
    assert daemon.call("stats")["texture_bytes"] > count * side * side * 4 > 9 * MB

    for i in range(count):
        daemon.call("set", path=f"s/n{i}", visible=False)
    for i in range(count):
        daemon.call("set", path=f"s/n{i}", visible=True)
        assert daemon.screenshot()[0, i, 0] == i + 1
        assert 0 < daemon.call("stats")["texture_bytes"] <= 9 * MB
        daemon.call("set", path=f"s/n{i}", visible=False)


@pytest.mark.parametrize("value", ["0", "-1", "lots", "96.5", "99999999999999999999"])
def test_a_bad_texture_budget_is_refused(value):
    result = subprocess.run(daemon_command("--texture-budget", value), capture_output=True,
                            text=True, timeout=PATIENCE)
    assert result.returncode == 2 and "--texture-budget takes MB" in result.stderr


def test_the_memory_of_released_pictures_goes_back(start_daemon, file):
    daemon = start_daemon(env=NO_QUARANTINE)
    process = Path(f"/proc/{daemon.process.pid}")

    def resident():
        daemon.sync()
        daemon.sync()
        return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    data = jpeg(Image.new("L", (1448, 1448)))
    before = resident()
    for _ in range(2):
        children = [sprite(file(data), name=f"n{i}") for i in range(24)]
        daemon.call("add", path="held", type="stage", children=children)
        assert resident() - before > 180 * MB
        daemon.call("remove", path="held")
        assert resident() - before < 105 * MB


def test_stills_out_of_sight_take_a_quarter_of_the_budget(start_daemon, png):
    daemon = start_daemon("--texture-budget", "16")
    for i in range(40):
        daemon.call("show", image=png(solid(320, 320, (i, 0, 0))))
        # Besides that quarter, there is the page in use, and the last one for plain colours.
        assert daemon.call("stats")["texture_bytes"] <= 12 * MB
