"""Small buffers, scaled planes and damage clips, as the kernel has them."""

import json
import re
import shlex
import time

import numpy as np
import pytest

import guest
import harness
import vm
from nodes import RED, rect, sprite
from oracle import enlarge, screen, transition, widen
from surfaces import surface

MANUAL = ("--mode", "800x600", "--clock", "manual")
CANVAS, BOX = (320, 240), [80, 60, 640, 480]
RGB565_BITS = np.array([0xF8, 0xFC, 0xF8], np.uint8)
AS_GPU = harness.BUILD / "tests/render/.libs/as_gpu.so"

# The demo asks for screenshots, and gets what the kernel scans out.
TAKE = """#!/bin/sh
{scanout} {card} "/exchange/$1.ppm" >"/exchange/$1.json"
"""
COMMAND = """#!/bin/sh
[ "$1" != screenshot ] || exec /exchange/take "demo-$(basename "$2" .png)"
exec {command} "$@"
"""


def film(gpu, python_path):
    """The planes at the moments that the demo and the showcase choose, by name."""
    with guest.Machine(gpu) as machine:
        for name, text in [("take", TAKE.format(scanout=guest.SCANOUT, card=machine.card)),
                           ("command", COMMAND.format(command=harness.BUILD / "scanstage"))]:
            (machine.exchange / name).write_text(text)
            (machine.exchange / name).chmod(0o755)
        daemon = guest.Daemon(machine, *MANUAL)
        machine.check(f"SCANSTAGE=/exchange/command SCANSTAGE_SOCKET={guest.SOCKET} "
                      f"{shlex.quote(str(harness.SOURCE))}/data/demo/play --pictures /run/demo")
        machine.check(shlex.join(["env", f"PYTHONPATH={python_path}", "python3", "-B",
                                  str(harness.SOURCE / "tests/vm/film.py"),
                                  guest.SOCKET, "/exchange/take"]))
        daemon.finish()
        return {path.stem: guest.Plane(path.read_text(), path.with_suffix(".ppm"))
                for path in sorted(machine.exchange.glob("*.json"))}


def test_the_demo_and_the_showcase_look_the_same_with_and_without_a_plane_that_scales(pytestconfig):
    if reason := vm.obstacle():
        pytest.skip(reason)
    python_path = ":".join(map(str, pytestconfig.getini("pythonpath")))
    scaled, plain = film("vkms", python_path), film("cirrus", python_path)
    assert len(scaled) == len(plain) == 9
    for name, plane in scaled.items():
        harness.write_png(harness.BUILD / "tests/vm" / f"{name}.png", plane.screen)
        assert plain[name].size == (800, 600) and len(np.unique(plane.buffer)) > 30, name
        if re.search("iris|melt|mosaic", name):
            assert (plane.size, plane.box) == ((400, 300), [0, 0, 800, 600]), name
        else:
            assert (plane.size, plane.box) == (CANVAS, BOX), name
        # The rim of an iris is as coarse as its buffer.
        differing = (plane.screen != plain[name].screen).any(axis=2).mean()
        assert differing <= (0.005 if "iris" in name else 0), name


def show_levels(machine, daemon):
    """Fills a 320x240 stage with colours of RGB565, and returns their levels."""
    levels = harness.noise(*CANVAS) >> np.array([3, 2, 3], np.uint8)
    image = machine.share_png("levels.png", widen(levels.astype(int), "rgb565"))
    daemon.show_stage(sprite(image), width=320, height=240)
    daemon.sync()
    return levels.astype(int)


def present(machine, daemon, data, size, pixel_format, memory="memfd", **layout):
    """`memory` is that, or the card that makes a dma-buf."""
    (machine.exchange / "frame").write_bytes(bytes(data))
    layout.update(buffer=0, width=size[0], height=size[1], format=pixel_format)
    machine.check(shlex.join(["python3", "-IS", str(harness.SOURCE / "tests/render/presenter.py"),
                              guest.SOCKET, "/exchange/frame", memory, json.dumps(layout)]))
    daemon.call("step", ms=0)


def is_direct(daemon):
    daemon.call("step", ms=0)
    stats = daemon.call("stats")
    return stats["draw_calls"] == stats["shaded"] == 0


def assert_dma_bufs_held(machine, count):
    harness.wait_until(lambda: machine.run("readlink /proc/$(cat /run/pid)/fd/*")[1]
                       .count("dmabuf") == count, f"{count} dma-bufs")


def pack_rgb565(levels):
    return (levels @ [1 << 11, 1 << 5, 1]).astype("<u2").tobytes()


class TestVkms:
    gpu = "vkms"
    udev = True

    def test_a_transition_is_written_to_a_small_buffer(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL)
        levels = show_levels(machine, daemon)
        plane = machine.plane()
        assert (plane.size, plane.box) == (CANVAS, BOX)
        harness.assert_same_picture(daemon.screenshot(), plane.screen)

        daemon.call("transition", type="wipe", direction="out", ms=1000)
        daemon.call("step", ms=400)
        wiped = transition(screen((40, 30, levels), size=(400, 300)), "wipe", "out", 400, 1000)
        harness.assert_same_picture(machine.plane().buffer, widen(wiped, "rgb565"))

    def test_a_borrower_is_left_a_buffer_that_needs_no_scaling(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL)
        show_levels(machine, daemon)
        before = machine.plane()
        daemon.call("release")
        lent = machine.plane()
        assert lent.size == (800, 600)
        harness.assert_same_picture(lent.screen, before.screen)
        daemon.call("acquire")
        daemon.call("step", ms=0)
        assert machine.plane().size == CANVAS

    def test_what_a_test_commit_refuses_is_left_to_the_gpu(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL, env={"LD_PRELOAD": guest.FAULTS})
        machine.check("mkdir -p /run/faults; touch /run/faults/test")
        levels = show_levels(machine, daemon)
        expected = screen((80, 60, enlarge(levels, 2)), size=(800, 600)).astype(int)
        for ms in (None, 0, 500):
            if ms == 0:
                daemon.call("transition", type="fade", direction="out", ms=1000)
            daemon.call("step", ms=ms or 0)
            plane = machine.plane()
            assert plane.size == (800, 600)
            harness.assert_same_picture(plane.buffer, widen(expected // (2 if ms else 1), "rgb565"))
        machine.check("rm /run/faults/test")
        assert "error" not in daemon.log()

    def test_a_lone_surface_is_scanned_out_as_it_is(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL)
        levels = show_levels(machine, daemon)
        expected = machine.plane().screen

        def assert_shown(direct):
            assert is_direct(daemon) == direct
            harness.assert_same_picture(machine.plane().screen, expected)

        daemon.show_stage(surface(), rect(0, 0, 9, 9, (0, 0, 0), visible=False), width=320,
                          height=240)
        present(machine, daemon, pack_rgb565(levels), CANVAS, "rgb565", machine.card)
        assert_shown(direct=True)
        harness.assert_same_picture(daemon.screenshot(), expected)

        # The plane gives a dma-buf back once it shows the next frame, here a copy.
        assert_dma_bufs_held(machine, 1)
        levels[:9, :9] = expected[60:78, 80:98] = 0
        present(machine, daemon, pack_rgb565(levels), CANVAS, "rgb565")
        assert_shown(direct=True)
        assert_dma_bufs_held(machine, 0)

        for visible in (True, False):
            daemon.call("set", path="s/n1", visible=visible)
            assert_shown(direct=not visible)
        for overlay in (True, False):
            daemon.call("debug", overlay=overlay)
            assert is_direct(daemon) != overlay
        daemon.call("transition", type="wipe", direction="out", ms=1000)
        assert_shown(direct=False)
        daemon.call("show", stage="s")
        assert_shown(direct=True)

        daemon.call("release")
        lent = machine.plane()
        assert lent.size == (800, 600)
        harness.assert_same_picture(lent.screen, expected)
        daemon.call("acquire")
        daemon.call("step", ms=0)
        harness.assert_same_picture(machine.plane().screen, expected)

        # A dark screen holds no frame but the newest.
        present(machine, daemon, pack_rgb565(levels), CANVAS, "rgb565", machine.card)
        assert is_direct(daemon)
        daemon.call("power", state="off")
        present(machine, daemon, pack_rgb565(levels), CANVAS, "rgb565")
        assert_dma_bufs_held(machine, 0)
        daemon.call("power", state="on")
        daemon.call("step", ms=0)
        harness.assert_same_picture(machine.plane().screen, expected)
        assert "error" not in daemon.log()

    def test_a_lone_video_is_scanned_out_as_yuv(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL)
        daemon.show_stage(surface(smooth=True), dither=True)
        data = np.frombuffer(bytes(harness.noise(161, 91)), np.uint8)
        luma, u, v, _ = np.split(data, np.cumsum([161 * 91, 81 * 46, 81 * 46]))
        samples = np.dstack([luma.reshape(91, 161), *(
            part.reshape(46, 81).repeat(2, 0).repeat(2, 1)[:91, :161] for part in (u, v))])
        for memory, look, expected in [
            ("memfd", {"y": 75, "width": 800, "height": 450},
             {"box": [0, 75, 800, 450], "source": [0, 0, 161, 91], "encoding": 0, "range": 0}),
            (machine.card, {"x": -140, "y": 0, "width": 1080, "height": 600, "yuv_matrix": "bt709",
                            "full_range": True},
             {"box": [0, 0, 800, 600], "source": [21, 0, 119, 91], "encoding": 1, "range": 1}),
        ]:
            daemon.call("set", path="s/n0", **look)
            present(machine, daemon, data, (161, 91), "yuv420", memory)
            assert is_direct(daemon) and daemon.call("stats")["buffer_width"] == 161
            plane = json.loads(machine.check(f"{guest.SCANOUT} {machine.card} /exchange/yuv.ppm"))
            assert plane.items() >= {**expected, "format": "YU12", "nearest": 0}.items()
            harness.assert_same_picture(guest.read_picture(machine.exchange / "yuv.ppm"), samples)

        shot = daemon.screenshot()
        daemon.call("release")
        harness.assert_same_picture(machine.plane().screen, shot)
        assert len(np.unique(shot)) > 30 and "error" not in daemon.log()

    def test_a_surface_that_the_plane_refuses_is_drawn(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL, env={"LD_PRELOAD": guest.FAULTS})
        machine.check("mkdir -p /run/faults; touch /run/faults/test")
        levels = show_levels(machine, daemon)
        expected = machine.plane().screen
        daemon.show_stage(surface(), width=320, height=240)
        present(machine, daemon, pack_rgb565(levels), CANVAS, "rgb565", machine.card)
        machine.check("rm /run/faults/test")
        assert not is_direct(daemon)
        harness.assert_same_picture(machine.plane().screen, expected)
        assert "error" not in daemon.log()

    def test_a_gpu_imports_dma_bufs(self, machine, start_in_guest):
        daemon = start_in_guest("--mode", "640x480", "--clock", "manual", "--scaling", "gpu",
                                "--format", "xrgb8888", env={"LD_PRELOAD": AS_GPU})
        daemon.show_stage(surface(), background="#245")
        data = harness.noise(128, 48)
        present(machine, daemon, data, (64, 48), "argb8888")
        copied = daemon.screenshot()
        # llvmpipe 22.3 takes YUV, and then gives its coordinates as its colours.
        for pixel_format in ("yuv420", "argb8888"):
            present(machine, daemon, data, (64, 48), pixel_format, machine.card)
            assert daemon.call("stats")["target_switches"] == 2, "it was not imported"
        assert np.abs(daemon.screenshot().astype(int) - copied).max() <= 1
        assert "error" not in daemon.log()

        present(machine, daemon, data, (64, 48), "xrgb8888", machine.card,
                modifier="7000000000000ff")
        assert "is left out" in daemon.log()
        assert_dma_bufs_held(machine, 1)
        assert (daemon.screenshot() == (0x22, 0x44, 0x55)).all()

    def test_an_equal_frame_is_not_flipped(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL)
        daemon.show_stage(rect(0, 0, 9, 9), rect(-50, 0, 9, 9))
        daemon.sync()
        machine.trace_flips()
        daemon.call("set", path="s/n1", x=-60)
        daemon.call("step", ms=16)
        assert machine.flips() == []
        daemon.call("set", path="s/n0", x=1)
        daemon.call("step", ms=16)
        assert len(machine.flips()) == 1

    def test_a_render_node_that_comes_late_is_tried(self, machine, start_in_guest):
        """vgem's is no GPU, so it is llvmpipe again. A Pi 4's would be v3d."""
        def announce():
            machine.check("udevadm trigger --settle --action=add /sys/class/drm/renderD128")

        machine.check("mv /dev/dri/renderD128 /dev/aside")
        daemon = start_in_guest(*MANUAL)
        show_levels(machine, daemon)
        before = machine.plane()
        machine.check("mv /dev/aside /dev/dri/renderD128")
        announce()
        harness.wait_until(lambda: daemon.log().count("drawing with") == 2, "a new renderer")
        announce()
        time.sleep(2)
        daemon.call("step", ms=0)
        harness.assert_same_picture(machine.plane().screen, before.screen)
        assert daemon.log().count("drawing with") == 2

    def test_the_benchmark_names_the_machine_and_each_scene(self, machine):
        report = machine.check(guest.daemon_command("--benchmark", "--mode", "640x480"))
        assert re.search(r"Board: +Standard PC.*\nKernel: +6\.12.*\nDriver: +llvmpipe.*Mesa",
                         report)
        assert "Display: Virtual-1, 640x480@59.94" in report
        assert len(re.findall(r" \d+\.\d +\d+x\d+$", report, re.MULTILINE)) == 7


class TestCirrus:
    """Its driver copies only the damage to the card, so the monitor shows whether that is right."""
    gpu = "cirrus"

    def test_only_what_changed_is_sent(self, machine, start_in_guest):
        daemon = start_in_guest(*MANUAL)
        daemon.show_stage(rect(0, 0, 9, 9), width=320, height=240)
        for x, y in [(3, 0), (40, 20), (42, 20), (300, 200), (301, 200), (302, 200)]:
            daemon.call("set", path="s/n0", x=x, y=y)
            daemon.sync()
            expected = screen((80 + 2 * x, 60 + 2 * y, 18, 18, RED), size=(800, 600))
            harness.assert_same_picture(machine.monitor() & RGB565_BITS, expected & RGB565_BITS)
        assert machine.plane().clips == [[656, 444, 720, 508]]

        daemon.call("set", path="s", fit="contain")
        daemon.sync()
        assert machine.plane().clips == []
