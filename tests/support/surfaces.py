"""Gives surfaces their frames, through the bare protocol."""

import fcntl
import os

import numpy as np


def surface(x=0, y=0, **properties):
    return {"type": "surface", "x": x, "y": y, **properties}


def memfd(data, seals=fcntl.F_SEAL_SHRINK):
    """A new descriptor, for the caller to close. `data` is bytes or an array."""
    descriptor = os.memfd_create("frame", os.MFD_ALLOW_SEALING)
    os.write(descriptor, np.ascontiguousarray(data) if isinstance(data, np.ndarray) else data)
    fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, seals)
    return descriptor


def share(connection, data, width, height, format, buffer=0, **layout):
    descriptor = memfd(data)
    try:
        connection.call("share", descriptors=[descriptor], buffer=buffer, width=width,
                        height=height, format=format, **layout)
    finally:
        os.close(descriptor)


def present(connection, path, data, width, height, format, buffer=0, **layout):
    """Shares `data` and shows it. `layout` may have `planes` and `palette_offset`."""
    share(connection, data, width, height, format, buffer, **layout)
    connection.call("present", path=path, buffer=buffer)


def xrgb(picture):
    """From height x width x (RGB or RGBA) to XRGB8888 or ARGB8888."""
    picture = np.asarray(picture, np.uint8)
    alpha = picture[..., 3:] if picture.shape[2] == 4 else np.zeros_like(picture[..., :1])
    return np.dstack([picture[..., 2::-1], alpha])


def present_picture(connection, path, picture, buffer=0):
    height, width, channels = np.shape(picture)
    present(connection, path, xrgb(picture), width, height,
            "argb8888" if channels == 4 else "xrgb8888", buffer)


def numbered(number, width=16, height=8):
    """A picture that is its number all over, so that a mixture of two shows."""
    return np.full((height, width, 3), (number >> 8, number & 255, 99), np.uint8)


def number_in(area):
    assert (area == area[0, 0]).all(), "parts of two frames"
    return int(area[0, 0, 0]) << 8 | int(area[0, 0, 1]) if area[0, 0, 2] == 99 else None


def shared_with(daemon):
    """How many of its clients' buffers the daemon has mapped."""
    with open(f"/proc/{daemon.process.pid}/maps") as maps:
        return sum("memfd:frame" in line or "memfd:scanstage-frame" in line for line in maps)
