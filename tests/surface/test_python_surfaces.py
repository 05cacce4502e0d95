"""Surfaces from the Python module."""

import array
import contextlib
import os
import socket
import subprocess
import sys
import tempfile

import numpy as np
import pytest

import harness
from harness import PATIENCE, SOURCE, assert_same_picture, noise, solid, wait_until
from nodes import BLUE, GREEN, RED
from oracle import screen
from surfaces import memfd, number_in, numbered, shared_with, xrgb

import scanstage

pytestmark = pytest.mark.reuses_daemon

PICTURE = noise(13, 7)
OPAQUE = np.dstack([PICTURE, solid(13, 7, [255])])


@pytest.fixture
def display(daemon):
    with scanstage.connect(daemon.socket_path, timeout=PATIENCE) as connected:
        yield connected


@pytest.fixture
def tv(display):
    stage = display.stage("s")
    stage.show()
    return stage.add("tv", "surface")


def showing(daemon, x=0):
    return number_in(daemon.screenshot()[:8, x:x + 16])


@pytest.mark.parametrize("pixels, more", [
    (PICTURE, {}),
    (OPAQUE, {}),
    (np.asfortranarray(PICTURE), {}),
    (PICTURE[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1], {}),
    (PICTURE.repeat(2, axis=1)[:, ::2], {}),
    (memoryview(OPAQUE[..., :3]), {}),
    (PICTURE[..., ::-1], {"format": "bgr24"}),
    (np.ascontiguousarray(xrgb(PICTURE)).view("<u4")[..., 0], {}),
    (PICTURE.tobytes(), {"size": (13, 7), "format": "rgb24"}),
    (array.array("I", xrgb(PICTURE).tobytes()), {"size": (13, 7), "format": "xrgb8888"}),
    (np.pad(PICTURE, ((0, 0), (0, 2), (0, 0))).tobytes(),
     {"size": (13, 7), "format": "rgb24", "stride": 45}),
    (np.arange(91, dtype=np.uint8).reshape(7, 13), {"palette": PICTURE.reshape(-1, 3)}),
], ids=lambda value: type(value).__name__)
def test_buffers_of_many_kinds(daemon, tv, pixels, more):
    tv.present(pixels, **more)
    assert_same_picture(daemon.screenshot(), screen((0, 0, PICTURE)))


def test_other_formats(daemon, tv):
    for pixels, more, color in [
            (np.full((2, 2), 0xf800, np.uint16), {}, RED),
            (np.full((2, 2), 77, np.uint8), {}, (77, 77, 77)),
            (np.full((2, 2), 1, np.uint8), {"palette": ["#f00", "#00ff00"]}, GREEN),
            (solid(2, 2, (0, 0, 200, 128)), {}, (0, 0, 100)),
            (bytes([235] * 4 + [128] * 2), {"size": (2, 2), "format": "yuv420p"}, (255,) * 3)]:
        tv.present(pixels, **more)
        assert_same_picture(daemon.screenshot(), screen((0, 0, 2, 2, color)), 1)


@pytest.mark.parametrize("has_alpha, depth", [(0, 8), (0, 15), (0, 16), (0, 24), (0, 32), (1, 32)])
def test_pygame_surfaces(daemon, tv, monkeypatch, has_alpha, depth):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    surface = pygame.Surface((13, 7), pygame.SRCALPHA * has_alpha, depth)
    if depth == 8:
        pygame.display.init()  # which a palette needs
        surface.set_palette([RED, GREEN, BLUE])
    surface.fill(RED)
    surface.fill(BLUE, (3, 2, 10, 5))
    expected = screen((0, 0, 13, 7, RED), (3, 2, 10, 5, BLUE))
    tv.present(surface)
    assert_same_picture(daemon.screenshot(), expected, 7 * (depth == 15))
    assert not surface.get_locked()
    tv.present(surface.subsurface((2, 1, 11, 6)))
    assert_same_picture(daemon.screenshot(), screen((0, 0, expected[1:7, 2:13])), 7 * (depth == 15))
    surface.set_colorkey(RED)
    tv.present(surface)
    assert_same_picture(daemon.screenshot(), screen((3, 2, 10, 5, BLUE)), 7 * (depth < 24))


@pytest.mark.parametrize("pixels, more, complaint", [
    ([[1, 2]], {}, "cannot be a list"),
    (np.zeros((2, 2, 3)), {}, "not float64"),
    (np.zeros((2, 2), np.int64), {}, "not int64"),
    (np.zeros((2, 2), ">u2"), {}, "little-endian"),
    (np.zeros((2, 2, 5), np.uint8), {}, "cannot tell"),
    (np.zeros((0, 2, 3), np.uint8), {}, "from 1 to 2046"),
    (bytes(8), {}, "size="),
    (bytes(7), {"size": (2, 2), "format": "rgb565"}, "take 8 bytes, not 7"),
    (bytes(9), {"size": (2, 2), "format": "rgb565", "stride": 6}, "not 9"),
    (bytes(8), {"size": (2, 2), "format": "rgb565", "stride": 2}, "stride"),
    (bytes(8), {"size": (2, 2), "format": "rgb"}, "no format"),
    (PICTURE, {"palette": ["#f00"]}, "8-bit indices"),
    (PICTURE[..., 0], {"palette": ["red"]}, "a palette is a list"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_mistakes(tv, pixels, more, complaint):
    with pytest.raises(scanstage.Error, match=complaint):
        tv.present(pixels, **more)


def test_it_needs_no_numpy(daemon):
    script = """if True:
        import sys, scanstage
        stage = scanstage.connect(sys.argv[1]).stage("s")
        stage.show()
        stage.add("tv", "surface").present(sys.stdin.buffer.read(), (13, 7), "rgba")
        assert "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-BSWerror", "-c", script, daemon.socket_path], check=True,
                   input=OPAQUE.tobytes(), env={"PYTHONPATH": str(SOURCE / "src/client/python")})
    assert_same_picture(daemon.screenshot(), screen((0, 0, PICTURE)))


def test_two_buffers_take_turns_whatever_is_refused(daemon, display, tv):
    missing = display["s"].add("gone", "surface")
    missing.remove()
    for number in range(10):
        tv.present(numbered(number), queue=number % 2)
        with pytest.raises(scanstage.Refused, match="gone"):
            missing.present(numbered(99))
        tv.x = number % 2 * 16  # drawn again from the buffer
        assert showing(daemon, number % 2 * 16) == number
    assert shared_with(daemon) == 2 and list(display.events(timeout=0)) == []


def test_a_batch_shows_its_frames_together_or_not_at_all(daemon, display, tv):
    with display.batch:
        other = display["s"].add("other", "surface", x=16)
        for number in range(300):
            tv.present(numbered(number))
        other.present(numbered(7))
        with contextlib.suppress(ZeroDivisionError), display.batch:
            tv.present(numbered(1))
            raise ZeroDivisionError
        assert showing(daemon) is None
    assert (showing(daemon), showing(daemon, 16)) == (299, 7)
    with pytest.raises(scanstage.Refused), display.batch:
        tv.present(numbered(2))
        other.alpha = 2
    assert showing(daemon) == 299 and shared_with(daemon) == 3


def test_in_a_loop_of_frames(daemon, display, tv):
    for frame in display.frames():
        assert showing(daemon) == (frame.number or None) and frame.events == ()
        tv.present(numbered(frame.number + 1))
        if frame.number == 5:
            break
    assert showing(daemon) == 6


def test_many_surfaces_and_sizes_stay_within_the_limits(daemon, display, tv):
    descriptors = len(os.listdir("/proc/self/fd"))
    for number in range(300):
        display["s"].add(f"n{number}", "surface", x=number, y=20).present(numbered(number, 1, 1))
        tv.present(numbered(1, number + 1, 1))
    row = daemon.screenshot()[20, :300]
    assert [number_in(pixel[None, None]) for pixel in row] == [*range(300)]
    assert len(os.listdir("/proc/self/fd")) < descriptors + 300
    display["s"].remove()
    display.close()
    wait_until(lambda: shared_with(daemon) == 0, "the buffers to go")


def test_a_buffer_of_the_programs_own(daemon, display, tv):
    descriptor = memfd(xrgb(numbered(3)))
    display.share(descriptor, 5, 16, 8, "xrgb8888")
    os.close(descriptor)
    display.call("present", path=tv, buffer=5)
    assert showing(daemon) == 3
    tv.present(numbered(4))
    assert [(event.type, event.buffer) for event in display.events(timeout=0)] == [
        ("buffer_free", 5)]


def test_frames_go_on_through_a_restart():
    with contextlib.ExitStack() as stack:
        path = stack.enter_context(tempfile.TemporaryDirectory()) + "/socket"
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(path)
        listener.listen()

        def start():
            process = stack.enter_context(subprocess.Popen(
                ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "sh",
                 *harness.daemon_command("--socket", path)],
                stdin=listener, env=harness.daemon_environment()))
            stack.callback(process.kill)
            return process

        process = start()
        display = stack.enter_context(scanstage.connect(path, timeout=PATIENCE))

        @display.on_restart
        def build():
            stage = display.stage("s")
            stage.add("tv", "surface")
            stage.add("logo", "surface", x=16).present(numbered(77))
            stage.show()

        build()
        tv = display["s/tv"]
        for number in 1, 2:
            tv.present(numbered(number))
        process.kill()
        process.wait()
        start()
        looker = stack.enter_context(contextlib.closing(harness.Connection(path)))
        for number in 3, 4:
            tv.present(numbered(number))
            assert (showing(looker), showing(looker, 16)) == (number, 77)
