"""The showcase on a real kernel: a key starts a game, and the monitor shows it."""

import shlex

import pytest

import guest
import harness
from showcase import CYAN, SHOWCASE, says


def wait_for_stage(daemon, name):
    while daemon.next_event()["params"]["stage"] != name:
        pass


@pytest.fixture
def game(machine, start_in_guest):
    daemon = start_in_guest("--mode", "640x480")
    daemon.call("subscribe", events=["transition_done"])
    play = shlex.join([str(SHOWCASE / "play"), "--socket", guest.SOCKET, "--seed", "1"])
    machine.check(f"XDG_STATE_HOME=/run {play} >/run/game.log 2>&1 & echo $! >/run/game.pid")
    yield daemon
    assert machine.check("kill $(</run/game.pid); cat /run/game.log").strip() == ""


class TestShowcase:
    gpu = "virtio"
    udev = True

    def test_a_key_starts_a_game_on_the_monitor(self, machine, game):
        def has_started():
            machine.key("1")  # again and again, as the game may not be listening yet
            return "result" in game.reply(game.send("get", path="skylance-ocean"))

        wait_for_stage(game, "skylance-title")
        harness.wait_until(has_started, "the game to start")
        wait_for_stage(game, "skylance-ocean")
        picture = machine.monitor()[::2, ::2]
        assert says(picture, "SHIELD", CYAN) and says(picture, "0080000")
        red, _, blue = picture[180:210].mean(axis=(0, 1))
        assert blue > red + 60
