"""Where cameras should put things, and short ways to ask the daemon where they do."""

import math

import numpy as np
import pytest

CAMERA = "s/camera"
FRAME = 1000 / 60

both_classes = pytest.mark.parametrize("camera_class", ["2d", "3d"])


def camera2d(name="camera", **properties):
    return {"name": name, "type": "camera2d", **properties}


def camera3d(name="camera", **properties):
    return {"name": name, "type": "camera3d", **properties}


def focal_length(height=240, fov=60):
    return height / 2 / math.tan(math.radians(fov) / 2)


def eye_axes(yaw=0, pitch=0, roll=0):
    """Right, down and ahead, as the rows of a matrix."""
    (sy, sp, sr), (cy, cp, cr) = (f(np.radians([yaw, pitch, roll])) for f in (np.sin, np.cos))
    right, down = np.array([cy, 0, -sy]), np.array([sy * sp, cp, cy * sp])
    return np.array([right * cr + down * sr, down * cr - right * sr, [sy * cp, -sp, cy * cp]])


def rays(yaw=0, pitch=0, roll=0):
    """The world direction through each pixel's centre of a 320x240 view, with a depth of 1."""
    y, x = (np.mgrid[:240, :320] + 0.5 - np.reshape([120, 160], (2, 1, 1))) / focal_length()
    return np.dstack([x, y, np.ones_like(x)]) @ eye_axes(yaw, pitch, roll)


def xyz(point):
    return dict(zip("xyz", map(float, point)))


def read(daemon, *names, path=CAMERA):
    properties = daemon.call("get", path=path)
    return tuple(properties[name] for name in names)


def project(daemon, x, y, z=0, camera=CAMERA):
    answer = daemon.call("project", camera=camera, x=x, y=y, z=z)
    return answer["x"], answer["y"]


def unproject(daemon, x, y, z=0, camera=CAMERA):
    answer = daemon.call("unproject", camera=camera, x=x, y=y, z=z)
    return answer["x"], answer["y"], answer["z"]


def extent(picture, color=None):
    """(x, y, width, height) around the pixels of a colour, or around all that is not black."""
    mask = picture.any(axis=2) if color is None else (picture == color).all(axis=2)
    ys, xs = np.nonzero(mask)
    assert len(xs), "nothing is drawn"
    return xs.min(), ys.min(), xs.max() + 1 - xs.min(), ys.max() + 1 - ys.min()


def middle(picture, color=None):
    x, y, width, height = extent(picture, color)
    return x + width / 2, y + height / 2
