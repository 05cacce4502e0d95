"""Text nodes, and ways to measure them."""

from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
DEJAVU_BOLD = "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"


def text(words, **properties):
    return {"type": "text", "text": words, **properties}


def pixel(words, **properties):
    return text(words, font="pixel", **properties)


def kanji(count):
    """Distinct ones that the fallback font has: the first level of JIS X 0208."""
    return b"".join(bytes([0xb0 + i // 94, 0xa1 + i % 94]) for i in range(count)).decode("euc_jp")


def draw(daemon, *nodes):
    daemon.show_stage(*nodes)
    return daemon.screenshot()


def size_of(daemon, node):
    daemon.show_stage(node)
    got = daemon.call("get", path="s/n0")
    return got["width"], got["height"]


def ink_box(picture):
    rows, columns = np.nonzero(picture.any(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def noto(name):
    return f"/usr/share/fonts/truetype/noto/Noto{name}.ttf"


def install_fonts(folder, *fonts):
    """An environment in which Fontconfig has only these, whatever the machine has."""
    (folder / "fonts").mkdir()
    for font in fonts:
        (folder / "fonts" / Path(font).name).symlink_to(font)
    config = folder / "fonts.conf"
    # By these, Pango finds an emoji font and scales its pictures.
    rules = "".join(f"<include>/usr/share/fontconfig/conf.avail/{name}.conf</include>"
                    for name in ("10-scale-bitmap-fonts", "45-generic", "60-generic"))
    config.write_text(f"<fontconfig>{rules}<dir>{escape(str(folder))}/fonts</dir>"
                      f"<cachedir>{escape(str(folder))}/cache</cachedir></fontconfig>")
    return {"FONTCONFIG_FILE": str(config)}
