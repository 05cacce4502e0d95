"""Each format of font, and the order in which fonts are tried."""

import gzip
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from command import Shell
from harness import SOURCE, assert_same_picture, daemon_command
from texts import DEJAVU, draw, ink_box, install_fonts, pixel, size_of, text

# One letter, "L": 3x4 pixels, 5 wide, on the baseline of a line that is 6 + 2 high.
ELL = np.array([[1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 1, 1]], np.uint8)
ROWS = np.packbits(ELL, axis=1).tobytes()
BDF = """STARTFONT 2.1
FONT -test-ell-medium-r-normal--8-80-75-75-c-50-iso10646-1
SIZE 8 75 75
FONTBOUNDINGBOX 5 8 0 -2
STARTPROPERTIES 5
PIXEL_SIZE 8
FONT_ASCENT 6
FONT_DESCENT 2
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
ENDPROPERTIES
CHARS 1
STARTCHAR L
ENCODING 76
SWIDTH 600 0
DWIDTH 5 0
BBX 3 4 0 0
BITMAP
80
80
80
E0
ENDCHAR
ENDFONT
"""
OTF = SOURCE / "tests/vectors/ell.otf"  # the same as a CFF outline, at 125 units a pixel
PAGE = "Ell & Co's 頁.png"
FNT = f"""info face="Ell x=9" size=-8
common lineHeight=8 base=6 pages=1 packed=0
page id=0 file="{PAGE}"
chars count=1
char id=76 x=1 y=2 width=3 height=4 xoffset=0 yoffset=2 xadvance=6 page=0 chnl=15
kerning first=76 second=76 amount=-1
"""


def fnt_as_xml():
    quoted = re.sub(r"(?<!Ell x)=(-?\d+)", r'="\1"', FNT.replace("&", "&amp;"))
    tags = "".join(f"<{line}/>" for line in quoted.splitlines())
    return f'<?xml version="1.0"?>\n<font>\n{tags}</font>\n'.encode()


def fnt_as_loose_xml():
    """As exporters write it: nothing is escaped, and each character is spelt out."""
    letters = "".join(f'<char id="{ord(c)}" xadvance="1" letter="{c}"/>\n' for c in '<">&')
    xml = fnt_as_xml().decode().replace("&amp;", "&")
    return on_windows(xml.replace("<kerning", letters + "<kerning"))


def fnt_as_binary():
    blocks = [struct.pack("<h12x", -8) + b"Ell\0", struct.pack("<5H5x", 8, 6, 8, 8, 1),
              PAGE.encode() + b"\0", struct.pack("<I4H3h2B", 76, 1, 2, 3, 4, 0, 2, 6, 0, 15),
              struct.pack("<IIh", 76, 76, -1)]
    return b"BMF\3" + b"".join(struct.pack("<BI", kind, len(block)) + block
                               for kind, block in enumerate(blocks, 1))


def pcf():
    names = b"PIXEL_SIZE\0CHARSET_REGISTRY\0ISO10646\0CHARSET_ENCODING\0" + b"1\0"
    metric = struct.pack(">5hH", 0, 3, 5, 4, 0, 0)
    tables = {
        1: struct.pack(">I" + "IBI" * 3 + "xI", 3, 0, 0, 8, 11, 1, 28, 37, 1, 54, 56) + names,
        2: struct.pack(">8x3i", 6, 2, 0) + metric * 2,
        4: struct.pack(">I", 1) + metric,
        8: struct.pack(">6I", 1, 0, 4, 8, 16, 32) + ROWS,
        32: struct.pack(">6H", 76, 76, 0, 0, 76, 0),
    }
    big_endian = struct.pack("<I", 0xc)
    head, body = b"\1fcp" + struct.pack("<I", len(tables)), b""
    for kind, table in tables.items():
        head += struct.pack("<4I", kind, 0xc, 4 + len(table), 8 + 16 * len(tables) + len(body))
        body += big_endian + table
    return head + body


def on_windows(content):
    return content.rstrip().replace("\n", "\r\n").encode("utf-8-sig")


FORMS = {
    "bdf": BDF.encode, "bdf from windows": lambda: on_windows(BDF), "pcf": pcf,
    "pcf.gz": lambda: gzip.compress(pcf()), "otf": OTF.read_bytes, "fnt": FNT.encode,
    "fnt from windows": lambda: on_windows(FNT), "xml": fnt_as_xml, "binary": fnt_as_binary,
    "loose xml": fnt_as_loose_xml,
    "xml with numbered characters": lambda: fnt_as_xml().replace("頁".encode(), b"&#x9801;"),
}


@pytest.fixture
def save(tmp_path):
    page = np.zeros((8, 8, 4), np.uint8)
    page[2:6, 1:4] = ELL[..., None] * 255
    Image.fromarray(page).save(tmp_path / PAGE)

    def save_font(content):
        path = tmp_path / f"font {len(list(tmp_path.iterdir()))}.dat"
        path.write_bytes(content)
        return str(path)

    return save_font


def test_every_form_draws_the_same_letters(daemon, save):
    expected = np.zeros((240, 320, 3), np.uint8)
    for x, y in ((0, 4), (10, 4), (0, 20)):
        expected[y:y + 8, x:x + 6] = ELL.repeat(2, 0).repeat(2, 1)[..., None] * 255
    for name, make in FORMS.items():
        assert (draw(daemon, text("LL\nL", font=save(make()), size=16)) == expected).all(), name


@pytest.mark.parametrize("form", ["colr", "sbix"])
def test_colour_glyphs_keep_their_colours(daemon, form):
    """Both have a flag of a red and a green square, an em wide, on the baseline."""
    expected = np.zeros((240, 320, 3), np.uint8)
    expected[4:12, :8, 0] = expected[4:12, 8:16, 1] = 255
    font = str(SOURCE / f"tests/vectors/flag-{form}.ttf")
    assert_same_picture(draw(daemon, text("🚩", font=font, color="#00f")), expected)


def test_a_font_that_is_cut_short_is_refused_unless_its_letter_is_whole(daemon, save):
    for name, make in FORMS.items():
        whole = make()
        letter = draw(daemon, text("L", font=save(whole), size=16))
        for length in range(0, len(whole), len(whole) // 9):
            path = save(whole[:length])
            before = draw(daemon, pixel("L", size=16))
            reply = daemon.reply(daemon.send("set", path="s/n0", font=path))
            if "error" in reply:
                assert path in reply["error"]["message"]
                assert_same_picture(daemon.screenshot(), before)
            else:
                assert length > len(whole) / 2, f"{name}: its letter ends in the second half"
                assert_same_picture(daemon.screenshot(), letter)


def test_a_bmfont_that_has_lost_its_kerning_is_refused(daemon, save):
    counted = FNT.replace("kerning ", "kernings count=1\nkerning ").encode()
    xml, binary = fnt_as_xml(), fnt_as_binary()
    cuts = [whole[:length] for whole, start in [
        (counted, counted.index(b"kernings") + 1), (xml, xml.index(b"<kerning")),
        (binary, len(binary) - 14)] for length in range(start, len(whole.rstrip(b"\n")))]
    half_a_pair = binary[:-15] + struct.pack("<BI", 5, 4) + binary[-10:-6]
    daemon.show_stage(pixel("L"))
    for content in *cuts, half_a_pair, FNT.replace("count=1", "count=3").encode():
        daemon.refused("set", path="s/n0", font=save(content))
    for count in b"count=-1", b"count=0", b"count=1":
        miscounted = counted.replace(b"count=1", count).replace(b"chars " + count, b"chars count=9")
        daemon.call("set", path="s/n0", font=save(miscounted.rstrip()))


@pytest.mark.parametrize("content, cause", [
    (b"", "is empty"),
    (b"hello", "no TTF, OTF, BDF, PCF or BMFont"),
    (FNT.encode("utf-16"), "UTF-16"),
    (FNT.replace("x=1", "x=one").encode(), ':5: "x" must be a number'),
    (FNT.replace("x=1", "x=6").encode(), "reaches outside"),
    (FNT.replace("page=0", "page=1").encode(), "page 1, which is not listed"),
    (FNT.replace("packed=0", "packed=1").encode(), "colour channels"),
    (FNT.replace(PAGE, "lost.png").encode(), "lost.png"),
    (gzip.compress(bytes(33 << 20), 1), "32 MiB"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_fonts_name_the_cause(daemon, save, content, cause):
    daemon.show_stage(pixel("L"))
    assert cause in daemon.refused("set", path="s/n0", font=["pixel", save(content)])
    assert daemon.call("get", path="s/n0")["font"] == "pixel"


@pytest.mark.parametrize("fonts", [[], [1], [""], ["pixel"] * 9, 7])
def test_bad_lists_are_refused(daemon, fonts):
    daemon.show_stage(text("L"))
    assert "a list of 1 to 8" in daemon.refused("set", path="s/n0", font=fonts)


def test_each_character_takes_the_first_font_that_has_it(daemon, save):
    fonts = [save(BDF.encode()), "pixel"]
    mixed = draw(daemon, text("LAé", font=fonts, y=10))
    assert daemon.call("get", path="s/n0")["font"] == fonts
    assert_same_picture(mixed, draw(daemon, text("L", font=fonts[0], y=10), pixel("A", x=5, y=8),
                                    pixel("é", x=11, y=8)))


def test_the_command_hands_over_a_font_and_its_pages(daemon, save, tmp_path):
    daemon.show_stage()
    name = Path(save(FNT.encode())).name
    Shell(daemon.socket_path, tmp_path)("add", "s/t", "text", "text=L", f'font=["{name}"]')
    assert ink_box(daemon.screenshot()) == (0, 2, 3, 6)


def test_default_fonts_are_opened_when_first_needed(daemon):
    def opened():
        maps = Path(f"/proc/{daemon.process.pid}/maps").read_text()
        return set(re.findall(r"([\w-]+)\.ttf", maps))

    draw(daemon, pixel("A"))
    assert opened() == set()
    draw(daemon, text("A"))
    assert opened() == {"DejaVuSans-Bold"}
    assert size_of(daemon, text("魔界村"))[0] == 48
    assert opened() == {"DejaVuSans-Bold", "MTLc3m"}


def test_flags_choose_the_default_fonts(start_daemon, save, tmp_path):
    ell = save(BDF.encode())
    daemon = start_daemon("--font", ell, "--fallback-font", DEJAVU, "--fallback-font", "pixel",
                          env=install_fonts(tmp_path))
    assert_same_picture(draw(daemon, text("LAé")), draw(daemon, text("LAé", font=[ell, DEJAVU])))
    assert size_of(daemon, text("魔")) == (6, 8)
    done = subprocess.run(daemon_command("--font", ell + "x"), capture_output=True, text=True)
    assert done.returncode == 2 and "--font" in done.stderr


def test_corpus_glyphs_are_where_the_fnt_says(start_daemon, corpus):
    path = corpus / "bmfont/anton_latin.fnt"
    records = [(line.split()[0], {k: int(v) for k, v in re.findall(r"(\w+)=(-?\d+)", line)})
               for line in path.read_text().splitlines()]
    glyphs = {chr(r["id"]): r for tag, r in records if tag == "char"}
    kernings = {chr(r["first"]) + chr(r["second"]): r["amount"]
                for tag, r in records if tag == "kerning"}
    page = np.array(Image.open(path.with_name("anton_latin_0.png"))) / 255
    printable = "".join(map(chr, range(32, 127)))
    lines = [printable[:48], printable[48:], "".join(kernings)[:48]]

    clear = np.ones((240, 1600))
    for number, line in enumerate(lines):
        pen = 10
        for index, character in enumerate(line):
            g = glyphs[character]
            x, y = pen + g["xoffset"], 10 + 65 * number + g["yoffset"]
            ink = page[g["y"]:g["y"] + g["height"], g["x"]:g["x"] + g["width"]]
            clear[y:y + g["height"], x:x + g["width"]] *= 1 - ink
            pen += g["xadvance"] + kernings.get(line[index:index + 2], 0)

    daemon = start_daemon("--mode", "1600x240")
    daemon.show_stage(text("\n".join(lines), font=str(path), x=10, y=10, literal=True),
                      background="#00f")
    expected = np.dstack([1 - clear, 1 - clear, np.ones_like(clear)]) * 255
    assert_same_picture(daemon.screenshot(), expected.round().astype(np.uint8), tolerance=1)
