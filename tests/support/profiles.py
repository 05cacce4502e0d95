"""Small ICC profiles, and what Little CMS makes of pictures that have them."""

import io
import itertools
import struct

import numpy as np
from PIL import Image, ImageCms

D50 = (0.9642, 1, 0.8249)
# Red, green and blue, in XYZ under D50.
DISPLAY_P3 = ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))
SRGB = ((0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141))


def fixed(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def profile(kind, space, connection, **tags):
    tags["wtpt"] = b"XYZ \0\0\0\0" + fixed(*D50)
    table, body = struct.pack(">I", len(tags)), b""
    start = 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name.encode() + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI4s4s4s12x4s28x", start + len(body), 0x02400000, kind, space,
                         connection, b"acsp") + fixed(*D50)
    return header.ljust(128, b"\0") + table + body


def rgb(primaries=DISPLAY_P3, padding=0):
    """With the curve of sRGB."""
    curve = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    tags = {f"{name}XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for name, xyz in zip("rgb", primaries)}
    return profile(b"mntr", b"RGB ", b"XYZ ", fill=bytes(8 + padding), **tags,
                   rTRC=curve, gTRC=curve, bTRC=curve)


def grey():
    """With a gamma of 1.5."""
    return profile(b"mntr", b"GRAY", b"XYZ ", kTRC=b"curv\0\0\0\0\0\0\0\1\1\x80")


def cmyk():
    corners = b"".join(
        bytes((250 - 50 * c - 60 * m - 10 * y - 120 * k, 128 - 20 * c + 50 * m,
               128 - 30 * c + 60 * y)) for c, m, y, k in itertools.product((0, 1), repeat=4))
    ramp = bytes(range(256))
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + ramp * 4 + corners + ramp * 3
    return profile(b"prtr", b"CMYK", b"Lab ", A2B0=table)


def in_srgb(picture, icc):
    converted = ImageCms.profileToProfile(picture, io.BytesIO(icc), ImageCms.createProfile("sRGB"),
                                          outputMode="RGB")
    assert isinstance(converted, Image.Image)
    return np.array(converted)
