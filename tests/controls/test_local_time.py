"""The time of day in texts."""

import os
import subprocess

import pytest

import harness
from harness import assert_same_picture
from texts import pixel, text

SMALL = "--mode", "320x24"


def assert_says(daemon, words, node=pixel):
    """Compares the screen with the words as they are, and goes back to the stage "s"."""
    shown = daemon.screenshot()
    daemon.show_stage(node(words, literal=True), path="expected")
    assert_same_picture(shown, daemon.screenshot())
    daemon.call("show", stage="s")


@pytest.fixture(scope="module")
def monday():
    daemon = harness.Daemon(*SMALL, "--start-time", "2027-03-01T08:59:07",
                            env={"TZ": "Asia/Kolkata", "LC_ALL": "C"})
    yield daemon
    daemon.finish()


@pytest.mark.parametrize("template, words", {
    "{time}": "08:59", "{time:%a %-d %b %Y, %T %z}": "Mon 1 Mar 2027, 08:59:07 +0530",
    "{time:at %H%%}{time:%^b}": "at 08%MAR", "{time:%999999Y}": "%999999Y",
    "{{time}} {time:x} {time:%H {when:%H}": "{time} {time:x} {time:%H {when:%H}",
    "{time:03}{time:%>2}": "000%%",
}.items())
def test_formats(monday, template, words):
    monday.show_stage(pixel(template))
    assert_says(monday, words)


def test_a_variable_wins(monday):
    monday.show_stage(pixel("{time} {time:%H}"))
    monday.call("vars", time=90)
    assert_says(monday, "90 90")
    monday.call("vars", time=None)
    assert_says(monday, "08:59 08")


def test_it_turns_with_the_clock_though_hidden(start_daemon):
    daemon = start_daemon(*SMALL, env={"LC_ALL": "C"})
    daemon.show_stage(pixel("{time:%F %R}"))
    daemon.call("step", ms=59_999)
    assert_says(daemon, "2000-01-01 12:00")
    daemon.call("step", ms=1)
    assert_says(daemon, "2000-01-01 12:01")

    daemon.show_stage(pixel("{time:%-S}"))
    narrow = daemon.call("get", path="s/n0")["width"]
    daemon.call("show", stage="expected")
    daemon.call("step", ms=10_000)
    assert daemon.call("get", path="s/n0")["width"] > narrow
    daemon.call("show", stage="s", transition={"type": "fade", "ms": 4000})
    for _ in range(5):
        daemon.call("step", ms=1000)
    assert_says(daemon, "15")


def test_seconds_draw_frames_on_the_real_clock(start_daemon):
    daemon = start_daemon(*SMALL, "--clock", "real")
    daemon.show_stage(pixel("{time:%s}"))
    daemon.screenshot()
    before = daemon.frames_drawn()
    harness.wait_until(lambda: daemon.frames_drawn() >= before + 2, "the clock to move")


def test_a_locale_in_another_charset(start_daemon, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    # glibc's newlocale leaks its copy of LOCPATH.
    daemon = start_daemon(*SMALL, "--start-time", "2027-03-01 9:00", env={
        "LOCPATH": str(tmp_path), "LC_ALL": "de_DE",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"})
    assert daemon.call("vars", half=0.5) == {"half": 0.5}
    daemon.show_stage(text("{time:%A → %^B%p} {half}"))
    assert_says(daemon, "Montag → MÄRZ 0.5", text)


@pytest.mark.parametrize("flags, complaint", [
    (("--start-time", "2027-03-01T08:59:00", "--clock", "real"), "needs --clock manual"),
    (("--start-time", "2027-02-30T08:59:00"), "YYYY-MM-DD"),
    (("--start-time", "2027-03-01T08:59:00Z"), "YYYY-MM-DD"),
])
def test_a_bad_start_time(flags, complaint):
    done = subprocess.run(harness.daemon_command(*flags), env=harness.daemon_environment(),
                          capture_output=True, text=True, timeout=harness.PATIENCE)
    assert done.returncode == 2 and complaint in done.stderr
