"""A text's reveal and markup."""

import numpy as np
import pytest

from harness import assert_same_picture
from texts import DEJAVU, draw, ink_box, pixel, text

pytestmark = pytest.mark.reuses_daemon


def test_words_appear_where_they_will_stay(daemon):
    draw(daemon, pixel("one twelve", width=48, reveal=0))
    assert not daemon.screenshot().any()
    daemon.call("animate", path="s/n0", to={"reveal": 10}, ms=100)
    daemon.call("step", ms=65)
    assert_same_picture(daemon.screenshot(), draw(daemon, pixel("one\ntw")))
    assert_same_picture(draw(daemon, pixel("one", reveal=99)), draw(daemon, pixel("one")))


@pytest.mark.parametrize("words, length", [
    ("a b\r\nc", 5), ("e\u0301q\u0323\u0307", 2), ("👨\u200d👩\u200d👧🇯🇵", 2), ("a\u200bb", 2),
    ("[#f00]a[/]{two}", 3), ("", 0)])
def test_length_counts_as_a_reader_does(daemon, words, length):
    daemon.call("vars", two=42)
    daemon.call("add", path="s", type="stage", children=[text(words, name="t", markup=True)])
    assert daemon.call("get", path="s/t")["length"] == length


def test_arabic_appears_from_the_right_and_stays_joined(daemon):
    whole = draw(daemon, text("مرحبا", font=DEJAVU, size=20))
    part = draw(daemon, text("مرحبا", font=DEJAVU, size=20, reveal=2))
    assert ink_box(part)[2] == ink_box(whole)[2] and ink_box(part)[0] > ink_box(whole)[0] + 10
    marked = draw(daemon, text("مرح[#f00]ب[/]ا", font=DEJAVU, size=20, markup=True))
    assert np.array_equal(marked[..., 0], whole[..., 0]) and (marked != whole).any()


@pytest.mark.parametrize("words", [
    "a[color=#f00]b[color=#00f]c[/color]d[/color]e", "a[#F00]b[#00f]c[/]d[/]e[/]",
    "a<color=red>b<COLOUR = \"Blue\">c</colour>d</color>e"])
@pytest.mark.parametrize("more", [{}, {"width": 200, "scroll": 0}], ids=str)
def test_tags_nest_and_take_no_room(daemon, words, more):
    colors = ["#0f0", "#f00", "#00f", "#f00"]
    expected = draw(daemon, *[pixel(c, x=6 * i, color=colors[i]) for i, c in enumerate("abcd")])
    assert_same_picture(draw(daemon, pixel(words, markup=True, color="#0f0", reveal=4, **more)),
                        expected)


@pytest.mark.parametrize("words, shown", [
    ("[[#f00]a <<#f00> << [b] [#f0] [color=", "[#f00]a <#f00> << [b] [#f0] [color="),
    ("{name}", "[#f00]a[[ff0000ffb"), ("[{code}]a", "[#f00]a")])
def test_what_is_no_tag_shows_as_it_is(daemon, words, shown):
    daemon.call("vars", name="[#f00]a[[\x01ff0000ffb", code="#f00")
    assert_same_picture(draw(daemon, pixel(words, markup=True)), draw(daemon, pixel(shown)))
