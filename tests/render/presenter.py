"""In the guest: shows a file's bytes in the surface s/n0, from a memfd or a card's dma-buf.

usage: presenter.py SOCKET FILE memfd|CARD LAYOUT_AS_JSON
"""

import fcntl
import mmap
import os
import socket
import struct
import sys

CREATE_DUMB, MAP_DUMB, HANDLE_TO_FD = 0xC02064B2, 0xC01064B3, 0xC00C642D


def make_dma_buf(path, data):
    card = os.open(path, os.O_RDWR)
    request = struct.pack("6IQ", len(data) // 4096 + 2, 1024, 32, 0, 0, 0, 0)
    *_, handle, _, size = struct.unpack("6IQ", fcntl.ioctl(card, CREATE_DUMB, request))
    *_, offset = struct.unpack("2IQ", fcntl.ioctl(card, MAP_DUMB, struct.pack("2IQ", handle, 0, 0)))
    mmap.mmap(card, size, offset=offset).write(data)
    exported = fcntl.ioctl(card, HANDLE_TO_FD, struct.pack("2Ii", handle, os.O_RDWR, 0))
    return struct.unpack("2Ii", exported)[2]


def make_memfd(data):
    descriptor = os.memfd_create("frame", os.MFD_ALLOW_SEALING)
    os.write(descriptor, data)
    fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    return descriptor


def main(address, path, memory, layout):
    with open(path, "rb") as file:
        data = file.read()
    descriptor = make_memfd(data) if memory == "memfd" else make_dma_buf(memory, data)
    with socket.socket(socket.AF_UNIX) as daemon:
        daemon.connect(address)
        for method, params, descriptors in [
                ("share", layout, [descriptor]), ("present", '{"path": "s/n0", "buffer": 0}', [])]:
            request = f'{{"jsonrpc": "2.0", "id": 1, "method": "{method}", "params": {params}}}\n'
            socket.send_fds(daemon, [request.encode()], descriptors)
            reply = daemon.recv(4096)
            assert b'"result"' in reply, reply


if __name__ == "__main__":
    main(*sys.argv[1:])
