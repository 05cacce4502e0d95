import contextlib

import pytest

import gpu
import root


@pytest.fixture(scope="session")
def built():
    if reason := root.obstacle():
        pytest.skip(reason)
    root.build(*gpu.TARGETS)


@pytest.fixture
def start_on(built):
    """Starts daemons on a driver, with the given flags. Each must end cleanly."""
    with contextlib.ExitStack() as stack:
        def start(driver, *flags):
            started = gpu.Daemon(driver, *flags)
            stack.callback(started.finish)
            return started

        yield start
