"""The text node: its box, lines, sizes and edges."""

import random
import re

import numpy as np
import pytest

from harness import assert_same_picture, wait_until
from texts import DEJAVU, draw, ink_box, kanji, pixel, size_of, text

pytestmark = pytest.mark.reuses_daemon

CELL = (6, 10)  # of the pixel font


def test_the_pixel_font_is_drawn_in_its_colour(daemon):
    expected = np.zeros((240, 320, 3), np.uint8)
    expected[21, 10:15] = expected[21:28, 12] = (255, 128, 0)
    assert_same_picture(draw(daemon, pixel("T", x=10, y=20, color="#ff8000")), expected)


@pytest.mark.parametrize("size, times", [(4, 1), (15, 1), (16, 2), (31, 3)])
def test_a_bitmap_font_takes_whole_multiples(daemon, size, times):
    plain = draw(daemon, pixel("Hi!"))
    assert_same_picture(draw(daemon, pixel("Hi!", size=size)),
                        plain.repeat(times, 0).repeat(times, 1)[:240, :320])


@pytest.mark.parametrize("words, columns, lines", [
    ("", 0, 1), ("abc", 3, 1), ("abc\n", 3, 1), ("a\r\nbcd\r\n\r\ne", 3, 4), ("a\rb", 1, 2),
    ("\ufeffab\x07", 2, 1), ("a\tb ", 4, 1), ("\U0010ffff", 1, 1),
    ("a\u2028bc\u2029d", 2, 3), ("a\u200b\u00ad\u202ab", 2, 1),
])
def test_get_reports_the_size(daemon, words, columns, lines):
    assert size_of(daemon, pixel(words)) == (columns * CELL[0], lines * CELL[1])


@pytest.mark.parametrize("words, lines", [
    ("one two three", "one two\nthree"), ("one two   three", "one two\nthree"),
    ("abcdefghijk", "abcdefg\nhijk"), ("Pac-Mania", "Pac-\nMania"),
    ("abc\u200bdefgh", "abc\ndefgh"), ("ab cd\u200b efg", "ab cd\nefg"),
    ("ex\u00adtra\u00adva\u00adgant", "extra-\nvagant"), ("ab\u00adcd", "abcd"),
    ("a bcd\u00ad efg", "a bcd\nefg"), ("a\u00adbcdefghi", "a-\nbcdefgh\ni"),
    ("ab cd-\u2060efg", "ab\ncd-efg"),
])
def test_lines_wrap_at_the_width(daemon, words, lines):
    assert_same_picture(draw(daemon, pixel(words, width=42, align="right")),
                        draw(daemon, pixel(lines, width=42, align="right")))


def wrap_latin(words, columns):
    """After spaces, and after a hyphen before a letter. Nowhere else, whatever Unicode allows."""
    lines = [""]
    for word in re.split(r"(?<= )(?! )|(?<=-)(?=[a-zA-Z])", words):
        if lines[-1] and len((lines[-1] + word).rstrip()) > columns:
            lines[-1:] = lines[-1].rstrip(), ""
        lines[-1] += word
        while len(lines[-1].rstrip()) > columns:
            lines[-1:] = lines[-1][:columns], lines[-1][columns:]
    return "\n".join(lines)


@pytest.mark.parametrize("last_line", ["", "\n\u3042"], ids=["alone", "beside Japanese"])
def test_latin_breaks_only_at_spaces_and_hyphens(daemon, last_line):
    choose = random.Random(1)
    for columns in range(6, 14):
        words = "a" + "".join(choose.choices("abAB12   --/|!?.,:()[]%$+'", k=90)) + "z"
        assert_same_picture(draw(daemon, pixel(words + last_line, width=6 * columns)),
                            draw(daemon, pixel(wrap_latin(words, columns) + last_line)))


def test_a_soft_hyphen_breaks_a_ligature(daemon):
    assert_same_picture(draw(daemon, text("Auf\u00adlage", size=30, width=90)),
                        draw(daemon, text("Auf-\nlage", size=30)))


@pytest.mark.parametrize("lines", ["あいう\nえお\nか。き", "あい\nしゃく", "あい\nカード", "あい\n「う」"])
def test_japanese_wraps_anywhere_but_at_punctuation_and_small_kana(daemon, lines):
    assert_same_picture(draw(daemon, text(lines.replace("\n", ""), width=48)),
                        draw(daemon, text(lines)))


@pytest.mark.parametrize("align, valign, x, y", [
    ("left", "top", 0, 0), ("center", "middle", 44, 20), ("right", "bottom", 89, 41),
])
def test_alignment_is_on_whole_pixels(daemon, align, valign, x, y):
    boxed = pixel("ab", width=101, height=51, align=align, valign=valign)
    assert_same_picture(draw(daemon, boxed), draw(daemon, pixel("ab", x=x, y=y)))


def test_a_centred_anchor_keeps_whole_pixels(daemon):
    centred = text("Hello", x=100, y=50, width=61, height=21, anchor=0.5, smooth=True)
    assert_same_picture(draw(daemon, centred), draw(daemon, text("Hello", x=70, y=40, smooth=True)))


def test_line_spacing(daemon):
    assert_same_picture(draw(daemon, pixel("a\nb", line_spacing=1.5)),
                        draw(daemon, pixel("a"), pixel("b", y=15)))


def test_shrinking_takes_the_largest_size_that_fits(daemon):
    words = "Street Fighter II"
    largest = max(n for n in range(10, 30) if size_of(daemon, text(words, size=n))[0] <= 200)
    assert_same_picture(draw(daemon, text(words, size=90, width=200, shrink=True)),
                        draw(daemon, text(words, size=largest)))


def test_shrinking_into_a_box_wraps_and_keeps_words_whole(daemon):
    boxed = pixel("GAME OVER", size=80, width=80, height=200, shrink=True)
    assert_same_picture(draw(daemon, boxed), draw(daemon, pixel("GAME\nOVER", size=24)))


def test_small_text_has_no_grey_unless_smooth(daemon):
    assert set(np.unique(draw(daemon, text("Score 魔界村", size=12)))) == {0, 255}
    assert len(np.unique(draw(daemon, text("Score 魔界村", size=12, smooth=True)))) > 20


def test_pairs_are_kerned(daemon):
    a, v, both = (size_of(daemon, text(t, font=DEJAVU, size=64))[0] for t in ("A", "V", "AV"))
    assert both < a + v


def test_accents_may_be_spelt_apart(daemon):
    assert_same_picture(draw(daemon, pixel("Poke\u0301mon か\u3099")),
                        draw(daemon, pixel("Pokémon が")))


def test_hebrew_runs_from_the_right_and_its_numbers_from_the_left(daemon):
    nodes, x = [], 0
    for piece in ("ג", " ", "1", "2", " ", "ב", "א"):
        nodes.append(text(piece, x=x))
        x += size_of(daemon, text(piece))[0]
    assert_same_picture(draw(daemon, text("אב 12 ג")), draw(daemon, *nodes))


def test_the_size_can_be_animated(daemon):
    expected = draw(daemon, text("Go", size=30))
    daemon.show_stage(text("Go", size=20))
    daemon.call("animate", path="s/n0", to={"size": 40}, ms=100, ease="linear")
    daemon.call("step", ms=50)
    assert_same_picture(daemon.screenshot(), expected)


def test_texts_share_one_draw_call(daemon):
    draw(daemon, text("a"))
    alone = daemon.call("stats")["draw_calls"]
    draw(daemon, *(text(f"Line {n} 日本", y=20 * n, size=8 + n) for n in range(10)))
    assert daemon.call("stats")["draw_calls"] == alone


def test_effects_take_the_text_as_one_picture(daemon):
    left, top, right, bottom = ink_box(draw(daemon, pixel("HH", x=20, y=20)))
    outlined = pixel("HH", x=20, y=20, effects=[{"type": "outline", "color": "#f00"}])
    assert ink_box(draw(daemon, outlined)) == (left - 1, top - 1, right + 1, bottom + 1)


def test_the_largest_text_is_drawn_and_a_longer_one_refused(daemon):
    words = "".join(map(chr, range(0x4e00, 0x4e00 + 1365)))
    assert draw(daemon, text(words, size=1024, y=-400)).any()
    assert "at most 4096" in daemon.refused("set", path="s/n0", text="x" * 4097)
    assert daemon.call("get", path="s/n0")["text"] == words


@pytest.mark.parametrize("piece", ["AVATAR", "office ", "سلام", "سلام عليكم "])
def test_a_long_line_is_shaped_as_a_whole(daemon, piece):
    one, two, many = (size_of(daemon, text(piece * n, font=DEJAVU, size=40))[0]
                      for n in (2, 3, 150))
    assert many == one + 148 * (two - one)


def test_texts_out_of_view_are_not_laid_out(daemon):
    below = [pixel("x" * 4096, y=1000 + i, width=300, shrink=True) for i in range(256)]
    assert draw(daemon, *below, pixel("They would have taken all the room")).any()


@pytest.mark.parametrize("far", [
    {"y": -900}, {"y": 1000, "height": 9, "valign": "bottom"}, {"y": 1000, "anchor": [0, 1]},
    {"y": 1000, "anchor": [0, 1], "flip_y": True}, {"y": 1000, "rotation": 180, "x": 9},
], ids=str)
def test_ink_reaches_the_view_from_far_away(daemon, far):
    assert draw(daemon, pixel("x" * 100, width=6, **far)).any()


def test_long_texts_come_over_several_frames_on_the_real_clock(daemon, start_daemon):
    nodes = [text(kanji(1350), size=48, width=320), text(kanji(900), size=30, y=99, color="#f00")]
    expected = draw(daemon, *nodes)
    real = start_daemon("--clock", "real")
    assert_same_picture(draw(real, *nodes), expected)

    # A transition's still is taken again until it has them.
    real.call("transition", type="fade", direction="out", ms=0)
    real.call("add", path="next", type="stage",
              children=[{"name": f"n{i}", **node} for i, node in enumerate(nodes)])
    real.call("show", stage="next", transition={"type": "crossfade", "ms": 1,
                                                "hold_frames": 100000})
    wait_until(lambda: (real.screenshot() == expected).all(), "the texts")


def test_a_text_that_never_stops_changing_is_shown(start_daemon):
    real = start_daemon("--clock", "real")
    real.call("add", path="s", type="stage",
              children=[{"name": "n0", **text(kanji(600), size=30, width=300)}])
    real.call("animate", path="s/n0", to={"width": 320}, ms=1000, repeat=-1)
    real.call("show", stage="s")
    wait_until(lambda: real.call("stats")["drawn"], "the text")
