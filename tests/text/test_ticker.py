"""Texts with `scroll`."""

import json

import numpy as np
import pytest

from harness import assert_same_picture, wait_until
from nodes import group
from texts import draw, ink_box, pixel, text

pytestmark = pytest.mark.reuses_daemon

WORDS = "the quick brown fox jumps over the lazy dog"
HEBREW = "שלום עולם ברוכים הבאים לחנות שלנו"
WIDTH, CELL, GAP = 100, 6, 10  # the last two are the pixel font's
PERIOD = len(WORDS) * CELL + GAP


def ticker(words=WORDS, **properties):
    return pixel(words, **{"width": WIDTH, "scroll": 100, **properties})


def after(daemon, ms):
    daemon.call("step", ms=ms)
    return daemon.screenshot()


def boxed(daemon, *nodes, height=10):
    """Plain texts, as a box at the top left would clip them."""
    picture = draw(daemon, *nodes)
    picture[:, WIDTH:] = picture[height:] = 0
    return picture


def assert_slid(before, now, pixels):
    """`pixels` is to the left."""
    if pixels < 0:
        before, now, pixels = now, before, -pixels
    assert_same_picture(now[:, :WIDTH - pixels], before[:, pixels:WIDTH])


@pytest.mark.parametrize("scroll, ms", [
    (100, 0), (100, 330), (100, 2300), (-100, 500), (100, 365 * 86_400_000 + 70)])
def test_it_runs_at_its_speed_for_ever(daemon, scroll, ms):
    x = -(scroll * ms // 1000 % PERIOD)
    expected = boxed(daemon, pixel(WORDS, x=x), pixel(WORDS, x=x + PERIOD))
    daemon.show_stage(ticker(scroll=scroll))
    for _ in range(5):
        daemon.call("step", ms=ms // 5)
    assert_same_picture(daemon.screenshot(), expected)


@pytest.mark.parametrize("words, size, way", [
    (WORDS, 16, 1), (WORDS, 40, 1), (HEBREW, 16, -1), ("a\U0001f600b\U0001f680", 30, 1)])
def test_any_font_slides_the_way_that_it_is_read(daemon, words, size, way):
    first = draw(daemon, text(words, size=size, width=WIDTH, scroll=100))
    second = after(daemon, 170)
    assert second.any() and not second[:, WIDTH:].any()
    assert np.abs(first.astype(int) - np.roll(second, 17 * way, 1))[:, 17:WIDTH - 17].max() <= 2


def test_it_is_clipped_in_its_own_space(daemon):
    daemon.show_stage(ticker())
    plain = after(daemon, 330)[:10, :WIDTH]
    daemon.show_stage(group(ticker(scale=2), x=50, y=20, rotation=90))
    expected = np.zeros((240, 320, 3), np.uint8)
    expected[20:220, 30:50] = np.rot90(plain.repeat(2, 0).repeat(2, 1), -1)
    assert_same_picture(after(daemon, 330), expected)


def test_effects_get_what_is_in_the_box(daemon):
    daemon.show_stage(ticker(x=20, y=20, effects=[{"type": "outline", "color": "#f00"}]))
    picture = after(daemon, 330)
    left, _, right, _ = ink_box(picture)
    assert (picture == (255, 0, 0)).all(axis=2).any() and 19 <= left and right <= 121


def test_get_and_taps_see_the_box(daemon):
    daemon.show_stage(ticker("a\nb", on_tap={"method": "vars", "params": {"hit": "yes"}}))
    got = daemon.call("get", path="s/n0")
    assert (got["width"], got["height"], got["scroll"]) == (WIDTH, 10, 100)
    for x, hit in ((WIDTH + 2, None), (WIDTH - 2, "yes")):
        daemon.call("vars", hit=None)
        daemon.call("inject", touch=[x, 5])
        assert daemon.call("vars").get("hit") == hit


def test_line_breaks_are_gaps(daemon):
    assert_same_picture(draw(daemon, ticker("\na\r\n\r\nb\u2028c\n")),
                        draw(daemon, pixel("a   b   c")))


def test_a_short_text_comes_round_once_in_each_width(daemon):
    first = draw(daemon, ticker("Hi"))
    assert_same_picture(after(daemon, 50)[:, :WIDTH], np.roll(first[:, :WIDTH], -5, 1))


def test_an_empty_text_rests_until_words_enter(daemon):
    expected = boxed(daemon, pixel(WORDS, x=WIDTH - 30))
    daemon.call("vars", news=None)
    assert not draw(daemon, ticker("{news}")).any()
    daemon.call("vars", news=WORDS)
    assert not daemon.screenshot().any()
    assert_same_picture(after(daemon, 300), expected)


def test_a_new_speed_keeps_the_place(daemon):
    daemon.show_stage(ticker())
    before = after(daemon, 700)
    daemon.call("set", path="s/n0", scroll=-20)
    now = after(daemon, 500)
    assert_slid(before, now, -10)
    daemon.call("animate", path="s/n0", to={"scroll": 60}, ms=1000, ease="linear")
    assert_slid(now, after(daemon, 1000), 20)


@pytest.mark.parametrize("scroll", [100, -100])
def test_no_change_of_words_moves_what_is_in_view(daemon, scroll):
    daemon.show_stage(ticker(scroll=scroll))
    before = after(daemon, 430)
    for words in ("W" * 4000, "", "Hi", "Ho", WORDS, WORDS + "!", "A " + WORDS, "x" + WORDS[1:]):
        daemon.call("set", path="s/n0", text=words)
        assert_same_picture(daemon.screenshot(), before)
        now = after(daemon, 610)
        assert_slid(before, now, 61 * scroll // 100)
        before = now


@pytest.mark.parametrize("scroll", [100, -100])
def test_new_words_soon_follow_long_ones(daemon, scroll):
    daemon.show_stage(ticker("_" * 4000, scroll=scroll))
    assert not after(daemon, 500)[:5].any()
    daemon.call("set", path="s/n0", text="TTT")
    assert after(daemon, 300)[:5].any()
    assert not after(daemon, 1000)[8:].any()
    daemon.call("set", path="s/n0", scroll=-scroll)
    assert not after(daemon, 1000)[8:].any(), "the old words came back"


def test_a_long_text_is_read_out_while_its_variable_keeps_changing(daemon):
    daemon.show_stage(ticker("0 " + WORDS + " 9"))
    expected = after(daemon, 2000)
    daemon.call("vars", n=0)
    daemon.show_stage(ticker("0 " + WORDS + " {n}"))
    for n in range(10):
        daemon.call("vars", n=9 if n > 4 else 10 ** n)
        picture = after(daemon, 200)
    assert_same_picture(picture, expected)


def test_a_refused_change_leaves_no_trace(daemon):
    daemon.show_stage(ticker())
    expected = after(daemon, 1500)
    daemon.show_stage(ticker())
    after(daemon, 500)
    daemon.refused("batch", requests=[
        {"method": "set", "params": {"path": "s/n0", "text": "other", "scroll": 5, "size": 16}},
        {"method": "set", "params": {"path": "s/none", "x": 1}}])
    assert_same_picture(after(daemon, 1000), expected)


def test_saving_its_file_causes_no_jump(daemon, tmp_path):
    def save(words):
        (tmp_path / "new").write_text(json.dumps({"children": [{"name": "t", **ticker(words)}]}))
        (tmp_path / "new").replace(tmp_path / "s.json")

    save(WORDS)
    daemon.call("show", file=tmp_path / "s.json")
    before = after(daemon, 430)
    save("other")
    wait_until(lambda: daemon.call("get", path="s/t")["text"] == "other", "the reload")
    assert_same_picture(daemon.screenshot(), before)
    assert_slid(before, after(daemon, 200), 20)


def test_a_frame_has_only_the_glyphs_in_view(daemon):
    daemon.show_stage(ticker("W" * 4000))
    after(daemon, 5000)
    after(daemon, 10)
    assert 0 < daemon.call("stats")["vertices"] <= 4 * (WIDTH // CELL + 4)


def test_it_needs_a_width_and_can_become_plain_again(daemon):
    expected = draw(daemon, pixel(WORDS, width=WIDTH))
    daemon.show_stage(ticker())
    after(daemon, 300)
    assert '"scroll" needs a "width"' in daemon.refused("set", path="s/n0", width=None)
    daemon.call("set", path="s/n0", scroll=None)
    assert_same_picture(daemon.screenshot(), expected)


def test_it_runs_on_the_real_clock(start_daemon):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage(ticker("_" * 4000))
    wait_until(lambda: daemon.screenshot().any(), "the words")
    daemon.call("set", path="s/n0", text="T" * 4000)
    wait_until(lambda: daemon.screenshot()[:5].any(), "the new words")
