"""The reference poses, and what must hold for every pose."""

import csv
import random

import numpy as np
import pytest

from cameras import (CAMERA, both_classes, camera2d, camera3d, eye_axes, focal_length, middle,
                     project, read, unproject, xyz)
from harness import SOURCE, solid
from nodes import WHITE, group, sprite

pytestmark = pytest.mark.reuses_daemon

with (SOURCE / "tests/vectors/camera3d.tsv").open() as table:
    VECTORS = [{key: float(text) for key, text in row.items()}
               for row in csv.DictReader(table, delimiter="\t")]
SIZES = sorted({(int(row["width"]), int(row["height"])) for row in VECTORS})


def test_all_the_vectors_are_here():
    assert len(VECTORS) == 40


@pytest.mark.parametrize("width, height", SIZES)
def test_vectors_by_project_by_matrices_and_in_the_picture(start_daemon, png, width, height):
    daemon = start_daemon("--mode", f"{width}x{height}")
    dot = png(solid(4, 4, WHITE))
    for row in VECTORS:
        if (row["width"], row["height"]) != (width, height):
            continue
        eye, point = (np.array([row[prefix + axis] for axis in "xyz"]) for prefix in ("eye_", ""))
        angles = {name: row[name] for name in ("yaw", "pitch", "roll")}
        depth = eye_axes(**angles)[2] @ (point - eye)
        daemon.show_stage(
            sprite(dot, **xyz(point), anchor=0.5, scale=depth / focal_length(height, row["fov"])),
            cameras=[camera3d(**xyz(eye), **angles, fov=row["fov"])])
        expected = row["screen_x"], row["screen_y"]

        answer = daemon.call("project", camera=CAMERA, **xyz(point))
        assert answer["visible"], row
        assert (answer["x"], answer["y"]) == pytest.approx(expected, abs=0.05), row
        assert middle(daemon.screenshot()) == pytest.approx(expected, abs=1), row

        projection, view = (np.reshape(m, (4, 4)).T for m in read(daemon, "projection", "view"))
        x, y, z, w = projection @ view @ [*point, 1]
        assert ((1 + x / w) * width / 2, (1 - y / w) * height / 2) == pytest.approx(
            expected, abs=0.05), row
        assert -w < z < w


def any_camera(rng, camera_class):
    def within(limit):
        return rng.uniform(-limit, limit)

    if camera_class == "2d":
        return camera2d(x=within(999), y=within(999), rotation=rng.choice([0, within(360)]),
                        zoom=rng.choice([1, 3, rng.uniform(0.2, 5)]), snap=False)
    return camera3d(x=within(999), y=within(999), z=within(999), yaw=within(180),
                    pitch=within(90), roll=within(180), fov=rng.uniform(20, 120))


def point_seen_at(camera, size, offset, depth):
    """The world point `offset` pixels from the view's middle, and how large a pixel is there."""
    if camera["type"] == "camera2d":
        pixel = 1 / camera["zoom"]
        center = [camera["x"] + size[0] / 2 * pixel, camera["y"] + size[1] / 2 * pixel, depth]
        return center + np.array([*offset, 0]) * pixel @ eye_axes(roll=camera["rotation"]), pixel
    pixel = depth / focal_length(size[1], camera["fov"])
    axes = eye_axes(camera["yaw"], camera["pitch"], camera["roll"])
    eye = [camera[axis] for axis in "xyz"]
    return eye + np.array([offset[0] * pixel, offset[1] * pixel, depth]) @ axes, pixel


@both_classes
def test_unproject_undoes_project(daemon, camera_class):
    rng = random.Random(1)
    for _ in range(150):
        corner, size = [rng.randrange(100) for _ in "xy"], [rng.randrange(20, 140) for _ in "wh"]
        camera = {**any_camera(rng, camera_class), "viewport": corner + size}
        daemon.call("add", path="s", type="stage", cameras=[camera])
        offset = [rng.uniform(-side, side) for side in size]
        point, _ = point_seen_at(camera, size, offset, rng.uniform(1, 900))
        seen = project(daemon, *point)
        assert seen == pytest.approx(np.add(corner, offset) + np.divide(size, 2), abs=0.01), camera
        assert unproject(daemon, *seen, point[2]) == pytest.approx(point, abs=0.01), camera


def widened(camera):
    """Shows the same 80x60 picture in the middle of a view that is three times as large."""
    if camera["type"] == "camera2d":
        return {**camera, "x": camera["x"] - 80 / camera["zoom"],
                "y": camera["y"] - 60 / camera["zoom"]}
    return {**camera, "fov": np.degrees(2 * np.arctan(90 / focal_length(60, camera["fov"])))}


def any_node_near_the_edge(rng, camera, image):
    offset = [rng.uniform(-75, 75), rng.uniform(-65, 65)]
    point, pixel = point_seen_at(camera, (80, 60), offset, rng.uniform(5, 900))

    def shape():
        return {"scale": [rng.uniform(0.3, 2), rng.uniform(0.3, 2)],
                "rotation": rng.choice([0, rng.uniform(0, 360)]), "flip_x": rng.random() < 0.3}

    tilts = rng.choice([{}, {"tilt_x": rng.uniform(-90, 90), "tilt_y": rng.uniform(-180, 180)}])
    node = sprite(image, width=12 * pixel, anchor=[rng.uniform(-1, 2), rng.uniform(-1, 2)],
                  billboard=rng.choice(["full", "upright", "none"]), **tilts, **shape())
    return group(node, **xyz(point), **shape())


@both_classes
def test_culling_never_changes_a_pixel(start_daemon, png, camera_class):
    """A wider camera keeps what the narrow one culls, and must find none of it in that view."""
    daemon = start_daemon("--mode", "240x180")
    image, rng, kept_by_wider = png(solid(8, 8, WHITE)), random.Random(2), 0
    for _ in range(200):
        camera = any_camera(rng, camera_class)
        node = any_node_near_the_edge(rng, camera, image)
        daemon.show_stage(node, cameras=[{**camera, "viewport": [80, 60, 80, 60]}])
        if daemon.call("stats")["culled"]:
            daemon.show_stage(node, cameras=[widened(camera)])
            picture = daemon.raw_screenshot() & 0xffffff
            assert not picture[60:120, 80:160].any(), (camera, node)
            kept_by_wider += picture.any()
    assert kept_by_wider > 30


@both_classes
def test_culled_nodes_add_no_vertices(daemon, png, camera_class):
    image = png(solid(8, 8, WHITE))
    seen = [sprite(image, 10 * i, 100, z=i) for i in range(20)]
    daemon.show_stage(*seen, camera_class=camera_class)
    alone = daemon.call("stats")
    daemon.show_stage(*seen, *(sprite(image, 900 + i, 100) for i in range(500)),
                      camera_class=camera_class)
    stats = daemon.call("stats")
    assert (stats["drawn"], stats["culled"]) == (20, 500)
    assert stats["vertices"] == alone["vertices"] > 0
