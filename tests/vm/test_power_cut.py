"""The power is cut while the state is written to ext4, and the screen comes back whole.

POWER_CUTS says how often, and SCANSTAGE_SEED varies the moments.
"""

import json
import os
import random
import time

import pytest

import guest
import harness
import kernel
import vm
from harness import assert_same_picture, wait_until

CUTS = int(os.environ.get("POWER_CUTS", 1))
SIZE = 640, 480
PICTURES = 12

# With noauto_da_alloc, ext4 does not make up for a missing fsync. The daemon gets an empty /home,
# so that it has only what the command hands over.
PREPARE = """
    mkdir /run/disk; mount -t ext4 -o noauto_da_alloc /dev/vda /run/disk
    mount --bind /exchange/home /home
    ls /run/disk/state || true"""
WITHOUT_HOME = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs none /home; exec "$@"', "-"]

# Step N shows picture N in one of three ways, and then says so in a variable.
CHANGE = """
    export SCANSTAGE_SOCKET={socket} SCANSTAGE_TIMEOUT=600 PATH={build}:$PATH
    for ((step = {first}; ; step++)); do
        n=$((step % {pictures}))
        case $((step % 3)) in
        0) scanstage show /home/$n.png;;
        1) scanstage show file=/home/$n.json;;
        2) scanstage playlist /home/list$n.json;;
        esac
        scanstage vars step:=$step
    done >/dev/null 2>/exchange/errors &"""


def picture(step):
    return harness.noise(*SIZE, seed=step % PICTURES)


def fill_home(home):
    home.mkdir()
    for n in range(PICTURES):
        harness.write_png(home / f"{n}.png", picture(n))
        (home / f"{n}.json").write_text(json.dumps(
            {"children": [{"name": "picture", "type": "sprite", "image": f"{n}.png"}]}))
        (home / f"list{n}.json").write_text(json.dumps(
            {"ms": 3600000, "items": [{"image": f"{n}.png"}, {"text": "later"}]}))


def written(machine):
    return machine.qmp("query-blockstats")[0]["stats"]["wr_operations"]


def check_screen(machine, daemon):
    """Returns the step that is back. The next one's picture may have come before the cut."""
    step = daemon.call("vars")["step"]
    deadline = time.monotonic() + vm.PATIENCE
    while not daemon.screenshot().any():
        assert time.monotonic() < deadline, daemon.log()
        time.sleep(0.5)
    screen = daemon.screenshot()
    assert_same_picture(screen, picture(step + (screen == picture(step + 1)).all()))
    wait_until(lambda: (machine.monitor() == screen).all(), "the monitor to show it")
    log = daemon.log()
    assert "state" not in log and "restor" not in log, log
    harness.assert_no_fault(log)
    return step


def test_the_screen_comes_back_whole(tmp_path):
    if reason := vm.obstacle():
        pytest.skip(reason)
    moments = random.Random(int(os.environ.get("SCANSTAGE_SEED", 1)))
    disk, home = tmp_path / "disk", tmp_path / "home"
    kernel.run("mkfs.ext4", "-q", "-Elazy_itable_init=0", disk, "64M")
    fill_home(home)
    step = 0
    for cut in range(CUTS + 1):
        with guest.Machine("virtio", disk=disk) as machine:
            kernel.run("cp", "-r", home, machine.exchange)
            found = machine.check(PREPARE).split()
            daemon = guest.Daemon(machine, "--state-dir", "/run/disk/state", "--format", "xrgb8888",
                                  "--input", "none", "--audio", "none", wrapper=WITHOUT_HOME,
                                  env={"GALLIUM_DRIVER": "softpipe"})  # it starts sooner
            if cut:
                before, step = step, check_screen(machine, daemon)
                print(f"cut {cut}: step {step} is back, from {' '.join(found)}")
                assert step >= before, "what was on the disk has been lost"
            daemon.close()
            if cut == CUTS:
                break

            machine.check(CHANGE.format(socket=guest.SOCKET, build=harness.BUILD, first=step + 1,
                                        pictures=PICTURES))
            if cut == 0:
                machine.check("until grep -qs '\"step\"' /run/disk/state/state.json; "
                              "do [ ! -s /exchange/errors ]; sleep 0.1; done; sync /run/disk/state")
            # The disk is slow, so most of these fall among the writes of one save.
            time.sleep(moments.uniform(0, 2))
            if moments.random() < 0.8:
                so_far = written(machine)
                wait_until(lambda: written(machine) > so_far, "a write")
                time.sleep(moments.uniform(0, 0.4))
            machine.cut_power()
            assert (machine.exchange / "errors").read_text() == ""
