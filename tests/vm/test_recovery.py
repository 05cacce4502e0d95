"""Displays that are missing, taken, replugged or faulty, on a real kernel."""

import json
import shlex
import time

import pytest

import guest
import harness
import vm
from guest import BECOME_MASTER, FAULTS, another_master

DRIVER = "/sys/bus/virtio/drivers/virtio_gpu"
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
UNHEALTHY = "recovery has not helped"


def until(condition, what):
    deadline = time.monotonic() + vm.PATIENCE / 2
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)


class Cabinet:
    """A guest and one daemon at a time, which lacks the right to seize a card as root has it."""

    def __init__(self, machine):
        self.machine = machine
        self.daemon = None
        self.device = machine.check(f"mkdir /run/faults; basename {DRIVER}/virtio[0-9]*").strip()

    def start(self, *flags):
        plain = guest.daemon_command
        prefix = shlex.join(["setpriv", "--bounding-set=-sys_admin", "env", f"LD_PRELOAD={FAULTS}"])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(guest, "daemon_command",
                          lambda *words, env: f"{prefix} {plain(*words)}")
            self.daemon = guest.Daemon(self.machine, *flags)
        return self.daemon

    def stop(self, status=0):
        daemon, self.daemon = self.daemon, None
        if daemon:
            daemon.finish(status)

    def plug(self, connector, status):
        self.machine.check(f"""
            echo {status} >$(echo /sys/class/drm/card?-{connector}/status)
            echo change >$(echo /sys/class/drm/card?/uevent)""")

    def driver(self, action):
        self.machine.check(f"echo {self.device} >{DRIVER}/{action}")

    def fault(self, *names):
        """Switches faults on, or with no names all of them off."""
        self.machine.check("; ".join(f"touch /run/faults/{name}" for name in names)
                           or "rm -f /run/faults/*")

    def paint(self, color):
        self.daemon.call("add", path="s", type="stage", background="#%02x%02x%02x" % color)
        self.daemon.call("show", stage="s", wait=True)

    def expect_state(self, state, reason=""):
        def reached():
            stats = self.daemon.call("stats")
            return stats["state"] == state and reason in stats.get("reason", "")

        until(reached, f"the state {state} {reason}")

    def expect_picture(self, color, width=640, height=480):
        def shown():
            picture = self.machine.monitor()
            return picture.shape[:2] == (height, width) and (picture == color).all()

        self.expect_state("on")
        until(shown, f"{color} on the whole monitor")

    def expect_log(self, text, count):
        until(lambda: self.daemon.log().count(text) >= count, f'"{text}" in the log')

    def is_active(self):
        return "On" in self.machine.check("cat /sys/class/drm/card?-Virtual-1/dpms")


@pytest.fixture(scope="class")
def shared_cabinet(machine):
    assert FAULTS.exists(), f"{FAULTS} is not built: run `make check-vm`"
    cabinet = Cabinet(machine)
    yield cabinet
    cabinet.stop()


@pytest.fixture
def cabinet(shared_cabinet):
    """With no daemon yet."""
    shared_cabinet.stop()
    return shared_cabinet


@pytest.fixture
def lit(shared_cabinet):
    """With a daemon that shows red. Starting one is slow, so the last test's is used again."""
    shared_cabinet.fault()
    if not shared_cabinet.daemon:
        shared_cabinet.start()
    shared_cabinet.paint(RED)
    shared_cabinet.expect_picture(RED)
    return shared_cabinet


class TestRecovery:
    gpu = "virtio"

    def test_the_first_screen_fills_a_card_that_comes_late(self, machine, cabinet):
        cabinet.driver("unbind")
        daemon = cabinet.start()
        cabinet.expect_state("waiting", "no display card")
        cabinet.driver("bind")
        cabinet.expect_state("on")
        until(lambda: machine.monitor().shape == (480, 640, 3) and machine.monitor().any(2).all(),
              "a picture with no black border")
        harness.assert_same_picture(machine.monitor(), daemon.screenshot())

    def test_a_stage_file_fills_a_monitor_that_comes_late(self, machine, cabinet):
        (machine.exchange / "green.json").write_text(
            json.dumps({"version": 1, "background": "#0f0"}))
        cabinet.plug("Virtual-1", "off")
        daemon = cabinet.start("--stage", "/exchange/green.json")
        cabinet.expect_state("waiting", "no monitor is connected")
        until(lambda: "green" in str(daemon.call("outputs")), "the stage to load")
        cabinet.plug("Virtual-1", "detect")
        cabinet.expect_picture(GREEN)
        assert daemon.log().count("no monitor is connected") == 1

    def test_the_stage_shows_once_another_master_has_gone(self, machine, cabinet):
        with another_master(machine):
            daemon = cabinet.start()
            cabinet.paint(BLUE)
            cabinet.expect_state("busy", "another program is master of /dev/dri/card")
        cabinet.expect_picture(BLUE)
        assert daemon.log().count("another program is master") == 1

    def test_an_abandoned_loan_ends_once_nothing_has_used_the_card(self, machine, cabinet):
        def state_after(seconds):
            daemon.call("step", ms=seconds * 1000)
            return daemon.call("stats")["state"]

        daemon = cabinet.start("--clock", "manual")
        cabinet.paint(GREEN)
        # As in RetroPie: the hook ends, and the script that ran it goes on to a menu.
        hook = shlex.quote(f"{harness.BUILD}/scanstage --socket {guest.SOCKET} release; true")
        script = shlex.quote(f"sh -c {hook}; echo $$ >/run/script.pid; exec sleep infinity")
        machine.check(f"""
            setsid --ctty bash -c {script} <>/dev/tty1 >/dev/null 2>&1 &
            until [ -s /run/script.pid ]; do sleep 0.1; done""")
        assert state_after(600) == "lent"
        with another_master(machine):
            machine.check("kill $(</run/script.pid)")
            assert [state_after(600) for _ in range(3)] == ["lent"] * 3
            assert state_after(29) == "lent"
        for _ in range(3):  # one program after another, each of which finds the card free
            assert state_after(20) == "lent"
            machine.check(BECOME_MASTER)
        assert state_after(1) == state_after(28) == "lent"
        assert state_after(2) == "on"
        cabinet.expect_picture(GREEN)
        cabinet.stop()

    def test_changes_made_while_unplugged_show_after_replugging(self, lit):
        lit.plug("Virtual-1", "off")
        lit.expect_state("waiting", "no monitor")
        lit.paint(GREEN)
        lit.plug("Virtual-1", "detect")
        lit.expect_picture(GREEN)

    def test_another_monitor_gets_its_own_mode(self, lit):
        lit.fault("other-monitor")
        lit.plug("Virtual-1", "detect")
        lit.expect_picture(RED, 800, 600)
        lit.fault()
        lit.plug("Virtual-1", "detect")
        lit.expect_picture(RED)

    def test_power_stops_the_signal_and_requests_are_still_answered(self, lit):
        lit.daemon.call("power", state="off")
        assert not lit.is_active()
        frames = lit.daemon.call("stats")["frames"]
        lit.paint(GREEN)
        assert (lit.daemon.screenshot() == GREEN).all()
        assert lit.daemon.call("stats")["frames"] == frames and not lit.is_active()
        lit.daemon.call("power", state="on")
        lit.expect_picture(GREEN)
        assert lit.is_active()

    def test_a_loan_is_lit_and_ends_when_the_borrower_lets_go(self, machine, lit):
        lit.daemon.call("power", state="off")
        lit.daemon.call("release")
        assert lit.is_active() and (machine.monitor() == RED).all()
        with another_master(machine):
            lit.paint(BLUE)
            lit.daemon.call("acquire")
            lit.daemon.call("power", state="on")
            lit.expect_state("busy")
            assert (machine.monitor() == RED).all()
        lit.expect_picture(BLUE)

    @pytest.mark.parametrize("fault, reason", [("commit", "refuses the frame"),
                                               ("flip", "a flip never completed")])
    def test_one_fault_is_got_over(self, lit, fault, reason):
        before = lit.daemon.log()
        lit.fault(f"{fault}.once")
        lit.paint(GREEN)
        lit.expect_log("works again", before.count("works again") + 1)
        lit.expect_picture(GREEN)
        news = lit.daemon.log()[len(before):]
        assert reason in news and UNHEALTHY not in news

    def test_a_stalled_daemon_does_not_blame_the_card(self, lit):
        before = lit.daemon.log()
        lit.fault("stall.once")
        lit.paint(BLUE)
        lit.expect_picture(BLUE)
        assert lit.machine.check("ls /run/faults") == ""
        assert "never completed" not in lit.daemon.log()[len(before):]

    @pytest.mark.parametrize("faults, reason", [
        (["commit"], "refuses the frame"),
        (["flip"], "a flip never completed"),
        (["commit", "buffer"], "cannot allocate a buffer"),
    ], ids=["commit", "flip", "buffer"])
    def test_a_lasting_fault_is_unhealthy_until_it_ends(self, lit, faults, reason):
        before = lit.daemon.log()
        lit.fault(*faults)
        lit.paint(WHITE)
        lit.expect_log(UNHEALTHY, before.count(UNHEALTHY) + 1)
        lit.expect_state("failing", reason)
        lit.fault()
        lit.expect_picture(WHITE)
        assert lit.daemon.log()[len(before):].count(reason) == 1

    def test_a_card_that_is_removed_is_closed_and_may_come_back(self, lit):
        lit.driver("unbind")
        lit.expect_state("waiting", "no display card")
        assert not lit.daemon.open_cards()
        lit.paint(BLUE)
        lit.driver("bind")
        lit.expect_picture(BLUE)

    def test_a_card_that_comes_while_descriptors_are_out_is_opened_later(self, machine, lit):
        limit = "prlimit --pid $(</run/pid) --nofile"
        usual = machine.check(f"{limit} --output SOFT --noheadings").strip()
        lit.driver("unbind")
        lit.expect_state("waiting", "no display card")
        machine.check(f"{limit}=3:")
        try:
            lit.driver("bind")
            lit.paint(GREEN)
            assert lit.daemon.call("stats")["state"] == "waiting"
        finally:
            machine.check(f"{limit}={usual}:")
        lit.expect_picture(GREEN)

    def test_a_card_may_be_removed_while_a_stage_moves_or_changes(self, lit):
        daemon = lit.daemon

        def expect_frames():
            before = daemon.call("stats")["frames"]
            until(lambda: daemon.call("stats")["frames"] > before + 2, "frames to flow")

        daemon.call("animate", path="s", to={"background": "#0f0"}, ms=999, repeat=-1)
        for transition in (None, {"type": "crossfade", "ms": 3600e3}):
            daemon.call("show", stage="s", transition=transition)
            expect_frames()
            lit.driver("unbind")
            lit.expect_state("waiting", "no display card")
            assert not daemon.open_cards()
            lit.driver("bind")
            lit.expect_state("on")
        expect_frames()
        lit.paint(BLUE)
        lit.expect_picture(BLUE)

    def test_a_fault_that_never_ends_ends_the_daemon(self, machine, lit):
        """No frame fails here: it is the buffers for another monitor that cannot be had."""
        lit.fault("other-monitor", "buffer", "haste")
        lit.plug("Virtual-1", "detect")
        until(lambda: machine.run("test -s /run/status")[0] == 0, "the daemon to end")
        assert "20 failures in a row" in lit.daemon.log()
        lit.stop(status=1)
