"""Text nodes, and ways to measure them."""

import numpy as np

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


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
