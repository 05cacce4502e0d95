"""Indexed sprites with another palette or with cycles, against plain pictures of the result."""

import numpy as np
import pytest
from PIL import Image

from harness import SOURCE, assert_same_picture, noise, wait_until

pytestmark = pytest.mark.reuses_daemon

OWN, SWAP = noise(256, 1, seed=2)[0], noise(200, 1, seed=3)[0]
ALPHA = np.array([0, 128, 255, 7] + [255] * 252, np.uint8)
INDICES = np.random.default_rng(4).permutation(37 * 23).reshape(23, 37).astype(np.uint8)
CYCLES = [{"from": 0, "to": 5, "ms": 100}, {"from": 6, "to": 7, "ms": 30.5},
          *({"from": 20 * i, "to": 21 * i + 3, "ms": 17 * i, "reverse": i % 2 == 0}
            for i in range(1, 6)),
          {"from": 190, "to": 255, "ms": 1, "reverse": True}]


def names(colors):
    return [f"#{bytes(color).hex()}" for color in colors]


def colored(ms, indices=INDICES):
    colors = np.vstack([SWAP, OWN[len(SWAP):]])
    for cycle in CYCLES:
        part = slice(cycle["from"], cycle["to"] + 1)
        steps = int(ms // cycle["ms"]) * (-1 if cycle.get("reverse") else 1)
        colors[part] = np.roll(colors[part], steps, axis=0)
    return np.column_stack([colors, ALPHA])[indices]


@pytest.fixture
def indexed(tmp_path):
    def save(indices=INDICES, count=256):
        path = tmp_path / f"indexed{indices.shape}{count}.png"
        picture = Image.frombytes("P", indices.shape[::-1], indices.tobytes())
        picture.putpalette(OWN[:count].tobytes())
        picture.save(path, transparency=ALPHA[:count].tobytes())
        return path

    return save


def shot(daemon, **sprite):
    daemon.show_stage({"type": "sprite", "x": 30, "y": 20, **sprite}, path="t", background="#357")
    return daemon.screenshot()


@pytest.mark.parametrize("look", [
    {}, {"frame": [5, 3, 17, 9]}, {"frame": [35, 0, 2, 23], "scale": 3},
    {"flip_x": True, "flip_y": True, "scale": 2}, {"repeat": "both", "frame": [3, 1, 10, 7]},
    {"alpha": 0.5, "tint": "#f84", "blend": "add"}, {"effect_resolution": 0.5},
    {"effects": [{"type": "outline"}, {"type": "glow"}], "frame": [1, 1, 30, 20]},
    {"effects": [{"type": "invert"}], "effect_resolution": 2},
], ids=str)
def test_it_looks_like_a_picture_in_those_colours(daemon, indexed, png, look):
    assert_same_picture(shot(daemon, image=indexed(), palette=names(SWAP), cycle=CYCLES, **look),
                        shot(daemon, image=png(colored(0)), **look))


def test_smoothing_blends_colours_and_not_indices(daemon, indexed):
    look = {"image": indexed(), "smooth": True, "scale": 4, "frame": [1, 1, 35, 21]}
    assert_same_picture(shot(daemon, palette=names(OWN), **look),
                        shot(daemon, **look), tolerance=2)


@pytest.mark.parametrize("output_format", ["xrgb8888", "rgb565", "rgb332", "indexed8"])
def test_ranges_step_on_the_stages_time(start_daemon, indexed, png, output_format):
    daemon = start_daemon("--format", output_format)
    daemon.show_stage({"type": "sprite", "x": 30, "y": 20, "image": indexed(),
                       "palette": names(SWAP), "cycle": CYCLES}, background="#357")
    now = 0
    for ms in (99, 1, 150, 86_400_000):
        daemon.call("show", stage="s")
        daemon.call("step", ms=ms)
        now += ms
        assert_same_picture(daemon.screenshot(), shot(daemon, image=png(colored(now))))


@pytest.mark.parametrize("count", [2, 4, 16])
def test_pictures_of_fewer_bits(daemon, indexed, png, count):
    indices = INDICES % count
    assert_same_picture(shot(daemon, image=indexed(indices, count), palette=names(SWAP)),
                        shot(daemon, image=png(colored(0, indices))))


def test_a_sheet_wider_than_a_texture(daemon, indexed, png):
    indices, frame = np.ascontiguousarray(noise(8184, 4)[..., 0]), [8101, 0, 83, 4]
    assert_same_picture(shot(daemon, image=indexed(indices), palette=names(SWAP), frame=frame),
                        shot(daemon, image=png(colored(0, indices)), frame=frame))


def test_other_peoples_indexed_files_keep_their_indices(daemon, corpus, png):
    paths = sorted(corpus.glob("png/**/[!x]???3p*.png"))
    assert paths
    for path in paths:
        with Image.open(path) as picture:
            swapped = np.dstack([OWN[np.array(picture)], np.array(picture.convert("RGBA"))[..., 3]])
        assert_same_picture(shot(daemon, image=path, palette=names(OWN)),
                            shot(daemon, image=png(swapped)))


def test_sprites_with_different_palettes_share_a_draw_call(daemon, indexed, png):
    def show(sprites):
        daemon.show_stage(*({"type": "sprite", "x": 37 * (i % 8), "y": 23 * (i // 8), **sprite}
                            for i, sprite in enumerate(sprites)))
        return daemon.screenshot(), daemon.call("stats")["draw_calls"]

    palettes, image = [noise(256, 1, seed)[0] for seed in range(24)], indexed()
    swapped, calls = show({"image": image, "palette": names(colors)} for colors in palettes)
    plain, plain_calls = show({"image": png(np.column_stack([colors, ALPHA])[INDICES])}
                              for colors in palettes)
    assert_same_picture(swapped, plain)
    assert calls == plain_calls


def test_what_cannot_be_recoloured_is_refused(daemon, indexed, png):
    plain = png(noise(4, 4))
    daemon.show_stage({"type": "sprite", "image": indexed(INDICES % 16, 16), "palette": ["#fff"]},
                      {"type": "sprite", "image": plain, "cycle": []})
    before = daemon.screenshot()
    for path, change, message in [
        ("s/n1", {"palette": ["#fff"]}, f'"palette" needs an indexed picture, and {plain} is not'),
        ("s/n1", {"cycle": CYCLES}, '"cycle" needs an indexed picture'),
        ("s/n0", {"image": plain}, "needs an indexed picture"),
        ("s/n0", {"image": indexed(np.zeros((2047, 1), np.uint8))}, "is 1x2047"),
        ("s/n0", {"cycle": {"from": 1, "to": 2}}, "a list of objects"),
        ("s/n0", {"cycle": [[1, 2]]}, "cycle[0]: must be an object"),
        ("s/n0", {"cycle": [{"from": 1}]}, 'cycle[0]: "to" is missing'),
        ("s/n0", {"cycle": [{"from": 1, "to": 2, "revers": True}]}, "reverse"),
        ("s/n0", {"cycle": [{"from": 1, "to": 2, "ms": 0}]}, '"ms" must be from 1'),
        ("s/n0", {"cycle": [{"from": 2, "to": 1}]}, '"from" must be below "to"'),
        ("s/n0", {"cycle": [{"from": 2, "to": 16}]}, "last entry is 15"),
        ("s/n0", {"cycle": [{"from": 1, "to": 3}, {"from": 3, "to": 4}]}, "overlaps cycle[0]"),
        ("s/n0", {"cycle": CYCLES + CYCLES[:1]}, "at most 8"),
    ]:
        assert message in daemon.refused("set", path=path, **change)
    assert_same_picture(daemon.screenshot(), before)


def test_on_the_real_clock_a_cycle_causes_one_frame_a_step(start_daemon, indexed):
    daemon = start_daemon("--clock", "real")
    daemon.show_stage({"type": "sprite", "image": indexed(),
                       "cycle": [{"from": 4, "to": 255, "ms": 150}]})
    daemon.screenshot()
    daemon.call("subscribe", events=["frame"])
    times = [daemon.next_event()["params"]["time"] for _ in range(6)]
    assert times[-1] - times[0] > 3 * 150, "six frames take at least three whole steps"

    daemon.call("set", path="s/n0", x=100)
    first = daemon.screenshot()
    wait_until(lambda: (daemon.screenshot() != first).any(), "the next step")


def test_the_waterfall_example(daemon):
    folder = SOURCE / "data/examples/waterfall"
    daemon.call("load", file=folder / "waterfall.json")
    daemon.call("show", stage="waterfall")
    first = daemon.screenshot()
    daemon.call("step", ms=300)
    moved = (daemon.screenshot() != first).any(axis=2)
    assert moved[100:180, 140:180].mean() > 0.5 and not moved[:180, :100].any()
    daemon.call("step", ms=2100)
    assert_same_picture(daemon.screenshot(), first)

    daemon.call("set", path="waterfall/falls", palette=folder / "lava.hex")
    lava = daemon.screenshot()
    assert lava[100:180, 140:180].mean(axis=(0, 1)).argmax() == 0
    assert_same_picture(lava[:180, :100], first[:180, :100])
