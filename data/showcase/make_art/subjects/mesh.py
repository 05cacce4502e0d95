"""Small models, lit and reduced to the colours of their ramps. X is right, Y up and Z forward."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .canvas import Array, blank, outline, shift

Point = tuple[float, float, float]
SAMPLES = 3
AEROFOIL = (0, 0), (0.25, 1), (0.68, 1), (0.78, 0.25), (1, 0)  # thickness along the chord
PANEL = 2.3
LIGHT = np.array([-0.27, 0.86, -0.43])
GLINT = np.array([-0.32, 0.47, -0.82])


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def turn(axis: int, degrees: float) -> Array:
    matrix, angle = np.eye(3), np.radians(degrees)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


class Mesh:
    def __init__(self) -> None:
        self.corners: list[Array] = []
        self.normals: list[Array] = []
        self.ramps: list[Array] = []

    def _add(self, corners: Array, normals: Array, colors: Array, mirror: bool) -> None:
        for side in (1, -1) if mirror else (1,):
            self.corners.append(corners * (side, 1, 1))
            self.normals.append(normals * (side, 1, 1))
            self.ramps.append(colors)

    def plate(self, colors: Array, points: Sequence[Point], mirror: bool = True) -> None:
        """A flat, convex face."""
        for second, third in zip(points[1:], points[2:]):
            corners = np.array([points[0], second, third], float)
            normal = unit(np.cross(corners[1] - corners[0], corners[2] - corners[0]))
            self._add(corners, np.tile(normal, (3, 1)), colors, mirror)

    def foil(self, colors: Array, root: tuple[Point, Point], tip: tuple[Point, Point],
             bulge: Point, span: tuple[float, float] = (0, 1)) -> None:
        """Part of the span of a wing or fin, whose chords run from leading to trailing edge."""
        inner, outer = (np.array(root) * (1 - t) + np.array(tip) * t for t in span)
        for side in (1, -1):
            ribs = [[chord[0] + (chord[1] - chord[0]) * back
                     + np.array(bulge) * side * rise * (1 - t * 0.6)
                     for chord, t in zip((inner, outer), span)] for back, rise in AEROFOIL]
            for fore, aft in zip(ribs, ribs[1:]):
                self.plate(colors, [*fore, *reversed(aft)])

    def tube(self, colors: Array, rings: Sequence[tuple[float, float, float, float]],
             x: float = 0) -> None:
        """A smooth body through rings of z, y, half width and half height. Off centre, a pair."""
        angle = np.linspace(0, 2 * np.pi, 13)
        points = np.array([[(x + w * np.cos(a), y + h * np.sin(a), z) for a in angle]
                           for z, y, w, h in rings])
        around = np.roll(points[:, :-1], -1, 1) - np.roll(points[:, :-1], 1, 1)
        normals = unit(np.cross(np.hstack([around, around[:, :1]]), np.gradient(points, axis=0)))
        for i in range(len(rings) - 1):
            for j in range(len(angle) - 1):
                for at in (([i, i, i + 1], [j, j + 1, j]), ([i + 1, i, i + 1], [j, j + 1, j + 1])):
                    self._add(points[at], normals[at], colors, x != 0)

    def disc(self, colors: Array, centre: Point, radius: float) -> None:
        x, y, z = centre
        angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        self.plate(colors, [(x + radius * np.cos(a), y + radius * np.sin(a), z) for a in angles],
                   x != 0)

    def box(self, colors: Array, y: tuple[float, float], z: tuple[float, float], half: float,
            taper: float = 0) -> None:
        """A block on the centre line, whose top is smaller all round by the taper."""
        low = [(0.0, y[0], z[0]), (half, y[0], z[0]), (half, y[0], z[1]), (0.0, y[0], z[1])]
        high = [(0.0, y[1], z[0] + taper), (half - taper, y[1], z[0] + taper),
                (half - taper, y[1], z[1] - taper), (0.0, y[1], z[1] - taper)]
        self.plate(colors, high)
        for i in range(3):
            self.plate(colors, [low[i], low[i + 1], high[i + 1], high[i]])


@dataclass
class View:
    width: int
    height: int
    scale: float
    pitch: float
    yaw: float = 0
    roll: float = 0
    distance: float = 60
    drop: float = 0  # pixels from the picture's centre down to the model's origin


def _rasterize(screen: Array, width: int, height: int) -> tuple[Array, Array, Array]:
    """Each sample's depth, its triangle or -1, and the weights of that triangle's corners."""
    depth, face = np.full((height, width), 1e6), np.full((height, width), -1)
    weights = np.zeros((height, width, 3))
    for index, (a, b, c) in enumerate(screen):
        left, top = np.maximum(screen[index, :, :2].min(0).astype(int), 0)
        right, bottom = np.minimum(screen[index, :, :2].max(0).astype(int) + 1, (width, height))
        area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        if abs(area) < 1e-6 or left >= right or top >= bottom:
            continue
        x, y = np.arange(left, right) + 0.5 - a[0], np.arange(top, bottom)[:, None] + 0.5 - a[1]
        u = (x * (c[1] - a[1]) - y * (c[0] - a[0])) / area
        v = (y * (b[0] - a[0]) - x * (b[1] - a[1])) / area
        z = a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2])
        box = np.s_[top:bottom, left:right]
        hit = (u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6) & (z < depth[box])
        depth[box][hit], face[box][hit] = z[hit], index
        weights[box][hit] = np.stack([1 - u - v, u, v], -1)[hit]
    return depth, face, weights


def _in_shadow(corners: Array, points: Array) -> Array:
    side = unit(np.cross(LIGHT, (0, 0, 1)))
    basis = np.stack([side, np.cross(LIGHT, side), -LIGHT], 1)
    size = 256
    zoom = (size / 2 - 1) / np.abs(corners @ basis).max()
    nearest = _rasterize(corners @ basis * zoom + size / 2, size, size)[0]
    at = (points @ basis * zoom + size / 2).clip(0, size - 1)
    return np.asarray(at[..., 2] > nearest[at[..., 1].astype(int), at[..., 0].astype(int)] + 3.5)


def _brightness(normal: Array, depth: Array, shadow: Array) -> Array:
    sun = (normal @ LIGHT).clip(0) * 0.56 + (normal @ GLINT).clip(0)**18 * 0.3
    rim = (normal @ (0.85, -0.3, 0.2)).clip(0)**2 * 0.3
    value = 0.2 + normal[..., 1] * 0.08 + sun * np.where(shadow, 0.35, 1) + rim
    # Lines where one part passes in front of another: dark behind it, and bright on its top edge.
    near = 1e6 - depth
    for dx, dy in ((2, 0), (-2, 0), (0, 2), (0, -2)):
        value = np.where(shift(near, dx, dy) > near + 1.6, value * 0.6, value)
    return np.where(shift(near, 1, 2) < near - 1.6, value + 0.16, value)


def render(mesh: Mesh, view: View, edge: str = "101028") -> Array:
    width, height = view.width * SAMPLES, view.height * SAMPLES
    pose = (turn(0, -view.pitch) @ turn(1, view.yaw) @ turn(2, -view.roll)).T
    corners, normals = np.array(mesh.corners) @ pose, np.array(mesh.normals) @ pose
    zoom = view.scale * SAMPLES * view.distance / (view.distance + corners[..., 2])
    screen = np.stack([width / 2 + corners[..., 0] * zoom,
                       height / 2 + view.drop * SAMPLES - corners[..., 1] * zoom,
                       corners[..., 2]], -1)
    depth, face, weights = _rasterize(screen, width, height)
    points = (corners[face] * weights[..., None]).sum(2)
    normal = unit((normals[face] * weights[..., None]).sum(2))
    away = (normal * (points + (0, 0, view.distance))).sum(-1, keepdims=True) > 0
    value = _brightness(np.where(away, -normal, normal), depth, _in_shadow(corners, points))

    across = np.abs((points @ pose.T)[..., 0])
    value -= ((across + 0.9) % PANEL < 0.7 / view.scale) * 0.15  # the seams between panels

    lengths = np.array([len(colors) for colors in mesh.ramps])
    step = (value.clip(0, 0.999) * lengths[face]).astype(int)
    inks = np.concatenate(mesh.ramps)
    samples = inks[(lengths.cumsum() - lengths)[face] + step] * (face >= 0)[..., None]
    return outline(_reduce(samples, np.unique(inks, axis=0)), edge)


def _reduce(samples: Array, inks: Array) -> Array:
    """Averages each pixel's samples and takes the nearest ink, so only inner edges are smoothed."""
    height, width = samples.shape[0] // SAMPLES, samples.shape[1] // SAMPLES
    total = samples.reshape(height, SAMPLES, width, SAMPLES, 4).sum((1, 3))
    count = total[..., 3] / 255
    covered = count >= SAMPLES
    mean = total[covered] / count[covered, None]
    picture = blank(width, height)
    picture[covered] = inks[((mean[:, None] - inks)**2).sum(-1).argmin(1)]
    return picture
