"""The node `qr`, as zbar reads it."""

import subprocess

import numpy as np
import pytest

from harness import PATIENCE, assert_same_picture, wait_until
from texts import draw, ink_box

pytestmark = pytest.mark.reuses_daemon

URL = "https://example.org/menu"
MODULES = 25  # for that


def qr(words=URL, **properties):
    return {"type": "qr", "text": words, **properties}


@pytest.fixture
def scan(png):
    def read(picture):
        return subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable",
                               "-Sqrcode.enable", png(picture.repeat(2, 0).repeat(2, 1))],
                              capture_output=True, timeout=PATIENCE).stdout.decode()[:-1]

    return read


@pytest.mark.parametrize("words, level", [
    (URL, "L"), ("café", "M"), ("日本語 שלום \U0001f600", "Q"), ("a\nb", "H"),
    pytest.param("é" * 636, "H", id="largest")])
def test_it_can_be_read(daemon, scan, words, level):
    assert scan(draw(daemon, qr(words, error_correction=level))) == words


@pytest.mark.parametrize("size", [33, 65, 100, 131, 239])
def test_modules_are_whole_and_equal_at_any_size(daemon, size):
    modules = draw(daemon, qr(size=MODULES, margin=0))[:MODULES, :MODULES]
    picture = draw(daemon, qr(size=size, x=160, y=120, anchor=0.5))
    left, top, right, bottom = ink_box(picture)
    scale = size // (MODULES + 8)
    start = (size - scale * MODULES) // 2
    expected = np.full((size, size, 3), 255, np.uint8)
    expected[start:start + scale * MODULES, start:start + scale * MODULES] = (
        modules.repeat(scale, 0).repeat(scale, 1))
    assert_same_picture(picture[top:bottom, left:right], expected)


def test_colours_and_a_box_that_is_not_square(daemon):
    picture = draw(daemon, qr(width=200, height=100, color="#00f", background="#ff0"))
    assert ink_box(picture) == (50, 0, 150, 100)
    assert set(map(tuple, picture[:100, 50:150].reshape(-1, 3))) == {(0, 0, 255), (255, 255, 0)}


def test_it_follows_its_variables_in_the_same_box(daemon, scan):
    daemon.show_stage(qr("table {n}", width=150))
    for value in ("1", "2" * 100):
        daemon.call("vars", n=value)
        picture = daemon.screenshot()
        assert (scan(picture), ink_box(picture)) == (f"table {value}", (0, 0, 150, 150))
    assert daemon.call("get", path="s/n0")["height"] == 150
    daemon.call("set", path="s/n0", literal=True)
    assert scan(daemon.screenshot()) == "table {n}"


def test_too_many_words(daemon, scan):
    daemon.call("vars", n="x" * 3000)
    assert not draw(daemon, qr("{n}")).any()
    wait_until(lambda: "s/n0: \"text\" is too long" in daemon.log(), "the log line")
    daemon.call("set", path="s/n0", x=5)
    assert "at most 2331" in daemon.refused("set", path="s/n0", text="x" * 2332)
    daemon.call("vars", n="back")
    assert scan(daemon.screenshot()) == "back"
