"""The kiosk example, as a visitor meets it. test_stage_check.py runs `--check` on its files."""

import pytest

from harness import SOURCE, Daemon, assert_same_picture

WORLDS = ["moon", "mars", "jupiter", "saturn"]
CARDS = {world: (118 + 188 * place, 270) for place, world in enumerate(WORLDS)}
BACK, MENU, NEXT = (66, 428), (400, 428), (734, 428)
CORNER = (2, 2)
IDLE_MS = 45_000


@pytest.fixture(scope="module")
def running():
    daemon = Daemon("--mode", "400x240", "--stage", SOURCE / "data/examples/kiosk/attract.json")
    daemon.call("subscribe", events=["transition_done"])
    greeting = daemon.log()
    yield daemon
    log = daemon.log()
    daemon.finish()
    assert log == greeting, "a binding failed"


@pytest.fixture
def kiosk(running):
    running.call("show", file=SOURCE / "data/examples/kiosk/attract.json")
    running.take_events()
    return running


def arrival(kiosk):
    """The stage that a transition brings, or None if there is none."""
    kiosk.call("step", ms=1000)
    kiosk.call("step", ms=0)  # the last picture is held for a frame
    events = kiosk.take_events()
    return events[-1]["params"]["stage"] if events else None


def touch(kiosk, place):
    kiosk.call("inject", touch=place)
    return arrival(kiosk)


def press(kiosk, button):
    kiosk.call("inject", button=button)
    return arrival(kiosk)


def test_each_card_opens_its_page_and_the_menu_comes_back_unpressed(kiosk):
    assert touch(kiosk, CORNER) == "menu"
    menu = kiosk.screenshot()
    assert touch(kiosk, CORNER) is None
    for world, card in CARDS.items():
        assert touch(kiosk, card) == world
        assert (kiosk.screenshot() != menu).any(axis=2).mean() > 0.25
        assert touch(kiosk, MENU) == "menu"
        assert_same_picture(kiosk.screenshot(), menu)


@pytest.mark.parametrize("use, forward, backward, leave", [
    (touch, NEXT, BACK, MENU), (press, "right", "left", "b")], ids=["touch", "stick"])
def test_the_pages_go_round_both_ways(kiosk, use, forward, backward, leave):
    assert press(kiosk, "start") == "menu"
    assert press(kiosk, "left") == "saturn"
    assert [use(kiosk, forward) for _ in WORLDS] == WORLDS
    assert [use(kiosk, backward) for _ in WORLDS] == ["jupiter", "mars", "moon", "saturn"]
    assert use(kiosk, leave) == "menu"


def test_a_touched_card_lights_up_as_the_iris_closes_on_it(kiosk):
    touch(kiosk, CORNER)
    before = kiosk.screenshot()
    kiosk.call("inject", touch=CARDS["mars"])
    kiosk.call("step", ms=50)
    after = kiosk.screenshot()
    card, neighbour = (slice(145, 165), slice(125, 180)), (slice(145, 165), slice(30, 90))
    assert after[card].mean() > before[card].mean() + 10
    assert_same_picture(after[neighbour], before[neighbour])


@pytest.mark.parametrize("place", [CORNER, CARDS["mars"]], ids=["menu", "page"])
def test_left_alone_it_attracts_and_the_waking_touch_opens_only_the_menu(kiosk, place):
    touch(kiosk, CORNER)
    touch(kiosk, place)
    kiosk.call("step", ms=IDLE_MS - 3000)
    assert arrival(kiosk) is None
    kiosk.call("step", ms=1000)
    assert arrival(kiosk) == "attract"
    assert touch(kiosk, CARDS["jupiter"]) == "menu"
