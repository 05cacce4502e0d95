"""The pictures that may differ from the release's, how, and which row of the changelog says so."""

import re
from collections import namedtuple

import numpy as np

from harness import SOURCE


def is_listed(row):
    """Whether a row under the latest "Upgrading" starts with these words."""
    table = (SOURCE / "CHANGELOG.md").read_text().split("### Upgrading")[1].split("\n#")[0]
    return f"\n| {row}" in table


def by_one_level(before, after):
    return np.abs(before.astype(int) - after).max() <= 1


def in_specks_or_hairlines(before, after):
    """Nowhere are 2x2 pixels of the 320x240 canvas all different, and few differ at all."""
    differs = (before != after).any(axis=2)
    side = 2 * len(differs) // 240
    blocks = np.lib.stride_tricks.sliding_window_view(differs, (side, side))
    return differs.mean() < 0.003 and not blocks.all(axis=(2, 3)).any()


def only_in_grain(before, after):
    """Each 10x10 block keeps its mean colour."""
    height, width, _ = before.shape
    change = (before.astype(int) - after).reshape(height // 10, 10, width // 10, 10, 3)
    return np.abs(change.mean(axis=(1, 3))).max() < 2


def in_any_way(before, after):
    return True


Change = namedtuple("Change", "row pictures how")

ROUNDING = "Cheaper shaders round differently"
WIPE = "On pixels that are not square, a wipe"
FONTS = "A character that a text's fonts lack"

CHANGES = [
    Change("Where the [plane scales]", r"demo/demo-2-iris", in_specks_or_hairlines),
    Change("`dissolve` burns", r"effects/dissolve-.*", in_any_way),
    Change(WIPE, r"television/wipe-0", in_any_way),
    Change("A large JPEG", r"marquee/photo-0", only_in_grain),
    Change(ROUNDING, r"effects/(blur|crt|scanlines)-.*", by_one_level),
    # The title has a `shine`.
    Change(ROUNDING, r"tutorial/(11-show|back)-.", in_specks_or_hairlines),
    # These have a 3D floor.
    Change(ROUNDING, r"(orbit|showcase)/.*|stage_files_\w+/(orbit|showcase)-.*",
           in_specks_or_hairlines),
]


def explains(picture, before, after):
    return any(re.fullmatch(change.pictures, picture) and change.how(before, after)
               for change in CHANGES)
