"""Variables that count."""

import json

import pytest

from harness import assert_same_picture, wait_until
from texts import draw, pixel

pytestmark = pytest.mark.reuses_daemon


@pytest.fixture(autouse=True)
def no_variables(daemon):
    daemon.call("vars", **dict.fromkeys(daemon.call("vars")))


def after(daemon, ms):
    daemon.call("step", ms=ms)
    return daemon.call("vars")["n"]


def test_a_text_rolls_up(daemon):
    expected = [draw(daemon, pixel(words)) for words in ("0", "250", "1,000")]
    daemon.show_stage(pixel("{n:,}"))
    assert daemon.call("count", name="n", to=1000, ms=1000) == {"to": 1000}
    for ms, picture in zip((0, 250, 5000), expected):
        daemon.call("step", ms=ms)
        assert_same_picture(daemon.screenshot(), picture)


def test_by_adds_to_the_target_and_vars_stops_it(daemon):
    daemon.call("count", name="n", by=100, ms=100)
    assert after(daemon, 50) == 50
    assert daemon.connect().call("count", name="n", by=51, ms=100, ease="step") == {"to": 151}
    assert [after(daemon, 99), after(daemon, 1)] == [50, 151]
    daemon.call("count", name="n", to=0, ms=100)
    daemon.call("vars", n=7)
    assert after(daemon, 100) == 7


@pytest.mark.parametrize("start, by, third, end", [
    ("1200", 10, 1203, 1210), (" 007\n", -10, 4, -3), ("", 3.0, 1, 3), (0.1, 0.2, 0.2, 0.3),
    ("1.50", 0.5, 1.7, 2), (2**53, 3, 2**53 + 1, 2**53 + 3),
    (10**18 - 4, 3, 10**18 - 3, 10**18 - 1)])
def test_numbers_are_exact(daemon, start, by, third, end):
    daemon.call("vars", n=start)
    daemon.call("count", name="n", by=by, ms=300)
    assert repr([after(daemon, 100), after(daemon, 200)]) == repr([third, end])


def test_mistakes_change_nothing(daemon):
    daemon.call("vars", word="1,200", big=10**18 - 1)
    daemon.call("count", name="n", to=100, ms=100)
    for words, params in (("not a number", {"name": "word", "by": 1}),
                          ("18 digits", {"name": "big", "by": 1}),
                          ("cannot name", {"name": "1st", "by": 1}), ("one of", {"name": "n"}),
                          ("one of", {"name": "n", "by": 1, "to": 1})):
        assert words in daemon.refused("batch", requests=[
            {"method": "count", "params": {"name": "n", "by": 900}},
            {"method": "count", "params": params}])
    assert [after(daemon, 50), after(daemon, 50)] == [50, 100]


def test_the_command_and_a_binding(daemon, shell):
    shell("vars", "n=1200")
    shell("count", "n", "by=5000", "ms=300")
    daemon.show_stage(on={"coin": {"method": "count", "params": {"name": "n", "by": 1}}})
    daemon.call("inject", button="coin")
    assert after(daemon, 0) == 6201


def test_the_real_clock_draws_only_what_shows_and_a_restart_has_the_target(start_daemon, tmp_path):
    flags = "--clock", "real", "--mode", "64x16", "--state-dir", tmp_path / "state"
    daemon = start_daemon(*flags)
    daemon.show_stage(pixel("{n}"))
    daemon.screenshot()
    before = daemon.call("stats")["frames"]
    daemon.call("count", name="unseen", to=1000, ms=50)
    wait_until(lambda: daemon.call("vars")["unseen"] == 1000, "the count's end")
    assert daemon.call("stats")["frames"] == before

    daemon.call("subscribe", events=["frame"])
    daemon.call("count", name="n", to=3_600_000, ms=3_600_000)
    assert [daemon.next_event()["method"] for _ in range(4)] == ["frame"] * 4
    assert daemon.terminate() == 0
    assert json.loads((tmp_path / "state/state.json").read_text())["vars"]["n"] == 3_600_000
