"""Playlists, and pushes over them."""

import json
import os
import subprocess

import pytest
from PIL import Image

from harness import BUILD, PATIENCE, assert_same_picture, noise, solid, wait_until

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255,) * 3, (0,) * 3
COLORS = {"red": RED, "green": GREEN, "blue": BLUE}


def seen(daemon, after=None):
    if after is not None:
        daemon.call("step", ms=after)
    return tuple(daemon.screenshot()[120, 160])


def add_stages(daemon):
    for name, color in COLORS.items():
        daemon.call("add", path=name, type="stage", background="#%02x%02x%02x" % color)
    return daemon


def stages(*names):
    return [{"stage": name} for name in names]


def played(daemon):
    return [event["params"]["index"] for event in daemon.take_events()]


def command(daemon, *words, cwd):
    subprocess.run([BUILD / "scanstage", *words], check=True, cwd=cwd, timeout=PATIENCE,
                   env={**os.environ, "SCANSTAGE_SOCKET": str(daemon.socket_path)})


@pytest.fixture
def daemon(daemon):
    return add_stages(daemon)


@pytest.fixture
def picture(png):
    return lambda color, name=None: png(solid(32, 24, color), name)


def test_each_item_has_exactly_its_time(daemon, picture, tmp_path):
    (tmp_path / "sky.json").write_text('{"background": "#00f"}')
    white = picture(WHITE)
    daemon.call("subscribe", events=["playlist_item"])
    daemon.call("playlist", ms=100, items=[
        {"stage": "red"}, {"image": white, "ms": 50}, {"file": tmp_path / "sky.json"}])
    colors = [seen(daemon, ms) for ms in (99, 1, 49, 1, 99, 1)]
    assert colors == [RED, WHITE, WHITE, BLUE, BLUE, RED]
    assert [event["params"] for event in daemon.take_events()] == [
        {"output": "main", **item} for item in (
            {"index": 0, "stage": "red"}, {"index": 1, "image": white},
            {"index": 2, "stage": "sky"}, {"index": 0, "stage": "red"})]
    assert seen(daemon, 10 * 250 + 149) == WHITE
    assert played(daemon) == [1, 2, 0] * 10 + [1]


def test_a_transition_begins_on_time_within_a_step(daemon):
    fade = {"type": "fade", "ms": 400}
    daemon.call("show", stage="red")
    daemon.call("show", stage="green", transition=fade)
    expected = seen(daemon, 100)
    assert expected not in (RED, GREEN)
    daemon.call("playlist", ms=1000, transition=fade,
                items=[{"stage": "red", "transition": None}, {"stage": "green"}])
    assert seen(daemon) == RED
    assert seen(daemon, 1100) == expected


def test_the_ways_it_ends(daemon):
    daemon.call("subscribe", events=["playlist_done"])
    daemon.call("playlist", ms=100, items=stages("red", "green"), loop=False)
    assert seen(daemon, 199) == GREEN and not daemon.take_events()
    assert seen(daemon, 1) == GREEN and len(daemon.take_events()) == 1
    daemon.call("playlist", ms=100, items=stages("red", "green"))
    daemon.call("playlist", items=[])
    assert seen(daemon, 100) == RED
    daemon.call("playlist", ms=100, items=stages("red", "green"))
    daemon.call("show", stage="blue")
    assert seen(daemon, 100) == BLUE


def test_shuffle_plays_all_in_each_round_and_none_twice_running(daemon):
    daemon.call("subscribe", events=["playlist_item"])
    daemon.call("playlist", ms=10, shuffle=True, items=stages("red", "green", "blue", "red"))
    daemon.call("step", ms=10 * 79)
    order = played(daemon)
    rounds = [tuple(order[i:i + 4]) for i in range(0, 80, 4)]
    assert all(sorted(one) == [0, 1, 2, 3] for one in rounds) and len(set(rounds)) > 5
    assert all(a != b for a, b in zip(order, order[1:]))


def test_mistakes_change_nothing(daemon, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "red.json").write_text('{"background": "#fff"}')
    good = {"file": tmp_path / "a/red.json"}
    daemon.call("playlist", ms=100, items=stages("red", "green"))
    for item, cause in [
        ({"stage": "pink"}, "pink"), ({}, "give one of"), ("red", "an object"),
        ({"stage": "red", "ms": 0}, '"ms"'), ({"stage": "red", "fit": "cover"}, "with a picture"),
        ({"stag": "red"}, "stage"), ({"stage": "red", "transition": "irs"}, "iris"),
        ({"file": tmp_path / "b/red.json"}, "both make a stage"),
    ]:
        message = daemon.refused("playlist", items=[good, item])
        assert message.startswith("items[1]: ") and cause in message
    assert "at most" in daemon.refused("playlist", items=stages("red") * 10001)
    assert "shorter" in daemon.refused("step", ms=1e9)
    assert [seen(daemon), seen(daemon, 100)] == [RED, GREEN]


def test_files_that_cannot_be_read_are_skipped_from_the_start(daemon, picture, tmp_path):
    (tmp_path / "half.png").write_bytes(b"half")
    (tmp_path / "red.json").write_text(
        '{"background": "#fff", "children": [{"name": "a", "type": "sprite", "image": "a.png"}]}')
    gaps = [({"image": tmp_path / "gone.png"}, "No such file"), ({"image": tmp_path}, "folder"),
            ({"image": ["/no/a.png", "/no/b.png"]}, "No such file"),
            ({"image": tmp_path / "half.png"}, "half.png"),
            ({"file": tmp_path / "sky.json"}, "No such file"),
            ({"file": tmp_path / "red.json"}, "No such file")]
    for item, cause in gaps:
        message = daemon.refused("playlist", items=[item] * 2)
        assert message.startswith("items[0]: ") and cause in message

    daemon.call("playlist", ms=100, items=[item for item, _ in gaps] + stages("red", "green"))
    assert [seen(daemon, ms) for ms in (0, 100, 100, 100, 100)] == [RED, GREEN, RED, GREEN, RED]
    assert daemon.log().count("skipping") == len(gaps)
    picture(WHITE, "gone.png")
    (tmp_path / "sky.json").write_text('{"background": "#00f"}')
    assert [seen(daemon, 100) for _ in range(4)] == [GREEN, WHITE, BLUE, RED]


def test_a_saved_playlist_file_goes_on_from_the_item_that_is_playing(daemon, tmp_path):
    def save(*items):
        count = daemon.log().count("reloaded")
        path.with_suffix(".tmp").write_text(json.dumps({"ms": 999, "items": items}))
        path.with_suffix(".tmp").replace(path)
        wait_until(lambda: daemon.log().count("reloaded") > count, "the save")

    path, sky, cloud = tmp_path / "list.json", {"file": "sky.json"}, {"file": "cloud.json"}
    (tmp_path / "sky.json").write_text('{"background": "#123"}')
    (tmp_path / "cloud.json").write_text('{"background": "#fff"}')
    path.write_text(json.dumps({"items": [*stages("red"), sky]}))
    daemon.call("subscribe", events=["reload_failed"])
    command(daemon, "playlist", path, "ms=100", cwd="/")
    daemon.call("set", path="sky", background="#00f")
    save(sky, *stages("green", "red"), cloud)
    assert [seen(daemon, ms) for ms in (99, 1, 100, 100)] == [RED, WHITE, BLUE, GREEN]

    path.write_text('{"items": [\n{"stag": "red"}]}')
    while "list.json:2: items[0]" not in daemon.next_event()["params"]["message"]:
        pass
    assert seen(daemon, 100) == RED
    save()
    assert seen(daemon, 1000) == RED


def test_a_file_has_its_own_folder_and_lines(daemon, picture, tmp_path):
    picture(WHITE, "Pac-Man (USA) [!] & Co's.png")
    text = '\ufeff{"ms": 100, "items": [\r\n{"stage": "red"},\r\n{"image": "%s"}]}'
    path = tmp_path / "list.txt"
    path.write_bytes((text % 'a.png", "fit": "badly').encode())
    assert daemon.refused("playlist", file=path).startswith(f"{path}:3: items[1]: ")
    path.write_bytes((text % "Pac-Man (USA) [!] & Co's.png").encode())
    command(daemon, "playlist", path, "ms=30", cwd="/")
    assert [seen(daemon), seen(daemon, 30)] == [RED, WHITE]


def test_what_goes_bad_is_logged_once_and_skipped(daemon, picture):
    paths = [picture(color) for color in (RED, GREEN, BLUE)]
    daemon.call("playlist", ms=100, items=[{"image": path} for path in paths] + stages("green"))
    with open(paths[2], "wb") as file:
        file.write(b"half")
    daemon.call("remove", path="green")
    assert [seen(daemon, 100) for _ in range(4)] == [GREEN, RED, GREEN, RED]
    assert daemon.log().count("skipping") == 2

    for path in paths:
        os.remove(path)
    assert seen(daemon, 20000) in (RED, GREEN)
    picture(WHITE, os.path.basename(paths[2]))
    assert seen(daemon, 5000) == WHITE


def test_pictures_come_through_descriptors_that_are_let_go(daemon, picture, tmp_path):
    picture(WHITE, "a.png"), picture(BLUE, "b.png")
    daemon.call("show", image=picture(RED))
    before = daemon.open_descriptors()
    folder = os.open(tmp_path, os.O_PATH)
    daemon.call("playlist", descriptors=[folder], files=["/elsewhere"], ms=100,
                items=[{"image": "/elsewhere/a.png"}, {"image": "/elsewhere/b.png"}])
    os.close(folder)
    assert [seen(daemon, 100) for _ in range(3)] == [BLUE, WHITE, BLUE]
    daemon.call("playlist", items=[])
    wait_until(lambda: daemon.open_descriptors() <= before, "the folder to be closed")


def test_a_folder_of_pictures_from_a_shell(daemon, picture, tmp_path):
    names = [os.path.basename(picture((i, 0, 0), f"a={i}, 絵.png")) for i in range(200)]
    command(daemon, "playlist", *names, "green", "ms=10", cwd=tmp_path)
    assert [seen(daemon, ms) for ms in (0, 1990, 10)] == [BLACK, (199, 0, 0), GREEN]


def test_pictures_named_on_the_command_line_are_looked_up_each_time(daemon, picture, tmp_path):
    paths = [picture(RED) for _ in range(4)]
    command(daemon, "playlist", *paths, "ms=100", cwd=tmp_path)
    os.replace(picture(BLUE), paths[2])
    os.remove(paths[3])
    assert [seen(daemon, 100) for _ in range(5)] == [RED, BLUE, RED, RED, BLUE]


def test_the_real_clock_plays_and_pops(start_daemon, picture):
    daemon = add_stages(start_daemon("--clock", "real"))
    daemon.call("subscribe", events=["playlist_item"])
    daemon.call("playlist", ms=20, items=[{"stage": "red"}, {"image": picture(WHITE), "ms": 1e6}])
    assert [daemon.next_event()["params"]["index"] for _ in range(2)] == [0, 1]
    daemon.call("push", stage="blue", ms=1e6)
    assert seen(daemon) == BLUE
    daemon.call("push", stage="blue", ms=20)
    wait_until(lambda: seen(daemon) == WHITE, "the push to end")


def test_a_gif_moves_on_the_real_clock_even_under_a_banner(start_daemon, tmp_path):
    red, blue = (Image.new("RGB", (32, 24), color) for color in (RED, BLUE))
    red.save(tmp_path / "a.gif", save_all=True, append_images=[blue], duration=20, loop=0)
    daemon = start_daemon("--clock", "real")
    daemon.call("add", path="banner", type="stage", background="#00000000")
    daemon.call("subscribe", events=["frame"])
    for method, params in ("show", {"image": tmp_path / "a.gif"}), ("push", {"stage": "banner"}):
        daemon.call(method, **params)
        last = daemon.call("stats")["frames"] + 6
        while daemon.next_event()["params"]["frame"] < last:
            pass
        for color in RED, BLUE:
            wait_until(lambda: seen(daemon) == color, "the other frame")


def test_a_push_pauses_the_playlist(daemon):
    daemon.call("playlist", ms=100, items=stages("red", "green"))
    daemon.call("step", ms=70)
    daemon.call("push", stage="blue", ms=500)
    assert [seen(daemon, ms) for ms in (499, 1, 29, 1)] == [BLUE, RED, RED, GREEN]


def test_pushes_nest_and_a_repeat_restarts_the_time(daemon, picture):
    daemon.call("show", image=picture(WHITE))
    daemon.call("push", stage="red")
    for _ in range(20):
        daemon.call("push", stage="green", ms=100)
        assert seen(daemon, 60) == GREEN
    daemon.call("push", image=picture(BLUE), ms=1000)
    assert [seen(daemon, ms) for ms in (999, 1, 39, 1, 1e6)] == [BLUE, GREEN, GREEN, RED, RED]
    assert daemon.call("pop") == {"popped": True}
    assert seen(daemon) == WHITE
    assert daemon.call("pop") == {"popped": False}


def test_pushes_have_a_limit_and_show_clears_them(daemon):
    for i in range(8):
        daemon.call("push", text=str(i), ms=100)
    assert "pop" in daemon.refused("push", stage="red")
    daemon.call("show", stage="green")
    assert seen(daemon, 1000) == GREEN and daemon.call("pop") == {"popped": False}


def test_pushes_follow_the_scene(daemon):
    daemon.call("show", stage="red")
    daemon.call("push", stage="green")
    daemon.call("push", stage="blue")
    daemon.call("add", path="red", type="stage", background="#fff")
    daemon.call("remove", path="green")
    assert seen(daemon) == BLUE
    daemon.call("remove", path="blue")
    assert seen(daemon) == WHITE
    daemon.call("push", text="x", transition="fade")
    daemon.call("remove", path="red")
    daemon.call("pop")
    assert not daemon.screenshot().any()


def test_a_see_through_push_lies_over_a_stage_that_goes_on(daemon, png):
    backdrop = noise(320, 240)
    daemon.show_stage({"type": "sprite", "image": png(backdrop)},
                      {"type": "rect", "width": 10, "height": 10, "color": "#f00"})
    daemon.call("animate", path="s/n1", to={"x": 100}, ms=100)
    daemon.call("add", path="banner", type="stage", width=160, height=120, background="#00000000",
                children=[{"name": "bar", "type": "rect", "y": 50, "width": 160, "height": 20}])
    daemon.call("push", stage="banner")
    daemon.call("step", ms=100)
    backdrop[:10, 100:110] = RED
    expected = backdrop.copy()
    expected[100:140] = WHITE
    assert_same_picture(daemon.screenshot(), expected)
    daemon.call("set", path="s/n1", color="#00f")
    expected[:10, 100:110] = backdrop[:10, 100:110] = BLUE
    assert_same_picture(daemon.screenshot(), expected)

    daemon.call("push", stage="s")
    assert_same_picture(daemon.screenshot(), backdrop)
    daemon.call("pop")
    assert_same_picture(daemon.screenshot(), expected)
    daemon.call("show", stage="banner")
    assert not daemon.screenshot()[:100].any()


def test_a_see_through_push_keeps_its_detail_over_small_pixel_art(daemon, png):
    daemon.call("show", image=png(solid(7, 5, BLUE)))
    alone = daemon.screenshot()
    daemon.call("add", path="banner", type="stage", background="#00000000", children=[
        {"name": "line", "type": "rect", "x": 3, "y": 101, "width": 300, "height": 1}])
    daemon.call("push", stage="banner")
    covered = daemon.screenshot()
    expected = solid(320, 200, BLUE)
    expected[81, 3:303] = WHITE
    assert_same_picture(covered[20:220], expected)
    daemon.call("pop")
    assert_same_picture(daemon.screenshot(), alone)


def test_a_stage_file_and_a_playlist_file_are_told_apart(daemon, tmp_path):
    stage, playlist = tmp_path / "title.json", tmp_path / "attract.json"
    stage.write_text(json.dumps({"version": 1, "children": []}))
    playlist.write_text(json.dumps({"ms": 100, "items": stages("red")}))
    assert "title.json:1: this is a stage" in daemon.refused("playlist", file=str(stage))
    assert "attract.json:1: this is a playlist" in daemon.refused("show", file=str(playlist))


def test_a_pushed_file_is_loaded_once_for_a_burst(daemon, tmp_path):
    (tmp_path / "coin.json").write_text(json.dumps({"background": "#fff"}))
    daemon.call("show", stage="red")
    command(daemon, "push", "coin.json", "ms=100", cwd=tmp_path)
    daemon.call("set", path="coin", background="#00f")
    daemon.call("step", ms=90)
    command(daemon, "push", "coin.json", "ms=100", cwd=tmp_path)
    assert [seen(daemon, 99), seen(daemon, 1)] == [BLUE, RED]


def test_an_items_file_is_reloaded_on_save_even_under_a_push(daemon, tmp_path):
    path = tmp_path / "sky.json"
    path.write_text('{"background": "#00f"}')
    daemon.call("playlist", items=[{"file": path}])
    daemon.call("push", stage="red", ms=100)
    daemon.call("subscribe", events=["stage_reloaded"])
    path.write_text('{"animations": [{"to": {"background": "#fff"}, "ms": 50}]}')
    daemon.next_event()
    assert [seen(daemon), seen(daemon, 100)] == [RED, WHITE]
