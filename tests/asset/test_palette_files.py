"""Palettes as lists and as files, read back from a sprite that has a pixel of each index."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from command import Shell
from harness import noise

pytestmark = pytest.mark.reuses_daemon

COLORS = [(20, 12, 46), (255, 0, 128), (7, 200, 9)]
UNSWAPPED = (1, 2, 3)

TEXTS = {
    "gimp": "GIMP Palette\nName: 3 é\nColumns: 16\n#\n"
            " 20  12  46\tUntitled\n255   0 128\t80s pink\n  7 200   9\n",
    "aseprite gpl": "GIMP Palette\nChannels: RGBA\n#\n"
                    " 20  12  46   0\tUntitled\n255   0 128 255\tUntitled\n  7 200   9 255\tA\n",
    "lospec gpl": "GIMP Palette\n#Palette Name: Three\n#Description: \n#Colors: 3\n"
                  "20\t12\t46\t140c2e\n255\t0\t128\tff0080\n7\t200\t9\t07c809\n",
    "jasc": "JASC-PAL\n0100\n3\n20 12 46\n255 0 128\n7 200 9\n",
    "jasc with alpha": "JASC-PAL\n0100\n3\n20 12 46 0\n255 0 128 255\n7 200 9 255\n",
    "hex": "140c2e\nff0080\n07c809\n",
    "typed hex": "#140C2E\n#FF0080\n#07C809\n",
}
SAVED = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode("latin-1"),
    "loose": lambda text: ("\n" + text.replace("\n", " \n\n ")).rstrip().encode(),
}


@pytest.fixture
def colors_of(daemon, tmp_path):
    strip = Image.frombytes("P", (256, 1), bytes(range(256)))
    strip.putpalette(UNSWAPPED * 256)
    strip.save(tmp_path / "strip.png")
    daemon.show_stage({"type": "sprite", "image": tmp_path / "strip.png"})

    def read(palette=None):
        if palette:
            daemon.call("set", path="s/n0", palette=palette)
        row = map(tuple, daemon.screenshot()[0, :256].tolist())
        return [color for color in row if color != UNSWAPPED]

    return read


@pytest.mark.parametrize("kind", TEXTS)
def test_text_formats_however_they_are_saved(colors_of, tmp_path, kind):
    for name, save in SAVED.items():
        path = tmp_path / f"{name}.png"
        path.write_bytes(save(TEXTS[kind]))
        assert colors_of(path) == COLORS, name


def test_a_png_gives_its_palette_or_its_swatches(colors_of, png, tmp_path):
    indexed = Image.new("P", (4, 4), 2)
    indexed.putpalette(sum(COLORS, ()))
    indexed.save(tmp_path / "indexed.png", transparency=0)
    assert colors_of(tmp_path / "indexed.png")[:3] == COLORS

    grid = [[(*COLORS[0], 255), (*COLORS[1], 100)], [(9, 9, 9, 0), (*COLORS[2], 255)]]
    assert colors_of(png(np.repeat(np.repeat(grid, 32, 0), 32, 1))) == COLORS
    full = noise(16, 16)
    assert colors_of(png(full)) == list(map(tuple, full.reshape(-1, 3).tolist()))


def test_interlaced_swatches_are_in_reading_order(colors_of, tmp_path):
    # Of a row of three, the passes hold the first pixel, the third and then the second.
    passes = b"".join(b"\0" + bytes(COLORS[i]) for i in (0, 2, 1))
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", 3, 1, 8, 2, 0, 0, 1),
              b"IDAT" + zlib.compress(passes), b"IEND")
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        for body in chunks))
    assert colors_of(tmp_path / "a.png") == COLORS


def test_a_bad_file_is_refused_with_its_line_and_changes_nothing(daemon, colors_of, png, tmp_path):
    before = colors_of(["#123456"])
    for i, (content, message) in enumerate([
        (b"", ": the palette has no colours"),
        (b"GIMP Palette\n#\n", ": the palette has no colours"),
        (b"GIMP Palette\r\n\r\n1 2 256\r\n", ":3: expected red, green and blue"),
        (b"GIMP Palette\n1 2\n", ":2: expected red, green and blue"),
        (b"GIMP Palette\n1 2 0.5\n", ":2: expected red, green and blue"),
        (b"JASC-PAL\n2\n1 2 3\n", ":2: expected the version"),
        (b"JASC-PAL\n0100\n1 2 3\n", ":3: expected the number of colours"),
        (b"JASC-PAL\n0100\n2\n1 2 3\n", ":3: the count is 2, but the file has 1"),
        (b"ff0000\nff00ff00\n", ":2: expected one colour of six hex digits"),
        (b"ff0000\n" * 257, ":257: a palette has at most 256 colours"),
        (b"Dear diary\n", ':1: expected "GIMP Palette"'),
        (b"RIFF\x10\x04\0\0PAL data", ": a palette is a GIMP .gpl"),
        (b"\x89PNG\r\n\x1a\n\0\0", ": a truncated PNG"),
    ]):
        path = tmp_path / f"{i}.pal"
        path.write_bytes(content)
        assert f"{path}{message}" in daemon.refused("set", path="s/n0", palette=path)
    assert "more than 256 colours" in daemon.refused("set", path="s", palette=png(noise(257, 1)))
    assert colors_of() == before


def test_get_returns_what_was_given(daemon, tmp_path):
    path = tmp_path / "a.hex"
    path.write_text(TEXTS["hex"])
    daemon.show_stage({"type": "sprite"})
    for owner in ("s", "s/n0"):
        for palette in (["#000000", "#ff8800"], str(path), ["#123456"] * 256, None):
            daemon.call("set", path=owner, palette=palette)
            assert daemon.call("get", path=owner)["palette"] == palette
    for palette, message in (([], "a list of colours"), ("", "a file's path"), (7, "not 7"),
                             (["#000", "red"], "palette[1]"), (["#000"] * 257, "at most 256")):
        assert message in daemon.refused("set", path="s", palette=palette)


def test_the_command_gives_every_form(daemon, colors_of, tmp_path):
    shell = Shell(daemon.socket_path, tmp_path)
    (tmp_path / "1942").write_text(TEXTS["gimp"])
    for word in ("1942", "#140c2e,#ff0080,#07c809", '["#140c2e", "#ff0080", "#07c809"]'):
        shell("set", "s/n0", f"palette={word}")
        assert colors_of() == COLORS
        shell("set", "s/n0", "palette:=null")
        assert colors_of() == []
    shell("set", "s/n0", 'cycle=[{"from": 1, "to": 2}]')
    assert daemon.call("get", path="s/n0")["cycle"] == [
        {"from": 1, "to": 2, "ms": 100, "reverse": False}]


def test_a_stage_file_finds_its_palette_beside_it(daemon, tmp_path):
    (tmp_path / "a.gpl").write_text(TEXTS["gimp"])
    (tmp_path / "a.json").write_text('{"version": 1, "type": "stage", "palette": "a.gpl"}')
    daemon.call("load", file=tmp_path / "a.json")
    assert daemon.call("get", path="a")["palette"] == str(tmp_path / "a.gpl")
