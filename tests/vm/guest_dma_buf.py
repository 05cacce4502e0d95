"""In the guest: presents dma-bufs from vgem, whose fences a program can hold back."""

import fcntl
import glob
import mmap
import os
import struct
import sys
import threading

import scanstage

CREATE_DUMB, HANDLE_TO_FD = 0xC02064B2, 0xC00C642D
FENCE_ATTACH, FENCE_SIGNAL, FENCE_WRITE = 0xC0106441, 0x40086442, 1
WIDTH, HEIGHT = 64, 48

name = os.path.basename(glob.glob("/sys/devices/platform/vgem/drm/card*")[0])
card = os.open(f"/dev/dri/{name}", os.O_RDWR)


def ioctl(request, layout, *fields):
    return struct.unpack(layout, fcntl.ioctl(card, request, struct.pack(layout, *fields)))


def share(number, pixel):
    handle, stride, size = ioctl(CREATE_DUMB, "6IQ", HEIGHT, WIDTH, 32, 0, 0, 0, 0)[4:]
    descriptor = ioctl(HANDLE_TO_FD, "IIi", handle, os.O_RDWR, 0)[2]
    with mmap.mmap(descriptor, size) as memory:
        memory[:] = pixel * (size // 4)
    display.share(descriptor, number, WIDTH, HEIGHT, "xrgb8888", planes=[{"stride": stride}])
    try:
        display.share(descriptor, 9, WIDTH, 2 * HEIGHT, "xrgb8888")
    except scanstage.Refused as refusal:
        print(refusal)
    os.close(descriptor)
    return handle


def hold(handle):
    return ioctl(FENCE_ATTACH, "4I", handle, FENCE_WRITE, 0, 0)[2]


def present(number):
    try:
        display.call("present", path="s/n0", buffer=number)
        return "shown"
    except scanstage.Refused as refusal:
        return refusal.message


display = scanstage.connect(sys.argv[1])
red, green = share(0, b"\0\0\xff\0"), share(1, b"\0\xff\0\0")
print(present(0))
threading.Timer(0.3, ioctl, (FENCE_SIGNAL, "II", hold(green), 0)).start()
while present(1) != "shown":
    continue
print("free:", *(event.buffer for event in display.events(timeout=0)))

# The kernel signals it after 10 s, which a stalled guest could reach first.
while hold(red) and (outcome := present(0)) == "shown":
    present(1)
print(outcome)
