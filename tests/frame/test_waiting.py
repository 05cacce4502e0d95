"""A daemon whose display never comes."""

import subprocess

import harness

ABSENT = ("--output", "SPI-99")
RED, BLUE = (255, 0, 0), (0, 0, 255)


def test_all_is_answered_and_nothing_is_drawn(start_daemon):
    daemon = start_daemon(*ABSENT, "--clock", "real")
    daemon.call("subscribe", events=["frame", "transition_done"])
    daemon.call("add", path="s", type="stage", background="#f00", effects=[{"type": "blur"}])
    daemon.call("show", stage="s", transition={"type": "fade", "ms": 50}, wait=True)
    assert daemon.next_event()["method"] == "transition_done"
    assert (daemon.screenshot()[120, 160] == RED).all()

    stats = daemon.call("stats")
    assert (stats["state"], stats["output"], stats["frames"]) == ("waiting", "none", 0)
    assert daemon.log().count(stats["reason"]) == 1


def test_it_goes_by_the_connector_that_it_waits_for(start_daemon):
    daemon = start_daemon(*ABSENT)
    daemon.call("add", path="s", type="stage")
    daemon.call("show", stage="s", output="spi-99")
    output, = daemon.call("outputs")["outputs"]
    assert (output["connector"], output["state"], output["stage"]) == ("SPI-99", "waiting", "s")


def test_a_screenshot_shows_half_of_a_transition(start_daemon):
    daemon = start_daemon(*ABSENT)
    daemon.show_stage(background="#00f")
    daemon.call("transition", type="iris", direction="out", ms=1000)
    daemon.call("step", ms=500)
    picture = daemon.screenshot()
    assert (picture[120, 160] == BLUE).all() and not picture[0, 0].any()


def test_a_name_that_no_connector_can_have_is_refused(tmp_path):
    command = harness.daemon_command("--output", "hdmi1", "--socket", tmp_path / "socket")
    ended = subprocess.run(command, capture_output=True, text=True, timeout=harness.PATIENCE)
    assert ended.returncode == 1 and 'no connector can be called "hdmi1"' in ended.stderr
