import contextlib

import pytest

import guest
import vm


@pytest.fixture(scope="class")
def machine(request):
    """A guest with the test class's `gpu`, booted once for all of its tests.

    udevd runs if the class says `udev = True`, and `sound = True` adds a sound card.
    """
    if reason := vm.obstacle():
        pytest.skip(reason)
    assert guest.SCANOUT.exists(), "tests/vm/scanout is not built: run `make check-vm`"
    with guest.Machine(request.cls.gpu, getattr(request.cls, "sound", False)) as booted:
        if getattr(request.cls, "udev", False):
            booted.start_udev()
        yield booted


@pytest.fixture
def start_in_guest(machine):
    """Starts daemons in the guest with the given flags. Each must end cleanly."""
    with contextlib.ExitStack() as stack:
        def start(*flags, **options):
            started = guest.Daemon(machine, *flags, **options)
            stack.callback(started.finish)
            return started

        yield start
