"""Nine-slice sprites."""

import pytest

from harness import assert_same_picture, noise
from nodes import sprite
from oracle import screen

pytestmark = pytest.mark.reuses_daemon

SHEET = noise(20, 16)
FRAME, SLICE = [3, 2, 9, 8], [2, 3, 6, 4]
ART = SHEET[2:10, 3:12]


@pytest.mark.parametrize("size, columns, rows", [
    ({"width": 12, "height": 10}, [0, 1, 2, 2, 2, 2, 3, 4, 5, 6, 7, 8],
     [0, 1, 2, 3, 3, 3, 4, 5, 6, 7]),
    ({"width": 8}, [0, 1, 3, 4, 5, 6, 7, 8], list(range(8))),
    ({"width": 4, "height": 2}, [0, 6, 7, 8], [0, 7]),
])
@pytest.mark.parametrize("effects", [[], [{"type": "invert"}] * 2])
def test_borders_keep_their_pixels(daemon, png, size, columns, rows, effects):
    daemon.show_stage(sprite(png(SHEET), 50, 40, frame=FRAME, slice=SLICE, anchor=[1, 0],
                             flip_y=True, effects=effects, **size))
    expected = ART[rows][::-1, columns]
    assert_same_picture(daemon.screenshot(), screen((50 - len(columns), 40, expected)))


def test_what_a_panel_cannot_be(daemon, png):
    daemon.show_stage(sprite(png(SHEET), frame=FRAME, slice=SLICE))
    assert "leaves no middle in a frame of 9x8" in daemon.refused("set", path="s/n0", slice=4)
    assert "cannot go with" in daemon.refused("set", path="s/n0", repeat="x")
