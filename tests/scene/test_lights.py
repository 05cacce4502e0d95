"""Ambient darkness, and the lights that cut into it."""

import numpy as np
import pytest

from cameras import CAMERA, both_classes, camera2d, camera3d, focal_length
from harness import assert_same_picture, noise
from nodes import RED, WHITE, html, rect, sprite
from oracle import screen

pytestmark = pytest.mark.reuses_daemon

AMBIENT = (40, 50, 90)
ORANGE, CYAN = (255, 160, 40), (0, 200, 255)


def light(x, y, radius, color=WHITE, intensity=1, **properties):
    return {"type": "light", "x": x, "y": y, "radius": radius, "color": html(color),
            "intensity": intensity, **properties}


def lit(picture, *lights):
    """Each light is (x, y, radius, color, intensity), on the canvas."""
    rows, columns = np.mgrid[:picture.shape[0], :picture.shape[1]] + 0.5
    darkness = 1 - np.divide(AMBIENT, 255)
    for x, y, radius, color, intensity in lights:
        across, down = np.broadcast_to(radius, 2)
        falloff = np.maximum(1 - np.hypot((columns - x) / across, (rows - y) / down), 0)
        darkness = darkness * (1 - falloff[..., None] * intensity * np.divide(color, 255))
    return picture * (1 - darkness)


@both_classes
def test_lights_are_coloured_ellipses_with_linear_falloff(daemon, png, camera_class):
    art = noise(320, 240)
    lights = (100, 90, [120, 60], ORANGE, 1), (180, 130, 70, CYAN, 0.6), (330, -5, 50, WHITE, 1)
    daemon.show_stage(sprite(png(art)), *(light(*each) for each in lights),
                      ambient=html(AMBIENT), camera_class=camera_class)
    assert_same_picture(daemon.screenshot(), lit(art, *lights), tolerance=3)


@both_classes
def test_darkness_spares_the_hud(daemon, camera_class):
    daemon.show_stage(rect(5, 5, 9, 9, RED, floating=True), light(99, 99, 50, visible=False),
                      background="#fff", ambient=html(AMBIENT), camera_class=camera_class)
    assert_same_picture(daemon.screenshot(), screen((5, 5, 9, 9, RED), background=AMBIENT))


@both_classes
def test_without_darkness_a_light_changes_nothing(daemon, camera_class):
    daemon.show_stage(light(99, 99, 50, ORANGE), background=html(CYAN), camera_class=camera_class)
    assert_same_picture(daemon.screenshot(), screen(background=CYAN))


@both_classes
def test_a_floating_light_stays_while_the_others_scroll(daemon, camera_class):
    daemon.show_stage(light(60, 60, 40, floating=True), light(260, 160, 40), background="#fff",
                      ambient=html(AMBIENT), camera_class=camera_class)
    daemon.call("set", path=CAMERA, x={"2d": 50, "3d": 210}[camera_class])
    expected = lit(screen(background=WHITE), (60, 60, 40, WHITE, 1), (210, 160, 40, WHITE, 1))
    assert_same_picture(daemon.screenshot(), expected, tolerance=2)


def test_each_camera_projects_the_lights_into_its_viewport(daemon):
    daemon.show_stage(light(40, 20, 60, z=2 * focal_length()), background="#fff",
                      ambient=html(AMBIENT),
                      cameras=[camera3d("deep", viewport=[0, 0, 160, 240]),
                               camera2d("flat", viewport=[160, 0, 160, 240], zoom=2)])
    half = screen(background=WHITE, size=(160, 240))
    expected = np.hstack([lit(half, (100, 130, 30, WHITE, 1)), lit(half, (80, 40, 120, WHITE, 1))])
    assert_same_picture(daemon.screenshot(), expected, tolerance=2)
