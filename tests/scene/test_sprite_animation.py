"""Atlases, grids, clips and animated pictures in sprites."""

import json

import numpy as np
import pytest
from PIL import Image

from harness import assert_same_picture, noise, solid, write_png
from nodes import BLUE, GREEN, RED, sprite
from oracle import screen

pytestmark = pytest.mark.reuses_daemon


def box(*numbers):
    return dict(zip("xywh", map(int, numbers)))


def from_atlas(path, **properties):
    return {"type": "sprite", "atlas": str(path), **properties}


def current(daemon):
    return daemon.call("get", path="s/n0")["current_frame"]


def run(daemon, count, ms=100):
    seen = []
    for _ in range(count):
        seen.append(current(daemon))
        daemon.call("step", ms=ms)
    return seen


def endings(daemon):
    daemon.sync()
    return [event["params"] for event in daemon.take_events()]


@pytest.fixture
def strip(tmp_path):
    """Saves an atlas of four frames, whose names are not in order, with the tag "go"."""
    write_png(tmp_path / "strip.png", noise(32, 8))

    def save(as_array=False, image="strip.png", **tag):
        frames = {name: {"frame": box(8 * i, 0, 8, 8), "duration": 100}
                  for i, name in enumerate(["z.png", "10", "2", "a"])}
        if as_array:
            frames = [{"filename": name, **frame} for name, frame in frames.items()]
        path = tmp_path / "strip.json"
        path.write_text(json.dumps({"frames": frames, "meta": {
            "image": image, "frameTags": [{"name": "go", "from": 1, "to": 3, **tag}]}}, indent=1))
        return path

    return save


def test_the_corpus_aseprite_file_plays_its_tags_and_durations(daemon, corpus):
    path = corpus / "atlas/16x16Deliveryman.json"
    daemon.show_stage(from_atlas(path, animation="idle"),
                      sprite(str(path.with_suffix(".png")), 0, 100))
    for animation, steps in [("idle", [(999, 0), (1, 1), (49, 1), (1, 0)]),
                             ("walk", [(99, 2), (1, 3), (100, 4), (100, 5), (100, 2)])]:
        daemon.call("set", path="s/n0", animation=animation)
        for ms, frame in steps:
            daemon.call("step", ms=ms)
            shot = daemon.screenshot()
            assert current(daemon) == frame
            assert_same_picture(shot[:16, :16], shot[100:116, 16 * frame:16 * frame + 16])


def test_the_corpus_texturepacker_frames_are_upright_at_their_source_size(daemon, corpus):
    path = corpus / "atlas/building1.json"
    sheet = Image.open(path.with_suffix(".png"))
    for name, frame in json.loads(path.read_text())["frames"].items():
        x, y, w, h = frame["frame"].values()
        part = (sheet.crop((x, y, x + h, y + w)).rotate(90, expand=True) if frame["rotated"]
                else sheet.crop((x, y, x + w, y + h)))
        whole = Image.new("RGB", tuple(frame["sourceSize"].values()))
        whole.paste(part, tuple(frame["spriteSourceSize"].values())[:2], part)
        daemon.show_stage(from_atlas(path, frame=name))
        assert_same_picture(daemon.screenshot(), screen((0, 0, np.array(whole))), tolerance=1)
        assert daemon.call("get", path="s/n0")["width"] == whole.width
    daemon.call("set", path="s/n0", animation="star")
    assert run(daemon, 5) == [1, 2, 3, 4, 1]


@pytest.mark.parametrize("look", [
    {"anchor": [1, 0.5], "flip_x": True}, {"rotation": 90, "flip_y": True, "scale": 2},
    {"effects": [{"type": "wave"}]}, {"effects": [{"type": "outline"}, {"type": "shine"}]},
    {"palette": ["#000", "#f0f", "#0ff"]}, {"slice": 3, "width": 50}, {"repeat": "x"},
], ids=str)
def test_a_packed_frame_is_drawn_as_its_source_would_be(daemon, tmp_path, look):
    def save(name, indices):
        picture = Image.fromarray(indices.astype(np.uint8), "P")
        picture.putpalette(noise(256, 1).astype(np.uint8).tobytes())
        picture.save(tmp_path / name, transparency=7)

    source = np.full((20, 16), 7)
    source[3:14, 2:9] = np.arange(77).reshape(11, 7) % 5
    packed = np.full((12, 20), 9)
    packed[1:8, 4:15] = np.rot90(source[3:14, 2:9], -1)
    save("source.png", source)
    save("packed.png", packed)
    (tmp_path / "a.json").write_text(json.dumps({"meta": {"image": "packed.png"}, "frames": [{
        "frame": box(4, 1, 7, 11), "rotated": True, "trimmed": True,
        "spriteSourceSize": box(2, 3, 7, 11), "sourceSize": {"w": 16, "h": 20}}]}))

    daemon.show_stage(sprite(str(tmp_path / "source.png"), 90, 90, **look))
    expected, switches = daemon.screenshot(), daemon.call("stats")["target_switches"]
    daemon.show_stage(from_atlas(tmp_path / "a.json", x=90, y=90, **look))
    assert expected.any()
    assert_same_picture(daemon.screenshot(), expected)
    assert daemon.call("stats")["target_switches"] <= switches


@pytest.mark.parametrize("tag, loop, frames, end", [
    ({}, True, "12312312", None),
    ({"direction": "reverse"}, True, "32132132", None),
    ({"direction": "pingpong"}, True, "12321232", None),
    ({"direction": "pingpong_reverse"}, True, "32123212", None),
    ({"repeat": "2"}, True, "12312333", 6),
    ({"repeat": "1", "direction": "pingpong"}, True, "12333333", 3),
    ({"repeat": 3, "direction": "pingpong_reverse"}, True, "32123211", 7),
    ({"direction": "pingpong"}, False, "12321111", 5),
    ({"repeat": "2"}, False, "12333333", 3),
])
def test_directions_repeats_and_the_event_at_the_end(daemon, strip, tag, loop, frames, end):
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage(from_atlas(strip(**tag), animation="go", loop=loop))
    for step, frame in enumerate(frames, 1):
        assert run(daemon, 1) == [int(frame)]
        assert endings(daemon) == [{"path": "s/n0", "name": "go", "properties": ["animation"]}
                                   ] * (step == end)


@pytest.mark.parametrize("as_array", [False, True])
def test_frames_are_picked_by_name_or_by_their_place_in_the_file(daemon, strip, as_array):
    daemon.show_stage(from_atlas(strip(as_array, image="C:\\art\\strip.png"), animation="go"))
    for frame, index in [("z.png", 0), ("10", 1), (2, 2), ("a", 3), ("1", 1)]:
        daemon.call("set", path="s/n0", frame=frame)
        assert daemon.call("get", path="s/n0")["frame"] == frame
        assert_same_picture(daemon.screenshot(), screen((0, 0, noise(32, 8)[:, 8 * index:][:, :8])))


def test_only_another_animation_restarts(daemon, strip):
    path = str(strip())
    daemon.show_stage(from_atlas(path, animation="go"))
    daemon.call("step", ms=150)
    daemon.call("set", path="s/n0", atlas=path, animation="go")
    daemon.refused("set", path="s/n0", animation="all", speed=-1)
    assert run(daemon, 2, ms=50) == [2, 3]
    daemon.call("set", path="s/n0", animation="all")
    assert run(daemon, 5) == [0, 1, 2, 3, 0]


def test_speed_pause_and_loop_take_over_from_where_it_is(daemon, strip):
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage(from_atlas(strip(), animation="all"))
    daemon.call("step", ms=900)
    daemon.call("set", path="s/n0", playing=False, loop=False)
    assert run(daemon, 3, ms=1000) == [1, 1, 1]
    daemon.call("set", path="s/n0", playing=True, speed=0.5)
    assert run(daemon, 5) == [1, 1, 2, 2, 3] and not endings(daemon)
    daemon.call("animate", path="s/n0", to={"speed": 4}, ms=50)
    assert run(daemon, 2) == [3, 3]
    assert [event["name"] for event in endings(daemon)] == [None, "all"]


@pytest.mark.parametrize("kind", ["atlas", "image"])
def test_animating_the_frame_ends_an_animation_without_its_event(daemon, strip, tmp_path, kind):
    first, *rest = [Image.fromarray(noise(4, 4, seed)) for seed in range(4)]
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=100, loop=0)
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage({"type": "sprite", "animation": "all", "loop": False,
                       kind: strip() if kind == "atlas" else tmp_path / "a.gif"})
    daemon.call("animate", path="s/n0", ms=1000, name="mine",
                **{"from": {"frame": 0}, "to": {"frame": 3}})
    daemon.call("step", ms=1000)
    assert [event["name"] for event in endings(daemon)] == ["mine"]


def test_the_fastest_animation_still_plays_after_months(daemon, strip):
    daemon.show_stage(from_atlas(strip(), animation="go", speed=1000))
    for _ in range(60):
        daemon.call("step", ms=86_400_000)
    daemon.call("step", ms=0.05)
    assert run(daemon, 4, ms=0.1) == [1, 2, 3, 1]


def test_clips_over_a_grid_with_margin_and_spacing(daemon, png):
    sheet = noise(2 + 3 * 6, 2 + 2 * 5)
    clips = [{"name": "jump", "frames": [5, 0, 4], "ms": 30}, {"name": "tail", "from": 4}]
    daemon.show_stage(sprite(png(sheet), grid=[5, 4], margin=2, spacing=1, clips=clips,
                             animation="jump"))
    assert_same_picture(daemon.screenshot(), screen((0, 0, sheet[7:11, 14:19])))
    assert run(daemon, 4, ms=30) == [5, 0, 4, 5]
    assert daemon.call("get", path="s/n0")["clips"][0]["frames"] == [5, 0, 4]
    daemon.call("set", path="s/n0", animation="tail")
    assert run(daemon, 3) == [4, 5, 4]


def test_a_gif_plays_from_when_it_is_set(daemon, tmp_path):
    path = str(tmp_path / "a.gif")
    first, *rest = [Image.new("RGB", (4, 4), color) for color in (RED, GREEN, BLUE)]
    first.save(path, save_all=True, append_images=rest, duration=[50, 200, 70], loop=0)
    daemon.show_stage({"type": "sprite"})
    daemon.call("step", ms=130)
    daemon.call("set", path="s/n0", image=path)
    for ms, color in [(49, RED), (1, GREEN), (199, GREEN), (1, BLUE), (70, RED)]:
        daemon.call("step", ms=ms)
        assert_same_picture(daemon.screenshot(), screen((0, 0, solid(4, 4, color))))

    daemon.call("show", image=path)
    daemon.call("step", ms=60)
    assert tuple(daemon.screenshot()[120, 160]) == GREEN


def test_on_a_real_clock_only_changes_of_frame_are_drawn(start_daemon, strip):
    daemon = start_daemon("--clock", "real")
    daemon.call("subscribe", events=["animation_done"])
    daemon.show_stage(from_atlas(strip(), animation="all", loop=False, speed=0.5))
    before = daemon.call("stats")["frames"]
    assert daemon.next_event()["params"]["name"] == "all"
    assert daemon.call("stats")["frames"] - before <= 5
    assert_same_picture(daemon.screenshot(), screen((0, 0, noise(32, 8)[:, 24:])))


def test_an_image_and_an_atlas_replace_each_other(daemon, strip, png):
    daemon.show_stage(from_atlas(strip(), image=None))
    daemon.call("set", path="s/n0", image=png(noise(3, 3)))
    assert daemon.call("get", path="s/n0")["atlas"] is None
    assert_same_picture(daemon.screenshot(), screen((0, 0, noise(3, 3))))


@pytest.mark.parametrize("change, words", [
    ({"animation": "goo"}, 'did you mean "go"?'),
    ({"frame": "z"}, 'did you mean "z.png"?'),
    ({"frame": 4}, "which has 0 to 3"),
    ({"frame": 1.5}, "a whole number"),
    ({"grid": 8}, "an atlas has its own frames"),
    ({"clips": [{"name": "a", "frames": ["a", "z.pmg"]}]}, 'clips[0]: no frame "z.pmg"'),
    ({"clips": [{"name": "a", "frames": ["a", True]}]}, "frames[1]"),
    ({"clips": [{"name": "a", "frames": []}]}, "not 0"),
    ({"clips": [{"name": "a", "to": 9}]}, "no frame 9"),
    ({"clips": [{"name": "a"}, {"name": "a"}]}, "used twice"),
])
def test_a_mistake_is_named_and_changes_nothing(daemon, strip, change, words):
    daemon.show_stage(from_atlas(strip(), animation="go"))
    before = daemon.call("get", path="s/n0")
    assert words in daemon.refused("set", path="s/n0", **change)
    assert daemon.call("get", path="s/n0") == before


def test_a_mistake_in_an_atlas_is_named(daemon, strip, tmp_path):
    write_png(tmp_path / "small.png", noise(31, 8))
    daemon.show_stage({"type": "sprite"})
    for fault, words in [({"to": 4}, 'animation "go": "to" must be a number from 1 to 3'),
                         ({"direction": "up"}, '"direction" must be'),
                         ({"repeat": "twice"}, '"repeat" must be'),
                         ({"image": "lost.png"}, "lost.png"),
                         ({"image": "small.png"}, '"a" reaches outside small.png')]:
        message = daemon.refused("set", path="s/n0", atlas=str(strip(**fault)))
        assert "strip.json" in message and words in message
