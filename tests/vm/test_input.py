"""Input from a real kernel: QEMU's keyboard and tablet, and devices made with uinput."""

import contextlib
import itertools
import json
import shlex

import numpy as np
import pytest

import guest
import harness

UINPUT = harness.BUILD / "tests/vm/uinput"
MODE = ("--mode", "640x480")
EVENTS = ["key", "button", "axis", "touch", "tap", "device_added", "device_changed",
          "device_removed"]

GAMEPAD = "BTN_SOUTH BTN_EAST BTN_START ABS_X:-32768:32767 ABS_HAT0X:-1:1 ABS_HAT0Y:-1:1"
ENCODER = "BTN_TRIGGER BTN_THUMB BTN_BASE4 ABS_X:0:255 ABS_Y:0:255"
XIN_MO = "BTN_TRIGGER ABS_X:-1:1 ABS_Y:-1:1"
TOUCH_SCREEN = "INPUT_PROP_DIRECT BTN_TOUCH ABS_X:0:639 ABS_Y:0:479"


class Device:
    """A uinput device, fed through a named pipe in the guest."""

    numbers = itertools.count()

    def __init__(self, machine, name, path, abilities):
        self._machine = machine
        self._pipe = f"/run/uinput{next(self.numbers)}"
        self._is_plugged = True
        machine.check(f"""
            mkfifo {self._pipe}
            {shlex.join([str(UINPUT), name, path])} {abilities} <>{self._pipe} >&- 2>&- &
            echo $! >{self._pipe}.pid""")

    def send(self, *reports):
        self.feed(shlex.join(["printf", r"%s\n", *reports]))

    def feed(self, command):
        self._machine.check(f"{command} >{self._pipe}")

    def unplug(self):
        if self._is_plugged:
            self._machine.check(f"kill $(<{self._pipe}.pid)")
        self._is_plugged = False


def wait_for(daemon, method, **wanted):
    """The parameters of the next such event. Others are dropped."""
    while True:
        event = daemon.next_event()
        if event["method"] == method and wanted.items() <= event["params"].items():
            return event["params"]


def next_buttons(daemon, count):
    events = [wait_for(daemon, "button") for _ in range(count)]
    return [(event["player"], event["button"], event["pressed"]) for event in events]


def pads(daemon):
    devices = daemon.call("devices")["devices"]
    return {each["path"]: each["player"] for each in devices if each["kind"] == "pad"}


def set_monitor(machine, number, status):
    machine.check(f"""
        echo {status} >$(echo /sys/class/drm/card?-Virtual-{number}/status)
        echo change >$(echo /sys/class/drm/card?/uevent)""")


def type_and_switch(machine):
    """Types an x, and Alt+F2 for the second console, and checks that the first one stays."""
    machine.key("x")
    machine.key("alt", down=True)
    machine.key("f2")
    machine.key("alt", down=False)
    assert machine.check("cat /sys/class/tty/tty0/active").strip() == "tty1"


class Console:
    """A session on tty1, which records what is typed and starts daemons as a shell would."""

    DAEMON = guest.daemon_command("--socket", "/run/tty1.socket", *MODE,
                                  env={"LD_PRELOAD": guest.FAULTS})

    def __init__(self, machine, login="setsid --ctty"):
        self._machine = machine
        (machine.exchange / "session").write_text(f"""
            stty raw -echo
            cat <&0 >>/run/typed &
            while read </run/start; do
                {self.DAEMON} <&0 & echo $! >/run/tty1.pid
                wait $!; echo $? >/run/tty1.status
            done""")
        machine.check(f"""
            mkfifo /run/start
            {login} bash /exchange/session <>/dev/tty1 >/run/tty1.log 2>&1 &
            until [ -e /run/typed ]; do sleep 0.1; done""")
        self.take_typed()  # what earlier tests left there

    def launch_daemon(self, elsewhere=None):
        """`elsewhere` starts it away from the console's session, with those words before it."""
        start = "echo >/run/start" if elsewhere is None else f"""
            (set +e; {elsewhere} {self.DAEMON} & echo $! >/run/tty1.pid
             wait $!; echo $? >/run/tty1.status) >/run/tty1.log 2>&1 &"""
        self._machine.check(f"""
            rm -f /run/tty1.socket /run/tty1.status
            {start}
            until [ -S /run/tty1.socket ]; do
                if [ -s /run/tty1.status ]; then cat /run/tty1.log; exit 1; fi
                sleep 0.1
            done""")

    def start_daemon(self, elsewhere=None):
        self.launch_daemon(elsewhere)
        harness.wait_until(lambda: self.call("devices")["devices"], "the keyboard")

    def call(self, method, **params):
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        return json.loads(self._machine.check(
            f"socat -t 100 - UNIX-CONNECT:/run/tty1.socket,retry=10 <<<{shlex.quote(request)}"
        ))["result"]

    def wait_for_daemon(self):
        return int(self._machine.check(
            "until [ -s /run/tty1.status ]; do sleep 0.1; done; cat /run/tty1.status"))

    def kill_daemon(self):
        self._machine.check("kill -KILL $(</run/tty1.pid)")
        assert self.wait_for_daemon() == 128 + 9

    def take_typed(self):
        """Types a y until something arrives, and returns all that has since the last call."""
        def arrives():
            self._machine.key("y")
            return self._machine.check("cat /run/typed")

        harness.wait_until(arrives, "a key on the console")
        self._machine.key("dot")
        harness.wait_until(lambda: "." in self._machine.check("cat /run/typed"), "the last key")
        return set(self._machine.check("cat /run/typed; : >/run/typed")) - {"."}


class TestInput:
    gpu = "virtio"
    udev = True

    @pytest.fixture(scope="class")
    def cleanup(self, machine):
        with contextlib.ExitStack() as stack:
            yield stack

    @pytest.fixture(scope="class")
    def shared_daemon(self, machine, cleanup):
        started = guest.Daemon(machine, *MODE, "--rotate", "90")
        cleanup.callback(started.finish)
        started.call("subscribe", events=EVENTS)
        return started

    @pytest.fixture
    def daemon(self, shared_daemon):
        shared_daemon.take_events()
        return shared_daemon

    @pytest.fixture(scope="class")
    def two_screens(self, machine, cleanup):
        """Ends the shared daemon, and starts one whose touch screen's monitor is yet to come."""
        cleanup.close()
        (machine.exchange / "two.ini").write_text(
            "touch-output = Virtual-2\n[output panel]\noutput = Virtual-2\nmode = 640x480\n")
        started = guest.Daemon(machine, *MODE, "--config", "/exchange/two.ini")
        cleanup.callback(started.finish)
        started.call("subscribe", events=[*EVENTS, "output_changed"])
        return started

    @pytest.fixture(scope="class")
    def console(self, machine, cleanup):
        """Ends the shared daemon, so its tests come last."""
        cleanup.close()
        return Console(machine)

    @pytest.fixture
    def plug(self, machine, daemon):
        """Plugs devices in and waits until the daemon has them. They go after the test."""
        assert UINPUT.exists(), "tests/vm/uinput is not built: run `make check-vm`"
        before = daemon.call("devices")
        with contextlib.ExitStack() as stack:
            def plug_in(name, path, abilities, is_taken=True):
                device = Device(machine, name, path, abilities)
                stack.callback(device.unplug)
                if is_taken:
                    wait_for(daemon, "device_added", name=name)
                return device

            yield plug_in
        harness.wait_until(lambda: daemon.call("devices") == before, "the devices to go")

    def test_a_mapped_key_is_a_key_and_a_button(self, machine, daemon):
        machine.key("ctrl")
        events = [daemon.next_event() for _ in range(4)]
        assert [(each["method"], each["params"][each["method"]], each["params"]["pressed"])
                for each in events] == [("key", "leftctrl", True), ("button", "a", True),
                                        ("key", "leftctrl", False), ("button", "a", False)]

    def test_a_pad_plugged_in_late_works_and_lets_go_when_pulled(self, daemon, plug):
        pad = plug("Pad", "usb-1.1/input0", GAMEPAD)
        pad.send("ABS_HAT0Y=-1", "ABS_HAT0Y=0", "BTN_START=1", "ABS_X=-32768")
        assert next_buttons(daemon, 3) == [(1, "up", True), (1, "up", False), (1, "start", True)]
        assert wait_for(daemon, "axis", axis="x", player=1)["value"] == -1
        assert next_buttons(daemon, 1) == [(1, "left", True)]
        pad.unplug()
        assert sorted(next_buttons(daemon, 2)) == [(1, "left", False), (1, "start", False)]
        wait_for(daemon, "device_removed", name="Pad")

    def test_a_touch_and_a_click_hit_what_a_rotated_screen_shows(self, machine, daemon, plug):
        target = {"name": "target", "type": "rect", "x": 30, "y": 50, "width": 20, "height": 20,
                  "color": "#f00"}
        daemon.show_stage(target, width=240, height=320)
        screen = plug("Panel", "spi0.1/input0", TOUCH_SCREEN)

        def red_pixels():
            return np.argwhere(machine.monitor()[..., 0] > 200)

        harness.wait_until(lambda: len(red_pixels()) == 40 * 40, "the target")
        y, x = red_pixels().mean(axis=0).round().astype(int)
        assert (x, y) == (520, 80)
        screen.send(f"ABS_X={x} ABS_Y={y} BTN_TOUCH=1", "BTN_TOUCH=0")
        touch = wait_for(daemon, "touch", action="down")
        tap = wait_for(daemon, "tap", path="s/target")
        machine.point(x / 640, y / 480)
        machine.click()
        for event in [touch, tap, wait_for(daemon, "tap", path="s/target")]:
            assert (event["x"], event["y"]) == pytest.approx((40, 60), abs=0.5)

    @pytest.mark.parametrize("ports", [(2, 10), (10, 2)])
    def test_identical_encoders_get_the_players_of_their_ports(self, daemon, plug, ports):
        encoders = {port: plug("Encoder", f"usb-1.{port}/input0", ENCODER) for port in ports}
        encoders[10].send("BTN_TRIGGER=1")
        assert next_buttons(daemon, 1) == [(2, "a", True)]
        encoders[2].send("ABS_Y=255")
        assert next_buttons(daemon, 1) == [(1, "down", True)]
        encoders[2].unplug()
        wait_for(daemon, "device_removed")
        assert pads(daemon) == {"usb-1.10/input0": 2}

    def test_two_nodes_on_one_port_are_two_players(self, daemon, plug):
        plug("Xin-Mo", "usb-1.3/input0", XIN_MO)
        plug("Xin-Mo", "usb-1.3/input0", XIN_MO).send("ABS_X=-2")
        assert wait_for(daemon, "axis", player=2)["value"] == -1
        assert pads(daemon) == {"usb-1.3/input0": 1, "usb-1.3/input0/2": 2}

    def test_gpio_buttons_are_read_but_a_power_button_is_not(self, machine, daemon, plug):
        plug("shutdown", "gpio-keys/input0", "KEY_POWER", is_taken=False)
        plug("button@17", "gpio-keys/input0", "KEY_6").send("KEY_6=1")
        assert next_buttons(daemon, 1) == [(2, "coin", True)]
        plug("button@18", "gpio-keys/input0", "BTN_START").send("BTN_START=1")
        assert next_buttons(daemon, 1) == [(1, "start", True)]
        machine.check("udevadm settle")
        assert "shutdown" not in [each["name"] for each in daemon.call("devices")["devices"]]

    def test_a_release_that_the_kernel_dropped_is_made_up_for(self, machine, daemon, plug):
        pad = plug("Pad", "usb-1.1/input0", GAMEPAD)
        pad.send("BTN_SOUTH=1")
        assert next_buttons(daemon, 1) == [(1, "a", True)]
        machine.check("kill -STOP $(</run/pid)")
        pad.send("BTN_SOUTH=0")
        # More than the pipe holds, so that the kernel's queue has overflowed when this returns.
        pad.feed("printf 'ABS_X=%-900d\\n' {1..400}")
        machine.check("kill -CONT $(</run/pid)")
        assert next_buttons(daemon, 1) == [(1, "a", False)]

    def test_more_keys_than_one_turn_takes_all_arrive(self, machine, daemon, plug):
        # The kernel keeps 31 for each keyboard, and a turn takes 256.
        boards = {key: plug(key, f"usb-1.{key}/input0", f"KEY_{key.upper()}")
                  for key in "bcdefghijk"}
        machine.check("kill -STOP $(</run/pid)")
        for key, board in boards.items():
            board.send(*[f"KEY_{key.upper()}=1", f"KEY_{key.upper()}=0"] * 14)
        machine.check("kill -CONT $(</run/pid)")
        assert sorted(wait_for(daemon, "key", pressed=False)["key"] for _ in range(140)) == sorted(
            list(boards) * 14)

    def test_keys_and_buttons_arrive_beside_a_flood(self, machine, daemon, plug):
        pad = plug("Pad", "usb-1.1/input0", GAMEPAD)
        flooder = machine.check(f"""
            yes '{{"method":"stats"}}' | socat -u - UNIX-CONNECT:{guest.SOCKET} >&- 2>&- &
            echo $!""")
        try:
            for _ in range(5):
                pad.send("BTN_START=1", "BTN_START=0")
                assert next_buttons(daemon, 2) == [(1, "start", True), (1, "start", False)]
                machine.key("ctrl")
                assert next_buttons(daemon, 2) == [(1, "a", True), (1, "a", False)]
        finally:
            machine.check(f"kill {flooder}")

    def test_a_loan_releases_what_is_held_and_gives_no_events(self, machine, daemon):
        machine.key("1", down=True)
        assert next_buttons(daemon, 1) == [(1, "start", True)]
        daemon.call("release")
        assert next_buttons(daemon, 1) == [(1, "start", False)]
        machine.key("1", down=False)
        machine.key("2")
        assert daemon.call("devices")["devices"] == []
        daemon.call("acquire")
        wait_for(daemon, "device_added", name="QEMU Virtio Keyboard")
        machine.key("3")
        assert next_buttons(daemon, 2) == [(3, "start", True), (3, "start", False)]

    def test_touch_output_may_name_a_monitor_that_comes_late(self, machine, two_screens):
        set_monitor(machine, 2, "on")
        wait_for(two_screens, "output_changed", output="panel", state="on")
        machine.point(0.5, 0.5)
        machine.click()
        assert wait_for(two_screens, "tap")["output"] == "panel"
        set_monitor(machine, 2, "off")
        wait_for(two_screens, "output_changed", output="panel", state="waiting")

    def test_a_coin_counts_while_the_monitor_is_unplugged(self, machine, two_screens):
        set_monitor(machine, 1, "off")
        wait_for(two_screens, "output_changed", output="main", state="waiting")
        assert two_screens.call("devices")["devices"]
        machine.key("5")
        assert next_buttons(two_screens, 2) == [(1, "coin", True), (1, "coin", False)]
        set_monitor(machine, 1, "detect")
        wait_for(two_screens, "output_changed", output="main", state="on")

    def test_keys_reach_the_console_only_after_sigkill(self, machine, console):
        assert console.take_typed() == {"y"}
        machine.key("shift", down=True)
        console.start_daemon()
        machine.key("shift", down=False)
        type_and_switch(machine)
        console.kill_daemon()
        assert console.take_typed() == {"y"}  # and no Y: the shift has not stuck

    def test_no_key_reaches_the_console_while_the_driver_loads(self, machine, console):
        machine.check("mkdir -p /run/faults; touch /run/faults/slow-driver.once")
        console.launch_daemon()
        machine.check("until grep -q stopped /proc/$(</run/tty1.pid)/status; do sleep 0.1; done")
        type_and_switch(machine)
        console.kill_daemon()
        assert console.take_typed() == {"y"}

    def test_no_key_reaches_the_console_before_a_monitor_comes(self, machine, console):
        set_monitor(machine, 1, "off")
        console.launch_daemon()
        assert console.call("stats")["state"] == "waiting"
        type_and_switch(machine)
        console.kill_daemon()
        set_monitor(machine, 1, "detect")
        assert console.take_typed() == {"y"}

    @pytest.mark.parametrize("elsewhere, typed", [("</dev/tty1", {"y"}), ("", {"x", "y"})],
                             ids=["as a service", "over SSH"])
    def test_only_its_own_console_is_muted_beside_another_master(self, machine, console,
                                                                 elsewhere, typed):
        with guest.another_master(machine):
            console.launch_daemon(elsewhere)
            assert console.call("stats")["state"] == "busy"
            assert console.call("devices")["devices"] == []
            machine.key("x")
            console.kill_daemon()
        assert console.take_typed() == typed

    @pytest.mark.parametrize("elsewhere", [None, ""], ids=["from the console", "by root over SSH"])
    def test_the_console_is_mute_during_a_loan_until_sigkill(self, machine, console, elsewhere):
        console.start_daemon(elsewhere)
        console.call("release", detach=True)
        type_and_switch(machine)
        console.kill_daemon()
        assert console.take_typed() == {"y"}

    def test_ctrl_c_stops_a_daemon_started_from_a_shell(self, machine, console):
        console.start_daemon()
        machine.key("ctrl", down=True)
        machine.key("c")
        machine.key("ctrl", down=False)
        assert console.wait_for_daemon() == 0
        assert console.take_typed() == {"y"}


class TestLoginSession:
    """An ordinary user, who is logged in on the console and starts the daemon over SSH."""

    gpu = "virtio"

    def test_the_console_is_mute_during_a_loan_until_sigkill(self, machine):
        machine.start_systemd("""
            cd /etc/systemd/system
            rm multi-user.target.wants/getty@tty1.service
            ln -s /lib/systemd/system/{dbus.socket,systemd-logind.service} multi-user.target.wants
            ln -s /dev/null user@.service
            echo player:x:2001:2001::/:/bin/sh >>/etc/passwd
            printf 'account required pam_permit.so\\nsession required pam_systemd.so\\n' \\
                >/etc/pam.d/console""")
        machine.check("udevadm settle; chmod 1777 /run; chmod a+rx /exchange")
        console = Console(machine, "systemd-run --uid player -p PAMName=console "
                                   "-p StandardInput=tty-force -p TTYPath=/dev/tty1")
        console.start_daemon("setpriv --reuid 2001 --regid 2001 --groups video,input")
        console.call("release", detach=True)
        type_and_switch(machine)
        console.kill_daemon()
        assert console.take_typed() == {"y"}
