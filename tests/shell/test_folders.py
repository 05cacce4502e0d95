"""Folders in playlists, a playlist's picture options and bindings, and `--stage` with any of it."""

import json
import os
import shutil
import subprocess

import pytest
from PIL import Image

from clips import make_clip, number_in
from harness import BUILD, PATIENCE, noise, solid, wait_until, write_png

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


@pytest.fixture
def daemon(emptied_daemon):
    emptied_daemon.call("show", text="")
    emptied_daemon.call("subscribe", events=["playlist_item"])
    emptied_daemon.take_events()
    return emptied_daemon


@pytest.fixture
def photos(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


def put(folder, *names, color=RED):
    for name in names:
        os.replace(write_png(folder / ".draft", solid(8, 8, color)), folder / name)


def seen(daemon, after=0, at=(120, 160)):
    daemon.call("step", ms=after)
    return tuple(daemon.screenshot()[at])


def played(daemon, items=0):
    """The names that have begun, by the end of so many more items of 100 ms."""
    daemon.call("step", ms=100 * items)
    return [os.path.basename(event["params"].get("image") or event["params"]["stage"])
            for event in daemon.take_events()]


def test_natural_order_and_junk(daemon, photos):
    names = ["1.png", "a.png", "a (2).png", "img2.PNG", "IMG010.jpg", "img10b", "img99.txt",
             "img" + "1" * 30, "ära.png", "Ärger.png"]
    put(photos, *names, "._a.png", ".a.png.Xy12zQ", "b.png.part", "b.png.crdownload", "b.png~")
    (photos / "old").mkdir()
    put(photos / "old", "a.png")
    for name in ".DS_Store", "Thumbs.db", "desktop.ini", "0.txt", "notes.png":
        (photos / name).write_text("no picture")
    (photos / "empty.png").touch()
    (photos / "cut.png").write_bytes((photos / "a.png").read_bytes()[:50])
    (photos / "dangling.png").symlink_to("nowhere")
    os.mkfifo(photos / "pipe.png")
    logged = len(daemon.log())
    daemon.call("playlist", file=photos, ms=100)
    assert played(daemon, 20) == names * 2 + names[:1]
    lines = daemon.log()[logged:].splitlines()
    assert ["cut.png" in line for line in lines if "playlist" in line] == [True]


def test_shuffle_plays_all_in_each_round_and_none_twice_running(daemon, photos):
    put(photos, *"abc")
    daemon.call("playlist", folder=photos, ms=100, shuffle=True)
    order = played(daemon, 35)
    rounds = {tuple(order[i:i + 3]) for i in range(0, 36, 3)}
    assert all(sorted(one) == list("abc") for one in rounds) and len(rounds) > 1
    assert all(a != b for a, b in zip(order, order[1:]))


def test_it_keeps_its_place_while_files_come_and_go(daemon, photos):
    put(photos, *"bdf")
    daemon.call("playlist", file=photos, ms=100)
    put(photos, *"ac")
    (photos / "b").unlink()
    assert played(daemon, 1) == ["b", "c"]
    put(photos, "d", color=GREEN)
    assert seen(daemon, 100) == GREEN
    assert played(daemon, 1) == ["d", "f"]
    put(photos, "g")
    (photos / "a").unlink()
    assert played(daemon, 2) == ["g", "c"]


def test_a_missing_relative_folder_is_refused(daemon):
    for params in {"file": "no-photos/"}, {"folder": "no-photos"}:
        assert "give its full path" in daemon.refused("playlist", **params)


def test_show_points_to_playlist_for_a_folder(daemon, photos):
    assert "use `playlist`" in daemon.refused("show", image=f"{photos}/")


def test_it_waits_in_black_and_recovers(daemon, photos, tmp_path):
    photos.rmdir()
    assert "No such file" in daemon.call("playlist", file=photos, ms=100, start="b")["waiting"]
    assert seen(daemon, 300) == BLACK
    photos.mkdir()
    put(photos, *"abc")
    assert seen(daemon, 100) == RED and played(daemon) == ["b"]
    shutil.rmtree(photos)
    assert seen(daemon, 100) == BLACK
    (tmp_path / "new").mkdir()
    put(tmp_path / "new", *"ac", color=GREEN)
    (tmp_path / "new").rename(photos)
    assert seen(daemon, 100) == GREEN and played(daemon) == ["c"]
    for name in "ac":
        (photos / name).unlink()
    assert seen(daemon, 100) == BLACK


def test_one_that_does_not_loop_still_waits_for_its_first_file(daemon, photos):
    daemon.call("playlist", folder=photos, ms=100, loop=False)
    assert played(daemon, 3) == []
    put(photos, *"ab")
    assert played(daemon, 5) == ["a", "b"]


@pytest.mark.parametrize("name", ["b.jpg", "b.gif", "b.mp4", "b.mkv", "b.avi"])
def test_half_a_file_is_never_shown(daemon, photos, tmp_path, name):
    if name in ("b.jpg", "b.gif"):
        frames = [Image.fromarray(noise(64, 64, seed)) for seed in range(4)]
        more = {"save_all": True, "append_images": frames} if name == "b.gif" else {}
        frames[0].save(tmp_path / name, **more)
    else:
        make_clip(tmp_path / name, size=(64, 64), codec="mjpeg",
                  options=["-movflags", "+faststart"] if name == "b.mp4" else [])
    whole = (tmp_path / name).read_bytes()
    most = whole[:len(whole) * 9 // 10]
    put(photos, "a")
    daemon.call("playlist", folder=photos, ms=100)
    for content in most, most.ljust(len(whole), b"\0"):
        (photos / name).write_bytes(content)
        assert set(played(daemon, 2)) == {"a"}
    (photos / name).write_bytes(whole)
    assert name in played(daemon, 2)


def test_the_files_of_a_folder_come_by_its_transition(daemon, photos):
    put(photos, "a")
    put(photos, "b", color=BLUE)
    daemon.call("playlist", folder=photos, ms=1000, transition={"type": "crossfade", "ms": 400})
    red, _, blue = seen(daemon, 1200)
    assert red > 50 and blue > 50
    assert seen(daemon, 200) == BLUE


def test_a_video_plays_to_its_end(daemon, photos):
    make_clip(photos / "1", container="mp4", frames=10, rate=10, size=(64, 48))
    put(photos, "2")
    daemon.call("playlist", folder=photos, ms=100)
    assert played(daemon, 5) == ["1"] and number_in(daemon.screenshot()) == 5
    assert played(daemon, 6) == ["2", "1"]


def test_folders_as_items_with_options_for_all(daemon, photos, tmp_path):
    put(photos, *"ab")
    put(tmp_path, "c")
    daemon.call("add", path="s", type="stage")
    (tmp_path / "list").write_text(json.dumps({"ms": 100, "background": "#0f0", "items": [
        {"file": "photos", "fit": "cover"}, {"folder": "none"}, {"stage": "s"}, {"image": "c"},
        {"image": "photos/", "background": "#00f"}]}))
    daemon.call("playlist", file=tmp_path / "list")
    edges = [seen(daemon, ms, (120, 0)) for ms in (0, 100, 100, 100, 100, 100)]
    assert edges == [RED, RED, BLACK, GREEN, BLUE, BLUE]
    assert played(daemon) == list("abscab")
    for start, expected in (3, "ca"), ("b", "bs"), ("4/aa", "ba"), ("0/z", "sc"), (9, "ab"):
        daemon.call("playlist", file=tmp_path / "list", start=start)
        assert played(daemon, 1) == list(expected)


def test_mistakes(daemon, photos):
    put(photos, "a")
    for params, cause in [
        ({"folder": photos / "a"}, "Not a directory"), ({"file": photos / "x.json"}, "No such"),
        ({"folder": photos, "items": []}, "either"), ({"folder": photos, "fit": "x"}, "cover"),
        ({"folder": photos, "image": "a"}, "image"), ({"folder": photos, "start": -1}, "start"),
        ({"items": [{"folder": photos, "stage": "s"}]}, "with a folder"),
        ({"folder": photos, "on": {"tip": []}}, '"tap"'),
    ]:
        assert cause in daemon.refused("playlist", **params)


def test_the_command_takes_folders(daemon, shell, photos):
    put(photos, "1.png", "2.png")
    for words in ["photos"], ["photos/", "fit=cover"], ["photos", "./photos/"], ["file=photos"]:
        shell("playlist", *words, "ms=100", "start=2.png")
        assert played(daemon, 1) == ["2.png", "1.png"]


def test_a_saved_file_keeps_the_place_and_brings_its_bindings(daemon, photos, tmp_path):
    put(photos, *"abc")
    path = tmp_path / "list.json"
    path.write_text(json.dumps({"folder": "photos", "ms": 100}))
    (tmp_path / "menu.json").write_text('{"background": "#00f"}')
    daemon.call("playlist", file=path)
    assert played(daemon, 1) == ["a", "b"]
    path.with_name("draft").write_text(json.dumps({"folder": "photos/", "ms": 100, "on": {
        "start": {"method": "show", "params": {"file": "menu.json"}}}}))
    path.with_name("draft").replace(path)
    wait_until(lambda: f"reloaded {path}" in daemon.log(), "the save")
    assert played(daemon, 2) == ["c", "a"]
    daemon.call("inject", button="start")
    assert seen(daemon) == BLUE


def test_its_bindings_take_what_the_item_does_not(daemon):
    def mark(value):
        return {"method": "vars", "params": {"by": value}}

    def after(**event):
        daemon.call("vars", by="nobody")
        daemon.call("inject", **event)
        return daemon.call("vars")["by"]

    daemon.call("add", path="s", type="stage", on={"a": mark("item")}, children=[
        {"name": "key", "type": "rect", "width": 50, "height": 50, "on_tap": mark("key")}])
    daemon.call("playlist", items=[{"stage": "s"}],
                on={name: mark("list") for name in ("a", "b", "tap")})
    assert [after(button="a"), after(button="b")] == ["item", "list"]
    assert [after(touch=[9, 9]), after(touch=[99, 99])] == ["key", "list"]
    daemon.call("push", text="covered")
    assert [after(button="b"), after(touch=[99, 99])] == ["nobody", "nobody"]


def test_the_touch_that_wakes_an_attract_loop_leads_to_the_menu(start_daemon, photos, tmp_path):
    put(photos, "a")
    (tmp_path / "attract").write_text(json.dumps({"folder": "photos", "idle_ms": 50, "on": {
        "tap": {"method": "show", "params": {"file": "menu.json"}}}}))
    (tmp_path / "menu.json").write_text(json.dumps({"background": "#00f", "idle_ms": 500, "on": {
        "idle": {"method": "playlist", "params": {"file": "attract"}}}}))
    assert check(tmp_path / "attract") == ""
    daemon = start_daemon("--stage", tmp_path / "attract")
    daemon.call("subscribe", events=["wake"])
    for _ in range(2):
        assert seen(daemon, 500) == RED
        daemon.call("inject", touch=[9, 9])
        assert seen(daemon) == BLUE and len(daemon.take_events()) == 1


def test_a_first_picture_follows_saves_and_a_first_folder_draws_no_frames(
        start_daemon, photos, tmp_path):
    put(tmp_path, "picture.json", color=GREEN)
    (tmp_path / "two.ini").write_text(
        "[scanstage]\nstage = picture.json\n"
        "[output side]\noutput = headless\nmode = 64x48\nstage = later\n")
    daemon = start_daemon("--config", tmp_path / "two.ini", "--clock", "real")
    wait_until(lambda: tuple(daemon.screenshot()[120, 160]) == GREEN, "the picture")
    put(tmp_path, "picture.json", color=BLUE)
    wait_until(lambda: tuple(daemon.screenshot()[120, 160]) == BLUE, "the save")

    daemon.call("subscribe", events=["playlist_item"])
    put(photos, "a")
    photos.rename(tmp_path / "later")
    assert daemon.next_event()["params"] == {
        "output": "side", "index": 0, "image": str(tmp_path / "later/a")}
    daemon.call("playlist", items=[], output="side")

    daemon.call("playlist", folder=tmp_path / "later", ms=10)
    wait_until(lambda: tuple(daemon.screenshot()[120, 160]) == RED, "the folder")
    daemon.take_events()
    before = daemon.frames_drawn()
    for _ in range(20):
        daemon.next_event()
    assert daemon.frames_drawn() - before <= 1  # the first may have been on its way


def check(path):
    done = subprocess.run([BUILD / "scanstaged", "--check", path], capture_output=True, text=True,
                          timeout=PATIENCE, env={**os.environ, "SCANSTAGE_CONFIG": os.devnull})
    assert done.returncode == bool(done.stderr)
    return done.stderr


@pytest.mark.parametrize("content, cause", [
    ({"items": [{"image": "cut.png"}]}, "truncated"),
    ({"folder": "none"}, "No such file"),
    ({"folder": ".", "on": {"tap": {"method": "show", "params": {"file": "x.json"}}}}, "x.json"),
])
def test_check_finds_what_a_playlist_would_pass_over(tmp_path, content, cause):
    put(tmp_path, "cut.png")
    os.truncate(tmp_path / "cut.png", 50)
    (tmp_path / "list.json").write_text(json.dumps(content))
    assert cause in check(tmp_path / "list.json")


def test_an_empty_folder_that_was_passed_over_ahead_of_time_is_read_again(daemon, photos, png):
    first, last = png(solid(8, 8, BLUE), "first.png"), png(solid(8, 8, BLUE), "last.png")
    daemon.call("playlist", items=[{"image": first}, {"folder": photos}, {"image": last}], ms=100)
    wait_until(lambda: f"waiting for items[1]: {photos}" in daemon.log(), "the look ahead")
    put(photos, "a")
    assert played(daemon, 2) == ["first.png", "a", "last.png"]
