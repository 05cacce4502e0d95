"""Input as subscribers see it, by way of `inject`; idle and wake."""

import subprocess

from harness import BUILD, PATIENCE

EVENTS = ["key", "button", "axis", "pointer", "touch", "tap", "idle", "wake"]


def listening(daemon):
    daemon.call("subscribe", events=EVENTS)
    return daemon


def heard(daemon, *keys):
    """Each event so far: its name, and those of `keys` that it has."""
    return [(event["method"], *(event["params"][key] for key in keys if key in event["params"]))
            for event in daemon.take_events()]


def test_keys_buttons_and_axes(daemon):
    listening(daemon).call("inject", key="2", pressed=True)
    assert [event["params"] for event in daemon.take_events()] == [
        {"key": "2", "code": 3, "pressed": True, "device": None},
        {"button": "start", "player": 2, "pressed": True, "device": None}]
    daemon.call("inject", key="KEY_F9")
    assert heard(daemon, "key", "pressed") == [("key", "f9", True), ("key", "f9", False)]
    daemon.call("inject", axis="x", value=-1, player=3)
    assert sorted(heard(daemon, "axis", "button", "player", "value")) == [
        ("axis", "x", 3, -1), ("button", "left", 3)]

    daemon.show_stage()
    daemon.call("show", stage="s", transition={"type": "iris", "ms": 1000})
    for words in ["button=coin"], ["key=5"], ["touch=3,4"]:
        subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, "inject", *words],
                       check=True, timeout=PATIENCE)
        daemon.call("step", ms=300)
    assert [name for name, in heard(daemon)] == [
        "button", "button", "key", "button", "key", "button", "touch", "touch", "tap"]
    assert daemon.call("devices") == {"devices": []}


def test_a_mistake_injects_nothing(daemon):
    listening(daemon)
    for params, cause in [
        ({}, "give one of"), ({"button": "strat"}, "start"), ({"key": "nokey"}, "nokey"),
        ({"button": "a", "key": "a"}, "does not go with"), ({"button": "a", "player": 5}, "player"),
        ({"key": "a", "player": 2}, "player"), ({"axis": "x", "value": 2}, "value"),
        ({"touch": [1]}, "touch"), ({"touch": [1, 1], "output": "side"}, "side"),
    ]:
        assert cause in daemon.refused("inject", **params)
    assert heard(daemon) == []


def test_the_mouse_and_fingers_on_a_turned_screen(start_daemon):
    daemon = listening(start_daemon("--mode", "300x400", "--rotate", "270"))
    daemon.show_stage(width=160, height=120)
    for motion in [10, -4], [-1000, 1000], [6, 0]:
        daemon.call("inject", motion=motion)
    daemon.call("inject", scroll=[0, 1])
    assert heard(daemon, "action", "x", "y") == [
        ("pointer", "move", 85, 58), ("pointer", "move", 0.001, 119.999),
        ("pointer", "move", 3.001, 119.999), ("pointer", "scroll", 3.001, 119.999)]

    daemon.call("inject", touch=[30, 360], space="screen", pressed=True)
    daemon.call("inject", touch=[7, 8], id=1)
    daemon.call("inject", touch=[130, 260], space="screen", pressed=False)
    assert heard(daemon, "action", "id", "x", "y") == [
        ("touch", "down", 0, 0, 0), ("touch", "down", 1, 7, 8), ("touch", "up", 1, 7, 8),
        ("tap", 7, 8), ("touch", "move", 0, 50, 50), ("touch", "up", 0, 50, 50)]


def test_idle_comes_once_and_what_wakes(start_daemon):
    daemon = listening(start_daemon("--idle-ms", "1000"))
    daemon.show_stage()
    daemon.call("step", ms=900)
    daemon.call("inject", key="f9")
    daemon.call("step", ms=999)
    daemon.call("inject", axis="rx", value=0.3)
    assert heard(daemon) == [("key",), ("key",), ("axis",)]
    daemon.call("step", ms=5001)
    assert heard(daemon, "ms") == [("idle", 1000)]

    daemon.call("inject", touch=[5, 5], pressed=True)
    daemon.call("inject", touch=[50, 5], id=1)
    daemon.call("inject", touch=[6, 5], pressed=False)
    assert heard(daemon, "ms") == [("wake", 6000)]
    daemon.call("inject", touch=[5, 5])
    assert heard(daemon) == [("touch",), ("touch",), ("tap",)]

    daemon.call("step", ms=1000)
    daemon.call("inject", pointer=[5, 5], click="left")
    assert heard(daemon) == [("idle",), ("wake",)]
    daemon.call("step", ms=1000)
    daemon.call("inject", button="coin")
    assert heard(daemon, "pressed") == [("idle",), ("wake",), ("button", True), ("button", False)]

    daemon.call("set", path="s", idle_ms=0)
    daemon.call("step", ms=9000)
    assert heard(daemon) == []


def test_the_screen_goes_off_but_not_while_it_is_lent(start_daemon):
    daemon = listening(start_daemon("--idle-ms", "1000", "--blank-ms", "3000"))

    def after(ms):
        daemon.call("step", ms=ms)
        return daemon.call("power")["state"], heard(daemon)

    assert after(2999) == ("on", [("idle",)])
    assert after(1) == ("off", [])
    daemon.call("inject", touch=[1, 1])
    assert after(0) == ("on", [("wake",)])
    assert after(3000) == ("off", [("idle",)])
    daemon.call("release")
    assert after(60000) == ("on", [("wake",)])
    daemon.call("acquire")
    assert after(999) == ("on", [])
    assert after(1) == ("on", [("idle",)])


def test_idle_on_the_real_clock(start_daemon):
    daemon = listening(start_daemon("--clock", "real", "--input", "none"))
    daemon.show_stage(idle_ms=20)
    assert daemon.next_event()["method"] == "idle"
    daemon.call("inject", touch=[1, 1])
    assert daemon.next_event()["method"] == "wake"
    again = daemon.next_event()
    assert again["method"] == "idle" and again["params"]["ms"] >= 20
