"""Videos as nodes, shown, pushed and in playlists. Each frame of a clip has a number."""

import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from clips import encode, make_clip, number_in, numbered
from harness import NO_QUARANTINE, assert_same_picture, solid, wait_until, write_png
from nodes import BLUE, RED, group, rect
from process import assert_rests, family

FRAME = 1000 / 30
SMALL = (64, 48)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return {name: str(make_clip(folder / file, frames=frames, first=first, size=SMALL))
            for name, file, frames, first in [("a", "a.mp4", 6, 0), ("b", "b.mkv", 4, 100),
                                              ("c", "c.mov", 3, 200), ("long", "long.mp4", 90, 0)]}


@pytest.fixture
def daemon(start_daemon):
    started = start_daemon("--mode", "64x48")
    started.call("subscribe", events=["video_done"])
    return started


def video(file, **properties):
    return {"type": "video", "file": file, **properties}


def seen(daemon, after=None):
    if after is not None:
        daemon.call("step", ms=after)
    return number_in(daemon.screenshot())


def watch(daemon, count, step=FRAME):
    """The frame on screen, and those after it."""
    return [seen(daemon)] + [seen(daemon, step) for _ in range(count - 1)]


def ends(daemon):
    return [event["params"] for event in daemon.take_events()]


def get(daemon, name, path="s/n0"):
    return daemon.call("get", path=path)[name]


@pytest.mark.parametrize("step", [FRAME, 33.333, 33.334])
def test_a_loop_shows_every_frame_once(daemon, clips, step):
    daemon.call("show", image=clips["a"])
    assert watch(daemon, 32, step) == [i % 6 for i in range(32)]
    assert ends(daemon) == []


def test_each_step_is_one_frame_on_screen(daemon, clips):
    daemon.call("show", image=clips["long"], wait=True)
    before = daemon.frames_drawn()
    for ms in (FRAME, 2000, FRAME, 5000):
        daemon.call("step", ms=ms)
    assert (daemon.frames_drawn() - before, seen(daemon)) == (4, 32)


@pytest.mark.parametrize("step", [FRAME, 33.333])
def test_a_playlist_joins_its_videos_frame_to_frame(daemon, clips, step):
    daemon.call("playlist", ms=50, items=[{"image": clips[name]} for name in "abc"])
    assert watch(daemon, 13 * 8, step) == [*range(6), *range(100, 104), *range(200, 203)] * 8
    assert [end["file"] for end in ends(daemon)][:4] == [clips[name] for name in "abca"]


def test_one_long_step_keeps_the_beat_of_a_playlist(daemon, clips):
    daemon.call("playlist", items=[{"image": clips[name]} for name in "abc"])
    assert [seen(daemon, 40 * 13 * FRAME + 5 * FRAME), seen(daemon, FRAME)] == [5, 100]


def test_an_item_with_a_time_loops_for_it_and_a_picture_has_the_playlists(daemon, clips, png):
    daemon.call("playlist", ms=100, items=[
        {"image": clips["c"], "ms": 5 * FRAME - 0.01},
        {"image": ["none.mp4", png(solid(4, 3, RED))]}, {"image": ["none.png", clips["b"]]}])
    assert watch(daemon, 13) == [200, 201, 202, 200, 201, *[None] * 3, 100, 101, 102, 103, 200]


def test_a_playlist_that_does_not_loop_stays_on_its_last_frame(daemon, clips):
    daemon.call("subscribe", events=["playlist_done"])
    daemon.call("playlist", loop=False, items=[{"image": clips["c"]}])
    assert watch(daemon, 5) == [200, 201, 202, 202, 202]
    assert [event["method"] for event in daemon.take_events()][-1] == "playlist_done"


def test_a_video_moves_as_a_transition_reveals_it(daemon, clips):
    daemon.call("show", image=clips["b"])
    daemon.call("show", image=clips["long"], transition={"type": "crossfade", "ms": 20 * FRAME})
    assert watch(daemon, 24)[15:] == list(range(15, 24))


def test_a_fade_loses_no_frame_of_either_video(daemon, clips):
    """Its cover is grey, and so keeps the order of black and white."""
    def faded(after):
        daemon.call("step", ms=after)
        picture = daemon.screenshot().astype(float)
        return number_in((picture - picture.min()) * 255 / max(np.ptp(picture), 1))

    daemon.call("show", image=clips["b"])
    daemon.call("show", image=clips["long"],
                transition={"type": "fade", "ms": 400, "color": "#888"})
    assert [faded(FRAME + 1e-6) for _ in range(14)] == [101, 102, 103, 100, 101, None, *range(1, 9)]


@pytest.mark.parametrize("pixel_format", ["rgb565", "rgb332", "indexed8"])
@pytest.mark.parametrize("kind", ["fade", "push", "melt"])
def test_transitions_between_videos_in_other_formats(start_daemon, clips, pixel_format, kind):
    daemon = start_daemon("--mode", "64x48", "--format", pixel_format)
    daemon.call("playlist", transition={"type": kind, "ms": 60},
                items=[{"image": clips[name]} for name in "ab"])
    numbers = watch(daemon, 13, FRAME)
    assert 5 in numbers and 103 in numbers


def test_a_banner_and_its_transition_do_not_stop_the_video_beneath(daemon, clips):
    daemon.call("add", path="banner", type="stage", background="#00000000",
                children=[{"name": "bar", **rect(0, 0, 64, 2)}])
    daemon.call("show", image=clips["long"])
    daemon.call("push", stage="banner", ms=300, transition={"type": "crossfade", "ms": 100})
    assert seen(daemon, 200) == 6 and tuple(daemon.screenshot()[0, 0]) == RED
    assert seen(daemon, 400) == 18


def test_a_push_that_does_not_loop_pops_and_the_covered_video_goes_on(daemon, clips):
    daemon.call("playlist", items=[{"image": clips[name]} for name in "ab"])
    assert seen(daemon, 3 * FRAME) == 3
    daemon.call("push", image=clips["c"], loop=False)
    assert watch(daemon, 8) == [200, 201, 202, 3, 4, 5, 100, 101]
    assert ends(daemon)[0] == {"file": clips["c"], "output": "main"}


def test_a_video_with_alpha_is_pushed_over_the_stage(daemon, tmp_path):
    half = np.hstack([solid(32, 48, (*RED, 255)), solid(32, 48, (*RED, 0))])
    daemon.show_stage(background="#00f")
    daemon.call("push", image=encode(tmp_path / "a.webm", [half] * 2, codec="vp9"),
                background="#00000000")
    assert_same_picture(daemon.screenshot()[:, [8, 56]], np.tile([RED, BLUE], (48, 1, 1)), 4)


def test_properties(daemon, clips):
    daemon.show_stage(video(clips["long"], position=1000))
    assert [get(daemon, name) for name in ("width", "height", "duration")] == [64, 48, 3000]
    assert (seen(daemon), seen(daemon, 100), get(daemon, "position")) == (30, 33, 1100)
    daemon.call("set", path="s/n0", speed=4)
    assert seen(daemon, 100) == 45
    daemon.call("set", path="s/n0", playing=False)
    assert seen(daemon, 500) == 45
    daemon.call("set", path="s/n0", position=200)
    assert seen(daemon) == 6
    daemon.call("animate", path="s/n0", to={"position": 1200}, ms=100)
    assert [seen(daemon, 50), seen(daemon, 50), seen(daemon, 50)] == [21, 36, 36]
    daemon.call("set", path="s/n0", position=70, file=clips["b"], width=32)
    assert get(daemon, "height") == 24
    assert number_in(daemon.screenshot()[:24, :32]) == 102


def test_the_end_is_told_once_and_playing_starts_it_again(daemon, clips):
    daemon.show_stage(video(clips["c"]))
    assert seen(daemon, 4 * FRAME) == 201
    daemon.call("set", path="s/n0", loop=False)
    assert watch(daemon, 4) == [201, 202, 202, 202]
    assert ends(daemon) == [{"path": "s/n0", "file": clips["c"], "output": "main"}]
    assert get(daemon, "position") == 100
    daemon.call("set", path="s/n0", playing=True)
    assert watch(daemon, 4) == [200, 201, 202, 202] and len(ends(daemon)) == 1
    daemon.call("show", stage="s")
    assert watch(daemon, 4) == [200, 201, 202, 202] and len(ends(daemon)) == 1
    daemon.call("set", path="s/n0", loop=True)
    assert watch(daemon, 2) == [200, 201]


@pytest.mark.parametrize("hide, reveal", [
    (("set", {"path": "s/n0", "visible": False}), ("set", {"path": "s/n0", "visible": True})),
    (("show", {"text": "other"}), ("show", {"stage": "s"})),
    (("push", {"text": "other"}), ("pop", {})),
    (("power", {"state": "off"}), ("power", {"state": "on"})),
    (("release", {}), ("acquire", {})),
    (("transition", {"type": "fade", "direction": "out", "ms": 0}),
     ("transition", {"type": "fade", "direction": "in", "ms": 0})),
])
def test_a_hidden_video_waits(daemon, clips, hide, reveal):
    daemon.show_stage(group(video(clips["long"])))
    assert seen(daemon, 100) == 3
    daemon.call(hide[0], **hide[1])
    daemon.call("step", ms=1000)
    daemon.call(reveal[0], **reveal[1])
    assert watch(daemon, 2) == [3, 4]


def test_a_hidden_or_paused_video_costs_nothing(start_daemon, clips):
    def switches():
        return [task.read_text() for pid in family(daemon.process.pid)[1:]
                for task in Path(f"/proc/{pid}/task").glob("*/schedstat")]

    def decodes_nothing():
        before = switches()
        assert_rests(daemon)
        return switches() == before

    daemon = start_daemon("--clock", "real")
    daemon.show_stage(video(clips["long"]), video(clips["a"]))
    wait_until(lambda: get(daemon, "position") > 100, "the video to play")
    daemon.call("set", path="s/n0", visible=False)
    daemon.call("set", path="s/n1", playing=False)
    daemon.call("show", stage="s", wait=True)
    wait_until(decodes_nothing, "the decoders to rest")


def test_on_the_real_clock_a_playlist_plays_each_video_to_its_end(start_daemon, clips):
    daemon = start_daemon("--clock", "real", "--mode", "64x48")
    daemon.call("subscribe", events=["video_done", "playlist_done"])
    daemon.call("playlist", loop=False, items=[{"image": clips[name]} for name in "abc"])
    assert [daemon.next_event()["params"].get("file") for _ in range(4)] == [
        clips["a"], clips["b"], clips["c"], None]
    wait_until(lambda: seen(daemon) == 202, "the last frame")


def test_two_nodes_and_two_outputs_share_a_file(start_daemon, clips, tmp_path):
    settings = tmp_path / "two.ini"
    settings.write_text("[output.side]\noutput = headless\nmode = 64x48\nformat = xrgb8888\n")
    daemon = start_daemon("--mode", "128x48", "--config", settings)
    daemon.show_stage(video(clips["long"]), video(clips["long"], x=64, position=2000, speed=2))
    daemon.call("show", image=clips["long"], output="side")
    daemon.call("step", ms=100)
    picture = daemon.screenshot()
    assert [number_in(picture[:, :64]), number_in(picture[:, 64:])] == [3, 66]


def test_effects_follow_the_frames(daemon, clips):
    daemon.show_stage(video(clips["a"], flip_x=True, effects=[{"type": "invert"}]),
                      effects=[{"type": "invert"}])
    numbers = []
    for _ in range(7):
        numbers.append(number_in(daemon.screenshot()[:, ::-1]))
        daemon.call("step", ms=FRAME)
    assert numbers == [0, 1, 2, 3, 4, 5, 0]


def test_a_stage_file_finds_its_video_and_follows_a_save(daemon, clips, tmp_path):
    (tmp_path / "film.png").write_bytes(Path(clips["a"]).read_bytes())
    (tmp_path / "s.json").write_text(json.dumps({"children": [{"name": "v", **video("film.png")}]}))
    daemon.call("load", file=tmp_path / "s.json", watch=True)
    daemon.call("show", stage="s")
    assert seen(daemon, FRAME) == 1
    (tmp_path / "new").write_bytes(Path(clips["b"]).read_bytes())
    os.rename(tmp_path / "new", tmp_path / "film.png")
    wait_until(lambda: seen(daemon) == 100, "the saved video")


def test_a_bad_file_is_refused_and_changes_nothing(daemon, clips, png, file):
    data = Path(clips["long"]).read_bytes()
    daemon.show_stage(video(clips["a"]))
    assert "truncated" in daemon.refused("show", image=file(data[:len(data) // 2]))
    daemon.refused("set", path="s/n0", position=100, file=png(solid(4, 3, RED)))
    daemon.refused("batch", requests=[
        {"method": "set", "params": {"path": "s/n0", "file": clips["b"], "position": 70}},
        {"method": "set", "params": {"path": "s/none", "x": 1}}])
    assert 'type "video"' in daemon.refused("add", path="s/p", type="sprite", image=clips["a"])
    assert "at most 256 videos" in daemon.refused("add", path="t", type="stage", children=[
        {"name": f"n{i}", **video(clips["a"])} for i in range(256)])
    assert watch(daemon, 2) == [0, 1]
    assert daemon.call("preload", image=[clips["b"]]) == {}


def test_a_killed_decoder_costs_one_item(daemon, clips, png):
    daemon.call("playlist", ms=10_000, items=[{"image": clips["long"]}, {"text": "between"}])
    assert seen(daemon, FRAME) == 1
    for pid in family(daemon.process.pid)[1:]:
        os.kill(pid, signal.SIGKILL)
    assert seen(daemon, 2000) is None
    [end] = ends(daemon)
    assert clips["long"] in end["error"] and end["error"] in daemon.log()
    daemon.call("show", image=clips["b"])
    assert watch(daemon, 2) == [100, 101]


def test_a_playlist_rests_when_all_its_videos_fail(daemon, tmp_path):
    path = make_clip(tmp_path / "a.mov", frames=60, size=SMALL, codec="mjpeg")
    data = path.read_bytes()
    second, index = data.index(b"\xff\xd9") + 2, data.rindex(b"moov") - 4
    path.write_bytes(data[:second].ljust(index, b"\0") + data[index:])
    daemon.call("playlist", items=[{"image": path}])
    for ms in (100, 5000):
        daemon.call("step", ms=ms)
        for _ in range(10):
            daemon.call("step", ms=100)
        assert ["damaged" in end["error"] for end in ends(daemon)] == [True, True]


@pytest.mark.parametrize("method, params", [("set", {"playing": False}), ("remove", {})])
def test_a_step_stops_waiting_for_a_video_that_is_halted(daemon, clips, method, params):
    daemon.show_stage(video(clips["long"]))
    assert seen(daemon, FRAME) == 1
    for pid in family(daemon.process.pid)[2:]:
        os.kill(pid, signal.SIGSTOP)
    step = daemon.send("step", ms=2000)
    other = daemon.connect()
    other.sync()
    other.call(method, path="s/n0", **params)
    daemon.result(step)


def test_the_command_takes_videos_as_pictures(shell, daemon, clips, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.MP4").write_bytes(Path(clips[name]).read_bytes())
    for words, number in [("show a.MP4", 0), ("push b.MP4", 100), ("playlist a.MP4", 0),
                          ("playlist b.MP4 a.MP4", 100)]:
        shell(*words.split())
        assert watch(daemon, 2) == [number, number + 1]


def test_a_marquee_prefers_a_video_and_falls_back_to_a_still(shell, daemon, clips, tmp_path):
    art = tmp_path / "marquees/nes"
    art.mkdir(parents=True)
    shell.options["env"].update(HOME=str(tmp_path), XDG_RUNTIME_DIR=str(tmp_path))
    for name, size in (("good", None), ("cut", 100)):
        (art / f"{name}.mp4").write_bytes(Path(clips["b"]).read_bytes()[:size])
        write_png(art / f"{name}.png", numbered(7, SMALL))
    for name, number in (("good", 100), ("cut", 7)):
        shell("marquee", tmp_path / f"roms/nes/{name}.zip")
        wait_until(lambda: seen(daemon) == number, "the marquee")


def test_a_thousand_changes_leave_nothing_behind(start_daemon, clips):
    def change(times):
        for i in range(times):
            daemon.call("show", image=clips["abc"[i % 3]])
            if i % 10 == 0:
                daemon.call("step", ms=FRAME)
        daemon.call("show", text="", wait=True)

    def holdings():
        maps = Path(f"/proc/{daemon.process.pid}/maps").read_text().count("memfd:")
        return daemon.open_descriptors(), maps, len(family(daemon.process.pid))

    def resident_kib():
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0])

    daemon = start_daemon("--mode", "64x48", env=NO_QUARANTINE)
    change(100)
    before, memory = holdings(), resident_kib()
    change(1000)
    wait_until(lambda: all(a <= b for a, b in zip(holdings(), before)), "all to be let go")
    assert resident_kib() < memory + 2048


def test_a_step_through_a_fade_starts_the_video_in_its_middle(start_daemon, tmp_path):
    daemon = start_daemon()
    daemon.call("show", image=make_clip(tmp_path / "clip.mp4", rate=10),
                transition={"type": "fade", "ms": 400})
    daemon.call("step", ms=500)
    assert number_in(daemon.screenshot()) == 3
