"""Dma-bufs and their fences, which only a kernel with DRM has."""

import lzma
import shlex

import pytest

import guest
import kernel
import vm
from harness import SOURCE, assert_same_picture
from nodes import GREEN
from oracle import screen
from surfaces import surface


def test_a_dma_buf_is_shown_once_its_fence_has_signalled():
    if reason := vm.obstacle():
        pytest.skip(reason)
    with guest.Machine("cirrus") as machine:
        module = next(kernel.CACHE.glob("kernel/lib/modules/*/kernel/drivers/gpu/drm/vgem/*.ko*"))
        data = module.read_bytes()
        (machine.exchange / "vgem.ko").write_bytes(
            lzma.decompress(data) if module.suffix == ".xz" else data)
        machine.check("busybox insmod /exchange/vgem.ko")
        daemon = guest.Daemon(machine, "--mode", "640x480", "--clock", "manual")
        daemon.show_stage(surface(10, 20))
        said = machine.check(shlex.join([
            "env", f"PYTHONPATH={SOURCE}/src/client/python", "python3", "-BS",
            str(SOURCE / "tests/vm/guest_dma_buf.py"), guest.SOCKET]))
        assert said.count("do not fit") == 2 and "free: 0" in said and "has not signalled" in said
        daemon.sync()
        assert_same_picture(machine.monitor(), screen((10, 20, 64, 48, GREEN), size=(640, 480)), 7)
        daemon.finish()
