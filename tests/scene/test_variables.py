"""Variables, and the templates that show them."""

import pytest

from command import Shell
from harness import assert_same_picture
from texts import draw, pixel, text

VALUES = {"score": 1200, "big": "-1234567.25", "name": "ABC", "bond": "007", "trap": "{score}{{",
          "kana": "éé", "half": 0.5}
EXPANSIONS = {
    "{score}": "1200", "{score:06}": "001200", "{score:,}": "1,200", "{score:7,}": "  1,200",
    "{score:07,}": "001,200", "{score:02}": "1200", "{big:,}": "-1,234,567.25", "{half}": "0.5",
    "{big:013}": "-001234567.25", "{name:<8}": "ABC     ", "{name:>8}": "     ABC",
    "{name:.^6}": ".ABC..", "{name:5}": "ABC  ", "{name:,}": "ABC", "{bond}": "007",
    "{kana:>3}": " éé", "{trap}": "{score}{{", "{{score}}": "{score}", "{{{score}}}": "{1200}",
    "{unset}": "", "{unset:3}": "   ", "{unset:03}": "000",
    **{same: same for same in ("{", "}", "{}", "{1}", "{a b}", "{score", "{score:x}", "{score:",
                               "{name:1000}", "%s%n")},
}


NUMBERS = {"n": "1234567.895", "i": 1234567, "tie": "2.675", "nines": "-999.995", "tiny": "-.001",
           "small": 1e-5, "word": "ABC", "pi": "3.14159265358979323846264"}
FORMATS = {
    "{n:.2f} {n:,.2f} {n:,2f}": "1234567.90 1,234,567.90 1234567,90",
    "{n:.,2f} {n:'.0f} {n: ,1f}": "1.234.567,90 1'234'568 1 234 567,9",
    "{i:_} {i:.} {i: } {i:,d}": "1_234_567 1.234.567 1 234 567 1,234,567",
    "{n:.} {i:.2f} {i:.>11.}": "1.234.567,895 1234567.00 ..1.234.567",
    "{tie:.2f} {nines:,.2f} {tiny:.2f} {small:.5f}": "2.68 -1,000.00 0.00 0.00001",
    "{tie:07.1f} {tie:6.1f} {word:.2f}{unset:.2f} {pi:.4f}": "00002.7    2.7 ABC 3.1416",
    "{i:.f} {i: 1} {i:.100f}": "{i:.f} {i: 1} {i:.100f}",
}


def frames(daemon):
    daemon.screenshot()
    return daemon.call("stats")["frames"]


def test_templates(daemon):
    daemon.call("vars", **VALUES)
    for template, expected in EXPANSIONS.items():
        shown = draw(daemon, pixel(f"[{template}]"))
        assert (shown == draw(daemon, pixel(f"[{expected}]", literal=True))).all(), template


def test_decimals_and_separators(daemon):
    daemon.call("vars", **NUMBERS)
    for template, expected in FORMATS.items():
        shown = draw(daemon, pixel(template))
        assert (shown == draw(daemon, pixel(expected, literal=True))).all(), template


def test_vars_sets_some_and_answers_with_all(daemon):
    assert daemon.call("vars") == {}
    assert daemon.call("vars", **VALUES) == VALUES
    rest = {**VALUES, "score": 5}
    del rest["name"]
    assert daemon.connect().call("vars", score=5, name=None, never=None) == rest


def test_a_text_follows_its_variable(daemon):
    five, empty = draw(daemon, pixel("<5>")), draw(daemon, pixel("<>"))
    daemon.show_stage({"type": "group", "children": [{"name": "t", **pixel("<{n}>")}]})
    for value, expected in ((5, five), (None, empty)):
        daemon.call("vars", n=value)
        assert_same_picture(daemon.screenshot(), expected)


def test_only_a_change_that_shows_draws_a_frame(daemon):
    daemon.call("vars", shown=1)
    daemon.show_stage(pixel("{hidden}"), path="other")
    daemon.show_stage(pixel("{shown} {{hidden}}"), pixel("{hidden}", literal=True))
    before = frames(daemon)
    daemon.call("vars", hidden=2, shown="1")
    assert frames(daemon) == before
    daemon.call("vars", shown=2)
    assert frames(daemon) == before + 1


def test_a_refused_batch_undoes_its_variables(daemon):
    daemon.call("vars", a=1, b=2)
    before = draw(daemon, pixel("{a}{b}{c}"))
    changes = [{"method": "vars", "params": {"a": 7, "b": None, "c": 9}}] * 2
    daemon.refused("batch", requests=[*changes, {"method": "remove", "params": {"path": "no"}}])
    assert daemon.call("vars") == {"a": 1, "b": 2}
    assert_same_picture(daemon.screenshot(), before)
    daemon.call("batch", requests=changes)
    assert daemon.call("vars") == {"a": 7, "c": 9}


def test_a_refused_removal_keeps_the_order(daemon):
    daemon.call("vars", a=1, b=2)
    daemon.refused("vars", **{"a": None, "1up": 0})
    assert list(daemon.call("vars")) == ["a", "b"]


@pytest.mark.parametrize("bad, cause", [
    ({"1up": 1}, "cannot name"), ({"a" * 65: 1}, "cannot name"), ({"a": [1]}, "a text, a number"),
    ({"a": "x" * 4097}, "at most 4096"), ({f"v{n}": n for n in range(1024)}, "at most 1024"),
    ({f"v{n}": "x" * 4096 for n in range(256)}, "at most 1 MiB"),
])
def test_bad_variables_change_nothing(daemon, bad, cause):
    assert cause in daemon.refused("vars", good=1, **bad)
    assert daemon.call("vars") == {}


def test_an_expansion_is_cut_at_the_limit(daemon):
    daemon.call("vars", a="x" * 1024)
    daemon.show_stage(pixel("{a}" * 1000))
    assert daemon.call("get", path="s/n0")["width"] == 4096 * 6


def test_the_shell_gives_values_as_typed(daemon, tmp_path):
    (tmp_path / "cave").touch()
    (tmp_path / "pixel").mkdir()
    shell = Shell(daemon.socket_path, tmp_path)
    shell("vars", "name=007", "map=cave", "x=1,2", "player=null", "gone=1")
    shell("vars", "gone:=null")
    shell("batch", stdin=b'[{"method": "vars", "params": {"image": "cave"}}]')
    assert daemon.call("vars") == {"name": "007", "map": "cave", "x": "1,2", "player": "null",
                                   "image": "cave"}
    daemon.show_stage()
    shell("add", "s/t", "text", "text={name}", "font=pixel")
    assert daemon.call("get", path="s/t")["width"] == 18


def test_a_variable_holds_as_much_as_a_text(daemon):
    news = "本日は晴天なり" * 195
    end = {"anchor": [1, 0], "x": 320}
    for _ in range(2):  # a value that is replaced gives up its room
        daemon.call("vars", news=news, **{f"v{n}": "x" * 4096 for n in range(255)})
    assert_same_picture(draw(daemon, text("{news}", **end)), draw(daemon, text(news, **end)))
