"""Videos on a real kernel: the monitor shows every frame once, and in order."""

import pytest

from clips import make_clip, number_in
from harness import wait_until

FRAME = 1000 / 30


@pytest.fixture(scope="class")
def items(machine):
    for name, first in (("a", 0), ("b", 100)):
        make_clip(machine.exchange / f"{name}.mp4", frames=5, first=first)
    return [{"image": f"/exchange/{name}.mp4"} for name in "ab"]


class TestVideo:
    gpu = "virtio"

    def test_loops_joins_and_transitions(self, machine, start_in_guest, items):
        def assert_shows(*numbers):
            for number in numbers:
                daemon.sync()
                assert number_in(machine.monitor()) == number
                daemon.call("step", ms=FRAME)

        daemon = start_in_guest("--mode", "640x480", "--clock", "manual")
        daemon.call("show", **items[0])
        assert_shows(0, 1, 2, 3, 4, 0, 1)
        daemon.call("playlist", items=[items[1], {**items[0], "transition": {
            "type": "crossfade", "ms": 1.2 * FRAME}}])
        assert_shows(100, 101, 102, 103, 104, 104, 1, 2, 3, 4, 100)

    def test_it_plays_on_the_real_clock_and_goes_on_after_a_loan(self, machine, start_in_guest,
                                                                 items):
        daemon = start_in_guest("--mode", "640x480")
        daemon.call("subscribe", events=["playlist_done"])
        daemon.call("playlist", loop=False, items=items)
        daemon.call("release")
        daemon.call("acquire")
        daemon.next_event()
        wait_until(lambda: number_in(machine.monitor()) == 104, "the last frame")
