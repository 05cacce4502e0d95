"""Two connectors, and lending one to kmscube. One daemon serves all of these tests."""

import json
import shlex
import time

import pytest

import guest
import harness
import vm

RED, GREEN, BLUE, CONSOLE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
COMMAND = shlex.join([str(harness.BUILD / "scanstage"), "--socket", guest.SOCKET])


@pytest.fixture(scope="class")
def daemon(machine):
    for name, color in ("title", "#f00"), ("marquee", "#00f"):
        (machine.exchange / f"{name}.json").write_text(json.dumps({"background": color}))
    (machine.exchange / "two.ini").write_text(
        "mode = 640x480\nstage = title.json\n"
        "[output marquee]\noutput = Virtual-2\nmode = 800x600\nstage = marquee.json\n")
    machine.check("""
        echo on >/sys/class/drm/card0-Virtual-2/status
        tr '\\0' '\\377' </dev/zero >/dev/fb0 2>/dev/null || true""")
    harness.wait_until(lambda: color_of(machine.monitor()) == CONSOLE, "a white console")
    started = guest.Daemon(machine, "--config", "/exchange/two.ini")
    yield started
    started.finish()


def color_of(picture):
    return tuple(picture[-1, -1].tolist())


def marquee(machine):
    path = machine.exchange / "marquee.png"
    machine.qmp("screendump", filename=str(path), format="png", device="gpu", head=1)
    return guest.read_picture(path)


def watch_until(machine, condition, what):
    """Looks at the monitor as often as it can, and must never find the console there."""
    deadline = time.monotonic() + vm.PATIENCE
    while not condition(picture := machine.monitor()):
        assert color_of(picture) != CONSOLE, f"the console showed before {what}"
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def shows_cube(picture):
    """Goes by kmscube's grey backdrop, which no stage here has."""
    return color_of(picture) in [(127,) * 3, (128,) * 3]


def has_ended(machine):
    return (machine.exchange / "status").exists()


def states(daemon):
    return [output["state"] for output in daemon.call("outputs")["outputs"]]


class TestTwoConnectors:
    gpu = "virtio"

    def test_each_shows_its_own_stage(self, machine, daemon):
        harness.wait_until(lambda: (machine.monitor() == RED).all(), "the main stage")
        harness.wait_until(lambda: (marquee(machine) == BLUE).all(), "the marquee's stage")
        assert daemon.call("get", path="marquee")["width"] == 800
        picture = harness.solid(800, 600, GREEN)
        picture[:100, :200] = RED
        daemon.call("show", image=machine.share_png("logo.png", picture), output="Virtual-2")
        harness.wait_until(lambda: (marquee(machine) == picture).all(), "the marquee's picture")
        assert (machine.monitor() == RED).all()

    @pytest.mark.parametrize("ending, status", [
        ("echo >/run/keys", 0),
        ("kill -9 $(cat /run/cube.pid)", 137),
        ("kill -9 $(cat /run/wrapper.pid)", 137),
    ], ids=["it quits", "it is killed", "the wrapper is killed"])
    def test_kmscube_borrows_the_display(self, machine, daemon, ending, status):
        daemon.call("add", path="before", type="stage", background="#f00")
        daemon.call("show", stage="before", wait=True)
        harness.wait_until(lambda: (machine.monitor() == RED).all(), "the first stage")
        # kmscube runs until its input has something to read.
        machine.check(f"""
            rm -f /run/keys /exchange/status; mkfifo /run/keys
            (set +e
             export GALLIUM_DRIVER=softpipe  # which starts sooner
             {COMMAND} run -- sh -c 'echo $$ >/run/cube.pid; exec kmscube' <>/run/keys &
             echo $! >/run/wrapper.pid
             wait $!; echo $? >/run/ended; mv /run/ended /exchange/status) >/exchange/log 2>&1 &""")
        watch_until(machine, lambda seen: shows_cube(seen) or has_ended(machine), "the cube")
        assert not has_ended(machine), (machine.exchange / "log").read_text()
        assert states(daemon) == ["lent", "on"]
        daemon.call("add", path="after", type="stage", background="#0f0")
        daemon.call("show", stage="after", wait=True)
        daemon.call("show", stage="marquee", output="marquee")
        assert shows_cube(machine.monitor())

        machine.check(f"({ending}) >/dev/null 2>&1 &")
        watch_until(machine, lambda picture: (picture == GREEN).all(), "the stage")
        harness.wait_until(lambda: (marquee(machine) == BLUE).all(), "the marquee's stage")
        harness.wait_until(lambda: states(daemon) == ["on", "on"], "both outputs")
        harness.wait_until(lambda: has_ended(machine), "the wrapper's end")
        assert int(machine.check("cat /exchange/status")) == status


class TestOnlyAMarquee:
    gpu = "virtio"
    flags = "--marquee", "true", "--output", "Virtual-2", "--mode", "640x480"

    @pytest.mark.parametrize("victim", ["$(pidof game)", "$wrapper"])
    def test_it_comes_back_after_a_program_that_had_the_whole_card(self, machine, start_in_guest,
                                                                   victim):
        machine.check("echo on >/sys/class/drm/card0-Virtual-2/status")
        daemon = start_in_guest(*self.flags)
        game = f"{harness.BUILD}/tests/vm/game"
        # It takes a moment to end, as an emulator does that saves its game.
        script = f"{game} & trap \"sleep 1; kill $!\" TERM; wait"
        machine.check(f"""{COMMAND} run -- env -u LD_PRELOAD sh -c '{script}' >/dev/null 2>&1 &
                          echo $! >/run/wrapper.pid""")
        harness.wait_until(lambda: color_of(machine.monitor()) == GREEN, "the game")
        machine.check(f"wrapper=$(cat /run/wrapper.pid); kill -9 {victim}")
        harness.wait_until(lambda: states(daemon) == ["on"], "the marquee")

    def test_a_front_end_keeps_the_whole_card_through_a_restart(self, machine, start_in_guest):
        machine.check("echo on >/sys/class/drm/card0-Virtual-2/status")
        first = guest.Daemon(machine, *self.flags)
        game = f"{harness.BUILD}/tests/vm/game"
        script = f"{game}; sleep 2; exec {game}"
        machine.check(f"{COMMAND} run -- env -u LD_PRELOAD sh -c '{script}' >/dev/null 2>&1 &")
        harness.wait_until(lambda: color_of(machine.monitor()) == GREEN, "the first game")
        first.finish()
        daemon = start_in_guest(*self.flags)
        harness.wait_until(lambda: "leasing" in daemon.log(), "the loan")
        machine.check("kill -9 $(pidof game); while pidof game; do sleep 0.1; done")
        harness.wait_until(lambda: color_of(machine.monitor()) == GREEN, "the second game")
        machine.check("kill $(pidof game)")
        harness.wait_until(lambda: states(daemon) == ["on"], "the marquee")
