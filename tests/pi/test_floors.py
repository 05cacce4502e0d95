"""The least time that a Pi's GPU needs for a frame at 1080p: pixels x instructions / its rate."""

import statistics

import numpy as np
import pytest

import gpu
import root
from harness import SOURCE, write_png
from nodes import rect
from scenes import show_panning_photograph, show_scroller
from showcase import FPS, Player
from surfaces import present, surface

import scanstage
from skylance import screens


def play_showcase(daemon, folder):
    """The autopilot flies and fights for ten seconds in each world."""
    floors = []
    with scanstage.connect(daemon.socket_path) as display:
        player = Player(daemon, display, folder / "scores.json")
        for _ in range(3):
            player.game.screen = screens.Title(player.game.screen.cabinet)
            player.game.screen.time = 8
            player.wait_for(screens.Demo, 1)
            daemon.read_trace()
            for _ in range(10 * FPS):
                player.wait(1 / FPS)
            floors += daemon.read_trace().floors
        player.frames.close()
    return floors


def step_through(daemon):
    daemon.read_trace()
    for _ in range(6):
        daemon.call("step", ms=16)
    return daemon.read_trace().floors


def play_scroller(daemon, folder, **properties):
    show_scroller(daemon, **properties)
    return step_through(daemon)


def play_crt(daemon, folder):
    return play_scroller(daemon, folder, effects=[{"type": "crt"}])


def play_dots(daemon, folder):
    return play_scroller(daemon, folder, fit="stretch", effects=[{"type": "dot_matrix"}])


def play_photograph(daemon, folder):
    show_panning_photograph(daemon, folder)
    return step_through(daemon)


def play_video(daemon, folder, *others):
    daemon.show_stage(surface(width=1920, height=1080, smooth=True), *others, dither=True)
    daemon.read_trace()
    for _ in range(6):
        present(daemon, "s/n0", bytes(1280 * 720 * 3 // 2), 1280, 720, "yuv420")
        daemon.call("step", ms=16)
    return daemon.read_trace().floors


def play_covered_video(daemon, folder):
    return play_video(daemon, folder, rect(0, 0, 9, 9))


def play_signage(daemon, folder):
    """Each slide, and each crossfade as often, so that the 90th percentile is one of those."""
    daemon.read_trace()
    for ms in [600, 4000, 3400] * 4:
        daemon.call("step", ms=ms)
        daemon.sync()
    assert "skipping" not in daemon.log()
    return daemon.read_trace().floors


# name: (how to play it, the setting `scaling`, the most ms on a Zero 2, any other flags)
SCENES = {
    "The showcase in play, with a plane that scales": (play_showcase, "auto", 2),
    "The same with scaling=gpu": (play_showcase, "gpu", 5),
    "A scrolling 320x240 stage": (play_scroller, "auto", 2),
    "The same with crt": (play_crt, "auto", 8),
    "The same with dot_matrix, over the whole screen": (play_dots, "auto", 8),
    "A panning full-screen photograph, dithered, under a line of text": (
        play_photograph, "auto", 10),
    "A 720p video, dithered, that no plane takes": (play_video, "gpu", 10),
    "The same with something over it": (play_covered_video, "auto", 14),
    "The signage example, turned": (
        play_signage, "auto", 10, "--rotate", "90",
        "--config", SOURCE / "data/examples/signage/signage.ini"),
}


@pytest.fixture(scope="module")
def table():
    rows = []
    yield rows
    if rows:
        heading = "Floor at 1080p in ms: the median frame, the 90th percentile, and the worst"
        (root.PI_BUILD / "floors.txt").write_text("\n".join([heading, *rows, ""]))


@pytest.mark.parametrize("driver", gpu.RATES)
@pytest.mark.parametrize("scene", SCENES)
def test_floor(start_on, tmp_path, table, scene, driver):
    play, scaling, target, *flags = SCENES[scene]
    daemon = start_on(driver, "--format", "rgb565", "--scaling", scaling, *flags)
    floors = play(daemon, tmp_path)
    most = statistics.quantiles(floors, n=10, method="inclusive")[-1]
    table.append(f"{driver}  {statistics.median(floors):5.2f} {most:5.2f} {max(floors):5.2f}"
                 f"  at most {target:2}  {scene}")
    assert len(floors) >= 6 and not gpu.TROUBLE.findall(daemon.log())
    assert most <= target


def test_shaded_is_what_the_draws_cover(start_on):
    daemon = start_on("vc4", "--format", "rgb565")
    show_scroller(daemon)
    step_through(daemon)
    daemon.call("step", ms=16)
    background = 320 * 240
    assert daemon.call("stats")["shaded"] == pytest.approx(daemon.read_trace().pixels + background,
                                                           abs=50)


@pytest.mark.parametrize("driver", gpu.RATES)
def test_the_showcases_title_with_its_mesh(start_on, table, driver):
    daemon = start_on(driver, "--format", "rgb565")
    daemon.call("show", file=SOURCE / "data/showcase/title.json")
    daemon.call("step", ms=1000)
    floors = step_through(daemon)
    table.append(f"{driver}  {max(floors):17.2f}  at most  2  The showcase's title")
    assert daemon.call("stats")["depth_bytes"] and not gpu.TROUBLE.findall(daemon.log())
    assert max(floors) <= 2


@pytest.mark.parametrize("driver, pixel_format", [("vc4", "rgb565"), ("vc4", "xrgb8888"),
                                                  ("v3d", "rgb565")])
def test_a_models_programs_are_compiled_at_the_request(start_on, tmp_path, driver, pixel_format):
    write_png(tmp_path / "a.png", np.full((2, 2, 4), 200, np.uint8))
    (tmp_path / "a.mtl").write_text("newmtl a\nmap_Kd a.png\n"
                                    "newmtl b\nmap_Kd -clamp on a.png\nd 0.5")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 0 -9 0\nv 9 0 0\nf 1 2 3\n"
                                    "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3")
    daemon = start_on(driver, "--clock", "real", "--format", pixel_format)
    daemon.wait_for_shaders()
    daemon.show_stage({"type": "mesh", "model": tmp_path / "a.obj", "visible": False},
                      camera_class="3d")
    daemon.call("show", stage="s", wait=True)
    daemon.read_trace()
    daemon.call("set", path="s/n0", visible=True)
    daemon.call("show", stage="s", wait=True)
    trace = daemon.read_trace()
    assert daemon.call("stats")["depth_bytes"] and trace.pixels and trace.compiled == 0
    assert not gpu.TROUBLE.findall(daemon.log())
