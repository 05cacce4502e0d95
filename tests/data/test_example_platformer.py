"""The platformer example, played through its own loop on the manual clock."""

import runpy

import numpy as np

from harness import SOURCE, assert_same_picture

import scanstage

BOX = np.s_[30:72, 30:290]


def play(daemon, monkeypatch, player):
    """`player` is a generator, which yields to let a frame pass."""
    frames = scanstage.Client.frames

    def played(display):
        for frame, _ in zip(frames(display), player):
            yield frame

    monkeypatch.setenv("SCANSTAGE_SOCKET", str(daemon.socket_path))
    monkeypatch.setattr(scanstage.Client, "frames", played)
    runpy.run_path(str(SOURCE / "data/examples/platformer/game.py"), run_name="__main__")


def test_a_sign_a_gem_and_the_bag(daemon, monkeypatch):
    def hero():
        node = daemon.call("get", path="valley/hero")
        return node["x"], node["y"]

    def walk_to(x):
        daemon.call("inject", button="right", pressed=True)
        while hero()[0] < x:
            yield
        daemon.call("inject", button="right", pressed=False)

    def letters():
        return (daemon.screenshot()[BOX] == 255).all(axis=2)

    def press(button, frames):
        daemon.call("inject", button=button)
        yield from range(frames)

    def player():
        daemon.call("step", ms=1000)
        yield from walk_to(80)
        early = letters()
        yield from range(30)
        assert 0 < early.sum() < letters().sum() and letters()[early].all()

        yield from walk_to(165)
        assert not daemon.call("get", path="valley/dialogue")["visible"]
        yield from press("a", 70)
        assert hero()[1] == 160, "it stands on the plank"
        assert daemon.call("vars") == {"gems": 1, "score": 1250}

        yield from press("start", 2)
        first = daemon.screenshot()
        for _ in range(6):
            yield from press("down", 12)
        last = daemon.screenshot()
        assert (last[126:144, 88:232] == (0x7b, 0xe8, 0xd4)).all(axis=2).any(), "no gem"
        for outside in np.s_[42:64, 82:238], np.s_[144:150, 82:238]:
            assert_same_picture(last[outside], first[outside])

    play(daemon, monkeypatch, player())
