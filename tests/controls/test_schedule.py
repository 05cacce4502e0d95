"""Schedules."""

import json
import subprocess
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

import harness
from command import Shell
from harness import solid, wait_until, write_png

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
MONDAY = "--mode", "16x16", "--start-time", "2027-03-01T08:59:00"


def request(method, **params):
    return {"method": method, "params": params}


def rule(start, end, *requests, **more):
    return {"from": start, "to": end, "do": list(requests), **more}


def color(daemon):
    return tuple(daemon.screenshot()[8, 8])


def power(daemon, **params):
    return daemon.call("power", **params)["state"]


def save(path, content):
    path.with_name("draft").write_text(json.dumps(content))
    path.with_name("draft").replace(path)
    return path


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(*MONDAY, env={"TZ": "UTC"})


@pytest.fixture(scope="module")
def monday():
    started = harness.Daemon(*MONDAY, env={"TZ": "UTC"})
    yield started
    started.finish()


@pytest.fixture
def art(tmp_path):
    for name, rgb in ("red", RED), ("green", GREEN), ("blue", BLUE):
        write_png(tmp_path / f"{name}.png", solid(16, 16, rgb))
    return tmp_path


# Each rule, and the same said in Python about a local time and its minute of the day.
YEAR = [
    (rule("9:00", "17:30", days="mon-fri"), lambda t, m: t.weekday() < 5 and 540 <= m < 1050),
    (rule("22:00", "2:30", days="Saturday"),
     lambda t, m: (t.weekday() == 5 and m >= 1320) or (t.weekday() == 6 and m < 150)),
    (rule("2:15", "2:45", days=["sun"]), lambda t, m: t.weekday() == 6 and 135 <= m < 165),
    ({"dates": "12-24..01-02", "do": []}, lambda t, m: not (1, 2) < (t.month, t.day) < (12, 24)),
    (rule("12:00", "24:00", dates=["2027-07-14"]),
     lambda t, m: (t.year, t.month, t.day) == (2027, 7, 14) and m >= 720),
]


@pytest.mark.parametrize("name", ["Europe/Berlin", "Australia/Lord_Howe"])
def test_a_year_switches_at_the_right_minutes(start_daemon, name):
    zone = ZoneInfo(name)
    start = datetime(2027, 1, 1, tzinfo=zone).astimezone(timezone.utc)
    expected = []
    for quarter in range(365 * 96 + 1):
        local = (start + timedelta(minutes=15 * quarter)).astimezone(zone)
        minute = local.hour * 60 + local.minute
        winner = max((i for i, (_, holds) in enumerate(YEAR) if holds(local, minute)), default=None)
        if not expected or winner != expected[-1][1]:
            expected.append((local.strftime("%Y-%m-%dT%H:%M:%S"), winner))

    daemon = start_daemon("--mode", "16x16", "--start-time", "2027-01-01", env={"TZ": name})
    daemon.call("subscribe", events=["schedule_switched"])
    daemon.call("schedule", rules=[{**each, "do": request("vars", rule=i)}
                                   for i, (each, _) in enumerate(YEAR)])
    daemon.call("step", ms=365 * DAY)
    switches = [event["params"] for event in daemon.take_events()]
    assert [(switch["time"], switch["rule"]) for switch in switches] == expected
    assert [switch["next"] for switch in switches[:-1]] == [time for time, _ in expected[1:]]
    assert daemon.call("vars") == {"rule": 3}


@pytest.mark.parametrize("when, holds, until", [
    ({"from": "8:59:30"}, False, "03-01T08:59:30"),
    ({"from": "12am", "to": "5.30 PM"}, True, "03-01T17:30:00"),
    ({"from": "22:00", "to": "9", "days": "Sun"}, True, "03-01T09:00:00"),
    ({"from": "22:00", "to": "9", "days": "Mondays"}, False, "03-01T22:00:00"),
    ({"from": "9:00", "to": "9:00", "dates": "02-28"}, True, "03-01T09:00:00"),
    ({"days": "Fri – Tues"}, True, "03-03T00:00:00"),
    ({"days": "sat,sun"}, False, "03-06T00:00:00"),
    ({"days": ["weekdays", "sa"]}, True, "03-07T00:00:00"),
    ({"dates": "2027-02-01 to 2027-03-02, 3 March"}, True, "03-04T00:00:00"),
    ({"dates": ["Dec 24 - Jan 2"]}, False, "12-24T00:00:00"),
    ({"dates": "2026-03-01"}, False, None),
    ({}, True, None),
])
def test_what_people_type(monday, when, holds, until):
    answer = monday.call("schedule", rules=[{**when, "do": []}])
    assert answer == monday.call("schedule") == {
        "rules": 1, "rule": 0 if holds else None, "time": "2027-03-01T08:59:00",
        "next": until and f"2027-{until}"}


@pytest.mark.parametrize("fault, complaint", [
    ({"from": "24:00"}, '"from" takes'), ({"to": "9:60"}, '"to" takes'), ({"to": 9}, "not 9"),
    ({"days": "mon-"}, '"days" takes'), ({"days": []}, '"days" takes'), ({"day": "mon"}, "days"),
    ({"from_date": "12-24"}, 'did you mean "dates"'),
    *(({"dates": dates}, '"dates" takes') for dates in (
        "2027-02-29", "25-12", "01/02/2027", "01-02-2027", "2027-03-02..2027-03-01",
        "2027-12-24..01-02")),
    ({"dates": "01-01," * 1025}, "at most 1024"),
    ({"do": [request("pop"), request("power", state="dim")]}, "rules[1]: do[1]: power"),
    ({"do": request("schedule", rules=[])}, "cannot be bound"),
])
def test_a_mistake_changes_nothing(monday, fault, complaint):
    before = monday.call("schedule", rules=[rule("9:00", "10:00")])
    rules = [{"do": request("vars", ran=1)}, {"do": [], **fault}]
    assert complaint in monday.refused("schedule", rules=rules)
    assert (monday.call("schedule"), monday.call("vars")) == (before, {})


def test_the_number_of_rules_has_a_limit(monday):
    assert monday.call("schedule", rules=[{"do": []}] * 256)["rule"] == 255
    assert "at most 256" in monday.refused("schedule", rules=[{"do": []}] * 257)


def test_opening_hours(daemon, art):
    slides = request("playlist", ms=HOUR, items=[{"image": art / "red.png"},
                                                 {"image": art / "green.png"}])
    daemon.call("schedule", rules=[rule("9:00", "17:00", slides, request("vars", open=1))],
                otherwise=[request("power", state="off"), request("vars", open=0)])
    assert (power(daemon), daemon.call("vars")) == ("off", {"open": 0})
    daemon.call("step", ms=MINUTE + HOUR - 1)
    assert (power(daemon), color(daemon)) == ("on", RED)
    daemon.call("step", ms=1)
    assert color(daemon) == GREEN

    daemon.call("show", image=art / "blue.png")
    daemon.call("step", ms=HOUR)
    assert color(daemon) == BLUE
    daemon.call("step", ms=8 * HOUR)
    assert power(daemon) == "off"
    assert daemon.call("schedule", rules=[])["next"] is None
    daemon.call("step", ms=DAY)
    assert (power(daemon), color(daemon)) == ("on", BLUE)


def test_a_missing_file_heals_unless_something_else_was_shown(daemon, art):
    for is_overtaken, name in enumerate(("late.png", "later.png")):
        daemon.call("schedule", rules=[{"do": [request("show", image=art / name),
                                               request("vars", ran=name)]}])
        assert daemon.call("vars") == {"ran": name}
        wait_until(lambda: name in daemon.log(), "the complaint")
        daemon.call("vars", ran=None)
        if is_overtaken:
            daemon.call("show", image=art / "blue.png")
        write_png(art / name, solid(16, 16, RED))
        daemon.call("step", ms=5000)
        assert (color(daemon), daemon.call("vars")) == (BLUE if is_overtaken else RED, {})


def test_the_command_sets_a_file_which_is_followed(daemon, art):
    day = rule("8:00", "17:00", request("show", image="red.png"), name="open")
    path = save(art / "hours.json", {"rules": [day]})
    Shell(daemon.socket_path, art)("schedule", "hours.json")
    assert (color(daemon), daemon.call("schedule")["name"]) == (RED, "open")

    daemon.call("show", image=art / "blue.png")
    save(path, {"rules": [{**day, "to": "18:00"}]})
    wait_until(lambda: daemon.call("schedule")["next"] == "2027-03-01T18:00:00", "the new hours")
    assert color(daemon) == BLUE

    daemon.call("subscribe", events=["reload_failed"])
    save(path, {"rules": [{**day, "to": "late"}]})
    assert "hours.json:1: rules[0]" in daemon.next_event()["params"]["message"]
    save(path, {"rules": [], "otherwise": request("show", image="green.png")})
    wait_until(lambda: color(daemon) == GREEN, "the mended file")


def test_the_setting_wins_over_the_first_stage(start_daemon, art):
    save(art / "first.json", {"background": "#00f"})
    save(art / "hours.json", {"rules": [rule("8:00", "9:00", request("show", image="red.png"))],
                              "otherwise": request("show", stage="first")})
    (art / "s.ini").write_text("stage = first.json\nschedule = hours.json\n[output side]\n")
    daemon = start_daemon(*MONDAY, "--config", art / "s.ini")
    assert color(daemon) == RED
    daemon.call("step", ms=MINUTE)
    assert color(daemon) == BLUE

    daemon.call("power", state="off")
    daemon.call("schedule", rules=[rule("9", "10", request("power", state="off", output="side"))])
    assert power(daemon, output="side") == "off"
    daemon.call("step", ms=HOUR)
    assert (power(daemon), power(daemon, output="side")) == ("off", "on")


def test_the_real_clock_switches_and_waits_for_the_settings_file(start_daemon, tmp_path):
    daemon = start_daemon("--mode", "16x16", "--clock", "real", "--schedule", tmp_path / "h.json",
                          env={"TZ": "UTC"})
    wait_until(lambda: "h.json" in daemon.log(), "the complaint")
    soon = datetime.now(timezone.utc) + timedelta(seconds=2)
    save(tmp_path / "h.json", {"rules": [
        rule(f"{soon:%T}", f"{soon + timedelta(hours=1):%T}", request("vars", open=1))]})
    wait_until(lambda: daemon.call("vars"), "the switch")


def test_check(tmp_path):
    path = save(tmp_path / "hours.json", {"rules": [{"do": request("show", file="menu.json")}]})

    def check():
        return subprocess.run([harness.BUILD / "scanstaged", "--check", path], capture_output=True,
                              env=harness.daemon_environment(), text=True, timeout=harness.PATIENCE)

    failed = check()
    assert failed.returncode == 1 and "menu.json" in failed.stderr
    save(tmp_path / "menu.json", {})
    assert check().returncode == 0
