import contextlib
import ctypes
import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("command", "harness", "process", "users")

import harness  # noqa: E402
from command import Shell  # noqa: E402

# Or glibc returns each picture's memory to the kernel, and the next one faults it in again.
M_TOP_PAD = -2
ctypes.CDLL(None).mallopt(M_TOP_PAD, 64 << 20)


@pytest.fixture
def start_daemon():
    """Starts daemons with the given flags. Each must end cleanly when the test does."""
    with contextlib.ExitStack() as stack:
        def start(*flags, **options):
            started = harness.Daemon(*flags, **options)
            stack.callback(started.finish)
            return started

        yield start


@pytest.fixture
def daemon(request, start_daemon):
    """A headless 320x240 XRGB8888 daemon on a manual clock, with no stages."""
    if request.node.get_closest_marker("reuses_daemon"):
        return request.getfixturevalue("emptied_daemon")
    return start_daemon()


@pytest.fixture(scope="module")
def shared_daemon():
    """The same, for all the tests of a file."""
    started = harness.Daemon()
    yield started
    started.finish()


@pytest.fixture
def emptied_daemon(shared_daemon):
    """Starting a daemon takes longer than most tests that only draw."""
    for stage in shared_daemon.call("tree")["objects"]:
        shared_daemon.call("remove", path=stage["name"])
    shared_daemon.take_events()
    logged = len(shared_daemon.log())
    yield shared_daemon
    shared_daemon.sync()
    harness.assert_no_fault(shared_daemon.log()[logged:])


@pytest.fixture
def shell(daemon, tmp_path):
    return Shell(daemon.socket_path, tmp_path)


@pytest.fixture
def png(tmp_path):
    """Saves an array as a new PNG file, and returns its path."""
    def save(pixels, name=None):
        name = name or f"picture{len(os.listdir(tmp_path))}.png"
        return harness.write_png(tmp_path / name, pixels)

    return save


@pytest.fixture
def file(tmp_path):
    """Saves bytes under a new name, whose extension says nothing of them."""
    def save(data):
        path = tmp_path / f"{len(os.listdir(tmp_path))}.png"
        path.write_bytes(data)
        return path

    return save


@pytest.fixture
def corpus():
    """The folder of other people's files."""
    folder = os.environ.get("SCANSTAGE_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SCANSTAGE_CORPUS names no folder")
    return Path(folder).resolve()
