"""WebP, HEIC, AVIF, BMP and SVG, beside other programs. Every file is named as a PNG."""

import base64
import gzip
import io
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageOps

import profiles
from clips import ffmpeg
from harness import BUILD, assert_same_picture, noise, solid
from pictures import drawn, on_magenta, photo, saved, see_through, turned_by

pytestmark = pytest.mark.reuses_daemon

SIZE = (96, 64)
P3 = profiles.rgb()
SHAPES = ('<circle cx="12" cy="8" r="7" fill="#fc0" opacity=".7"/>'
          '<path d="M1 15 12 1 23 15" stroke="#024" stroke-width=".4" fill="none"/>')


def svg(body=SHAPES, size='width="24" height="16"'):
    return (f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'xmlns:xlink="http://www.w3.org/1999/xlink">{body}</svg>').encode()


def rsvg(data, size):
    png = subprocess.check_output(["rsvg-convert", "-w", str(size[0]), "-h", str(size[1])],
                                  input=data)
    return on_magenta(Image.open(io.BytesIO(png)))


@pytest.fixture
def heif(file):
    def encode(picture, *flags, **options):
        source = file(saved(picture, "PNG", **options))
        result = source.with_suffix(".out")
        speed = "speed=9" if "--avif" in flags else "preset=ultrafast"
        subprocess.run(["heif-enc", "-q", "95", "-p", speed, *flags, "-o", result, source],
                       check=True, capture_output=True)
        return result.read_bytes()

    return encode


def avif(file, picture, *options, primaries="bt709"):
    source = file(saved(picture, "PNG"))
    result = source.with_suffix(".avif")
    colours = f"colorspace=bt470bg:color_trc=iec61966-2-1:color_primaries={primaries}:range=pc"
    ffmpeg("-i", source, "-pix_fmt", "yuv444p", "-vf", f"scale=out_range=pc,setparams={colours}",
           "-crf", 5, "-cpu-used", 8, *options, result)
    return result.read_bytes()


def by_libheif(path):
    result = path.with_suffix(".decoded.png")
    source = path.with_suffix(".heif")
    source.write_bytes(path.read_bytes())
    subprocess.run(["heif-convert", source, result], check=True, capture_output=True)
    return Image.open(result)


@pytest.mark.parametrize("lossless", [False, True])
def test_webp(daemon, file, lossless):
    for picture in photo(*SIZE), see_through(photo(*SIZE)):
        path = file(saved(picture, "WEBP", lossless=lossless))
        assert_same_picture(drawn(daemon, path, SIZE), on_magenta(Image.open(path)),
                            tolerance=picture.mode == "RGBA")


def test_webp_with_an_orientation_and_a_profile(daemon, file):
    path = file(saved(photo(*SIZE), "WEBP", exif=turned_by(6), icc_profile=P3))
    expected = profiles.in_srgb(ImageOps.exif_transpose(Image.open(path)), P3)
    assert_same_picture(drawn(daemon, path, SIZE[::-1]), expected, tolerance=1)


def test_an_animated_webp(daemon, file):
    frames = [see_through(photo(*SIZE, seed)) for seed in (1, 2, 3)]
    path = file(saved(frames[0], "WEBP", save_all=True, append_images=frames[1:], lossless=True,
                      duration=[50, 300, 0], loop=2, method=0))
    drawn(daemon, path, SIZE)
    for ms, index in (40, 0), (20, 1), (280, 1), (20, 2), (80, 2), (20, 0), (450, 2), (100, 2):
        daemon.call("step", ms=ms)
        assert_same_picture(daemon.screenshot()[:64, :96], on_magenta(frames[index]), 1)


def test_a_large_photograph_is_shrunk_and_grows(daemon, file):
    picture = photo(1280, 960)
    picture.paste(Image.fromarray(noise(64, 64)))
    path = file(saved(picture, "WEBP", method=0))
    whole = Image.open(path)
    daemon.call("show", image=path)
    error = daemon.screenshot() - np.array(whole.resize((320, 240), Image.BOX), int)
    assert np.abs(error).mean() < 2
    drawn(daemon, path, SIZE, width=64, height=48)
    path.unlink()
    daemon.call("set", path="s/n0", scale=20)
    assert_same_picture(daemon.screenshot(), np.array(whole)[:240, :320])


@pytest.mark.parametrize("flags", [[], ["--avif"]], ids=["heic", "avif"])
def test_heif(daemon, file, heif, flags):
    for picture in photo(*SIZE), see_through(photo(*SIZE)):
        path = file(heif(picture, *flags))
        actual = drawn(daemon, path, SIZE)
        assert_same_picture(actual, on_magenta(by_libheif(path)), tolerance=2)
        assert np.abs(actual - on_magenta(picture).astype(int)).mean() < 4


def test_a_large_heic_is_shrunk(daemon, file, heif):
    picture = photo(1302, 978)
    daemon.call("show", image=file(heif(picture)))
    error = daemon.screenshot() - np.array(picture.resize((320, 240), Image.BOX), int)
    assert np.abs(error).mean() < 2


def test_heif_colours(daemon, file, heif):
    green = Image.new("RGB", SIZE, (84, 168, 82))
    for data in heif(green, icc_profile=P3), avif(file, green, primaries="smpte432"):
        assert_same_picture(drawn(daemon, file(data), SIZE), solid(*SIZE, (39, 170, 69)), 6)


def test_ten_bits(daemon, file):
    data = avif(file, Image.new("RGB", SIZE, (84, 168, 82)), "-pix_fmt", "yuv420p10le")
    assert_same_picture(drawn(daemon, file(data), SIZE), solid(*SIZE, (84, 168, 82)), 4)


def test_a_turned_heif(daemon, file):
    """The box that names its colours makes way for a quarter turn."""
    data = avif(file, photo(*SIZE))
    start = data.index(b"colrnclx")
    path = file(data[:start] + b"irot\1" + data[start + 5:])
    assert_same_picture(drawn(daemon, path, SIZE[::-1]),
                        np.rot90(drawn(daemon, file(data), SIZE)), tolerance=8)


def test_bmp(daemon, file):
    picture = Image.fromarray(noise(37, 21))
    for mode in "1", "L", "P", "RGB":
        path = file(saved(picture.convert(mode), "BMP"))
        assert_same_picture(drawn(daemon, path, picture.size), on_magenta(Image.open(path)))


@pytest.mark.parametrize("mode, flags, tolerance", [
    ("RGBA", [], 1), ("P", ["-compress", "RLE"], 0),
    ("RGB", ["-define", "bmp:subtype=RGB565"], 9), ("RGB", ["-define", "bmp:format=bmp2"], 0),
])
def test_bmp_from_imagemagick(daemon, file, mode, flags, tolerance):
    picture = see_through(photo(37, 21)) if mode == "RGBA" else photo(37, 21).convert(mode)
    data = subprocess.check_output(["convert", file(saved(picture, "PNG")), *flags, "bmp:-"])
    assert_same_picture(drawn(daemon, file(data), picture.size), on_magenta(picture), tolerance)


@pytest.mark.parametrize("data", [
    svg(), svg(size='viewBox="0 0 24 16"'), svg(size='width="6in" height="4in" viewBox="0 0 9 6"'),
    svg(size='width="30000" height="20000" viewBox="0 0 24 16"'), gzip.compress(svg(), mtime=0),
    b'\xef\xbb\xbf<?xml version="1.0"?>\n<!--' + b" licence" * 500 + b"-->\n" + svg(),
], ids=["plain", "viewBox", "inches", "huge", "svgz", "preamble"])
def test_show_draws_an_svg_for_the_screen(start_daemon, file, data):
    daemon = start_daemon("--mode", "240x160")
    daemon.call("show", image=file(data), background="#f0f")
    assert_same_picture(daemon.screenshot(), rsvg(data, (240, 160)), tolerance=2)


def test_a_sprite_draws_an_svg_at_its_size(daemon, file):
    for size, properties in (
        ((24, 16), {}), ((12, 8), {"scale": 0.5}), ((120, 80), {"scale": 5}),
        ((201, 134), {"width": 201, "height": 134}), ((18, 12), {"width": 18, "height": 12}),
    ):
        path = file(svg())
        assert_same_picture(drawn(daemon, path, size, **properties), rsvg(svg(), size), 2)
    path.unlink()
    for scale in 4, 16:
        size = (18 * scale, 12 * scale)
        daemon.call("set", path="s/n0", scale=scale)
        assert_same_picture(daemon.screenshot()[:size[1], :size[0]], rsvg(svg(), size), 2)


def test_an_svg_with_text_and_pictures_in_it(daemon, file):
    body = '<text x="2" y="50" font-family="DejaVu Sans" font-size="24">Score</text>'
    for x, kind in (0, "png"), (40, "jpeg"):
        inner = base64.b64encode(saved(photo(20, 20), kind)).decode()
        body += (f'<image x="{x}" width="20" height="20" '
                 f'xlink:href="data:image/{kind};base64,{inner}"/>')
    data = svg(body, 'width="96" height="64"')
    actual, expected = drawn(daemon, file(data), SIZE), rsvg(data, SIZE)
    assert_same_picture(actual[:24], expected[:24], tolerance=2)
    # Hinting depends on the user's own settings.
    assert np.abs(actual[24:] - expected[24:].astype(int)).mean() < 4
    assert (actual[24:].max(axis=2) < 60).sum() > 100


def test_an_svg_reaches_no_other_file(daemon, file):
    other = file(saved(photo(24, 16), "PNG"))
    body = "".join(f'<image width="24" height="16" xlink:href="{link}"/>'
                   for link in (other, other.name, other.as_uri()))
    shapes = file(svg(f'<g id="a">{SHAPES}</g>'))
    body += f'<use xlink:href="{shapes.as_uri()}#a"/>'
    assert_same_picture(drawn(daemon, file(svg(body)), (24, 16)), solid(24, 16, (255, 0, 255)))


def test_damaged_files_change_nothing(daemon, file, heif):
    picture = photo(*SIZE)
    daemon.call("show", image=file(saved(picture, "PNG")))
    before = daemon.screenshot()
    animation = saved(picture, "WEBP", save_all=True, append_images=[photo(*SIZE, 2)])
    runs = subprocess.check_output(["convert", file(saved(picture.convert("P"), "PNG")),
                                    "-compress", "RLE", "bmp:-"])
    for name, data in (
        ("WebP", saved(picture, "WEBP")), ("WebP", animation), ("HEIC", heif(picture)),
        ("AVIF", heif(picture, "--avif")), ("BMP", saved(picture, "BMP")), ("BMP", runs),
        ("SVG", svg()),
    ):
        message = daemon.refused("show", image=file(data[:len(data) * 9 // 10]))
        assert name in message and ("damaged" if name == "SVG" else "truncated") in message
        message = daemon.refused("show", image=file(data[:12] + b"\1" * (len(data) - 12)))
        assert name in message and "damaged" in message
    assert_same_picture(daemon.screenshot(), before)


def test_too_long_a_file_is_refused(daemon, file):
    path = file(b"BM")
    with open(path, "ab") as picture:
        picture.truncate(257 << 20)
    assert "over 256 MiB" in daemon.refused("show", image=path)


def test_too_large_a_picture_is_refused_from_its_header(daemon, file):
    data = bytearray(saved(Image.new("RGB", (8, 8)), "WEBP"))
    struct.pack_into("<HH", data, 26, 16000, 16000)
    assert "16000x16000 is too large" in daemon.refused("show", image=file(data))


def test_a_bmp_as_a_palette(daemon, file):
    indexed = Image.new("P", (4, 4))
    colors = file(saved(Image.new("RGB", (1, 1), (1, 2, 3)), "BMP"))
    actual = drawn(daemon, file(saved(indexed, "PNG")), (4, 4), palette=str(colors))
    assert_same_picture(actual, solid(4, 4, (1, 2, 3)))


def test_without_the_helper_the_error_names_the_package(start_daemon, file, tmp_path):
    program = tmp_path / "scanstaged"
    # A helper that is installed on this machine must not be found either.
    program.write_bytes((BUILD / "scanstaged").read_bytes().replace(b"/scanstage-media",
                                                                    b"/scanstage-other"))
    program.chmod(0o755)
    daemon = start_daemon(program=[program])
    assert "the package scanstage-media" in daemon.refused("show", image=file(svg()))


def test_heavy_libraries_are_loaded_only_when_needed():
    for program in "scanstaged", "scanstage-media":
        needed = subprocess.check_output(["readelf", "-d", BUILD / program], text=True)
        assert "libheif" not in needed and "librsvg" not in needed
