"""The sequences of tests/model, on two connectors whose monitors come and go."""

import os

import pytest

import guest
from dice import WEIGHTS, roll
from player import EVENTS, Player
from sequences import report

SEED = int(os.environ.get("SCANSTAGE_SEED", 7))
LENGTH = int(os.environ.get("SCANSTAGE_MODEL_ACTIONS", 30))


class GuestPlayer(Player):
    """It has one connection, and the guest hears of no change to its files."""

    screens = {"main": ("Virtual-1", "640x480"), "side": ("Virtual-2", "640x480")}
    weights = {**WEIGHTS, "plug": 25, "lend": 0, "die": 0, "file": 0}

    def __init__(self, machine, files):
        self.machine = machine
        super().__init__(machine.exchange, files)
        self.plug("side", True)

    def plug(self, output, is_in):
        connector = f"/sys/class/drm/card0-{self.screens[output][0]}"
        self.machine.check(f"""echo {'on' if is_in else 'off'} >{connector}/status
                               echo change >/sys/class/drm/card0/uevent""")

    def request(self, method, owner=None, **params):
        return super().request(method, **params)

    def start(self):
        self.daemon = guest.Daemon(self.machine, *self.flags("/exchange"), "--audio", "none")
        self.daemon.call("subscribe", events=EVENTS)

    def restart(self, down, kill=False):
        super().restart(down)

    def kill(self):
        self.stop()


class TestHotplug:
    gpu = "virtio"
    udev = True

    def test_the_daemon_shows_what_the_model_does(self, machine):
        files, actions = roll(SEED, LENGTH, GuestPlayer.weights)
        assert {params["is_in"] for action, params in actions if action == "plug"} == {True, False}
        done, fault = GuestPlayer(machine, files).play(actions)
        if fault:
            pytest.fail(report(SEED, files, done, fault), pytrace=False)
