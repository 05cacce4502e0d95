"""The daemon keeps to its limits. How quick their refusals are is for `make growth`."""

import os
import re

import numpy as np
import pytest

import harness
import limits
import tiled
from harness import NO_QUARANTINE, solid, wait_until
from limits import call, constant, many


@pytest.fixture
def daemon(shared_daemon):
    limits.clear(shared_daemon)
    return shared_daemon


def figures_in(text):
    return {int(figure.replace(",", "")) for figure in re.findall(r"\d+(?:,\d{3})*", text)}


@pytest.mark.parametrize("name", limits.LIMITS)
def test_input_past_a_limit_is_refused_by_name_and_changes_nothing(daemon, tmp_path, name):
    limit = limits.LIMITS[name]
    line = limit.approach(daemon, tmp_path)
    before = daemon.call("get", path="s"), daemon.call("vars")
    reply = daemon.exchange(line)
    after = daemon.call("get", path="s"), daemon.call("vars")
    limits.leave(daemon, name)

    message = reply["error"]["message"].replace(str(tmp_path), "")
    assert limit.says in message
    assert after == before
    assert daemon.refused("get", path="more")
    if limit.figure:
        assert limit.figure in figures_in(message)


def test_one_client_too_many_is_told_so(daemon):
    most = constant("IPC_MAX_CLIENTS")
    before = daemon.open_descriptors()
    others = [harness.Connection(daemon.socket_path) for _ in range(most)]
    try:
        others[-2].sync()
        message = others[-1].read()["error"]["message"]
    finally:
        for other in others:
            other.close()
    assert "too many clients" in message
    assert most in figures_in(message)
    wait_until(lambda: daemon.open_descriptors() <= before, "the clients to be gone")


def test_client_that_lets_events_pile_up_is_dropped(daemon):
    path = "s"
    for _ in range(32):
        path += "/" + "g" * 255
        daemon.call("add", path=path, type="group")
    nudge = call("animate", path=path, to={"x": 1}, ms=0, delay=1)
    deaf = daemon.connect()
    deaf.call("subscribe", events=["animation_done"])
    count = (constant("MAX_BACKLOG") + limits.MIB) // len(path)
    for _ in range(count // 100 + 1):
        daemon.call("batch", requests=[nudge] * 100)
        daemon.call("step", ms=2)
    received = b"".join(iter(lambda: deaf.socket.recv(limits.MIB), b""))
    assert received.count(b"\n") < count


def naming(path, folder):
    """A request for each way to name a file."""
    def node(**properties):
        return call("add", path="s/n", **properties)

    def map_with(name, /, **tileset):
        level = tiled.level(tiled.layer([[1]]), tilesets=[{"firstgid": 1, **tileset}])
        return node(**tiled.tilemap(tiled.save(folder / name, level)))

    (folder / "font.fnt").write_text(
        f'info size=8\ncommon lineHeight=8 base=8 pages=1\npage id=0 file="{path}"\n'
        "char id=65 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0\n")
    (folder / "atlas.json").write_text(
        '{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, '
        f'"meta": {{"image": "{path}"}}}}')
    return [
        node(type="sprite", image=path), node(type="sprite", atlas=path),
        node(type="sprite", atlas=folder / "atlas.json"), node(type="particles", image=path),
        node(type="text", font=path), node(type="text", font=folder / "font.fnt"),
        node(type="tilemap", map=path), map_with("set.tmj", source=path),
        map_with("picture.tmj", **tiled.tileset(image=path)),
        node(type="rect", effects=[{"type": "shader", "file": path}]),
        node(type="mesh", model=path), node(type="video", file=path), call("play", file=path),
        node(type="trail", image=path), call("overlay", file=path), call("schedule", file=path),
        call("set", path="s", effects=[{"type": "preset", "file": path}]),
        call("set", path="s", palette=path), call("load", file=path), call("show", file=path),
        call("show", stage="s", transition={"type": "mask", "mask": path}),
        call("push", file=path), call("preload", image=path), call("playlist", file=path),
        call("show", image=path), call("playlist", items=[{"image": path}]),
    ]


@pytest.mark.parametrize("kind", ["pipe", "device", "folder"])
def test_only_regular_files_are_opened(daemon, tmp_path, kind):
    path = str(tmp_path / "odd")
    {"pipe": os.mkfifo, "folder": os.mkdir, "device": lambda to: os.symlink("/dev/zero", to)}[kind](
        path)
    for request in naming(path, tmp_path):
        if kind == "folder" and request == call("playlist", file=path):
            continue  # which plays it
        message = daemon.refused(request["method"], **request["params"])
        assert f"a {kind}, not a regular file" in message, request


def test_pipe_that_is_handed_over_is_refused_and_closed_like_one_that_nobody_asked_for(daemon):
    for files in ({"files": ["/a.png"]}, {}):
        reading, writing = os.pipe()
        request = daemon.send("show", descriptors=[writing], image="/a.png", **files)
        os.close(writing)
        assert ("a pipe" in daemon.reply(request)["error"]["message"]) == bool(files)
        os.set_blocking(reading, False)
        with open(reading, "rb", buffering=0) as pipe:
            wait_until(lambda: pipe.read(1) == b"", "the daemon to close its end")


@pytest.mark.parametrize("name", ["quads", "passes", "pixels", "steps", "frames"])
def test_frame_leaves_out_what_it_cannot_hold(daemon, tmp_path, name):
    flood = limits.floods(tmp_path)[name]
    last = {"type": "rect", "name": "last", "width": 320, "height": 240, "color": "#f00"}
    if name == "pixels":  # They count in full, though little of them is drawn.
        flood["children"] = [{**rect, "y": 239} for rect in flood["children"]]
    daemon.show_stage(*flood.pop("children"), last, path=name, **flood)
    assert tuple(daemon.screenshot()[200, 300]) == (0, 0, 0)
    assert daemon.log().count(f"{name}: more than one frame may hold") == 1

    daemon.call("batch", requests=[call("remove", path=f"{name}/{child['name']}")
                                   for child in daemon.call("get", path=name)["children"]
                                   if child["type"] != "camera2d" and child["name"] != "last"])
    assert tuple(daemon.screenshot()[200, 300]) == (255, 0, 0)
    daemon.call("remove", path=name)


def test_passes_that_write_too_much_lose_resolution(daemon, png):
    stripes = solid(1420, 1420, (0, 0, 0))
    stripes[:, ::2] = 255
    sprite = {"type": "sprite", "image": png(stripes)}
    still = {"type": "blur", "radius": 0, "padding": 0}
    # One sprite, whose pictures fit in memory at full size: only its 64 passes are too much.
    daemon.show_stage({**sprite, "effects": [still] * 32})
    row = daemon.screenshot()[0, :, 0]
    assert np.array_equal(row[::2], row[1::2])


def test_texts_past_the_room_for_all_wait_for_it(daemon):
    blank = many(256, type="text", text=" " * 4096, font="pixel")
    daemon.show_stage(*blank, {"name": "late", "type": "text", "text": "HELLO", "font": "pixel"})
    assert not daemon.screenshot().any()
    daemon.call("remove", path="s/n0")
    assert daemon.screenshot().any()


def test_glyphs_past_the_room_for_all_are_left_out(daemon):
    def ink_of_one_more():
        daemon.call("add", path="s/late", type="text", text="W", size=99)
        return daemon.screenshot().any()

    huge = [{"type": "text", "text": "MW@Q", "size": 1024 - i, "y": 2000} for i in range(16)]
    daemon.show_stage({"type": "group", "children": [
        {"name": f"t{i}", **text} for i, text in enumerate(huge)]})
    assert not ink_of_one_more()
    daemon.call("remove", path="s/n0")
    assert ink_of_one_more()


def test_emitter_past_the_room_for_all_keeps_fewer_particles(daemon):
    def lit_by_one_more():
        daemon.call("add", path="s/late", type="particles", emitting=False, burst=100, size=1,
                    x=160, y=120, area=200)
        return daemon.screenshot().any(axis=2).sum()

    daemon.show_stage(*many(100, type="particles", limit=10000, emitting=False))
    assert lit_by_one_more() <= 1
    daemon.call("remove", path="s/n0")
    assert lit_by_one_more() > 50


def test_lights_past_the_most_of_a_stage_are_left_out(daemon, file):
    dark = many(constant("MAX_STAGE_LIGHTS"), type="light3d", kind="ambient", intensity=0)
    daemon.show_stage(*dark, {"name": "late", "type": "light3d", "kind": "ambient"}, {
        "name": "sheet", "type": "mesh", "x": 160, "y": 120, "size": 99,
        "model": file(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")})
    assert not daemon.screenshot().any()
    daemon.call("remove", path="s/n0")
    assert daemon.screenshot().any()


def test_a_restart_brings_back_only_the_last_stage_files(start_daemon, tmp_path, file):
    most, stage = constant("MAX_KEPT_STAGES"), file(b"{}")
    flags, env = ("--state-dir", tmp_path / "state"), {"RUNTIME_DIRECTORY": str(tmp_path)}
    first = harness.Daemon(*flags, env=env)
    try:
        for number in range(most + 1):
            first.call("load", file=stage, name=f"s{number}")
    finally:
        first.finish()
    second = start_daemon(*flags, env=env)
    assert second.refused("get", path="s0")
    assert second.call("get", path="s1") and second.call("get", path=f"s{most}")


def test_too_long_a_private_file_is_shown_but_not_copied(start_daemon, tmp_path, png):
    most, picture = constant("MAX_COPIED_GIB"), png(solid(1, 1, (255, 0, 0)))
    os.truncate(picture, (most << 30) + 1)
    daemon = start_daemon("--state-dir", tmp_path / "state",
                          env={"RUNTIME_DIRECTORY": str(tmp_path)})
    with open(picture) as file:
        daemon.call("show", descriptors=[file.fileno()], files=["/private"], image="/private")
    wait_until(lambda: f"at most {most} GiB" in daemon.log(), "the complaint")
    assert not os.listdir(tmp_path / "state/copies")


def anonymous_megabytes(daemon):
    with open(f"/proc/{daemon.process.pid}/statm") as statm:
        _, resident, shared, *_ = map(int, statm.read().split())
    return (resident - shared) * os.sysconf("SC_PAGESIZE") >> 20


def test_daemon_over_its_memory_budget_takes_no_more_but_goes_on(start_daemon, png, tmp_path):
    plain = start_daemon(env=NO_QUARANTINE)
    plain.show_stage()
    plain.screenshot()
    budget = anonymous_megabytes(plain) + 56
    daemon = start_daemon("--memory-budget", budget, env=NO_QUARANTINE)
    level = tiled.save(tmp_path / "map.tmj", tiled.level(tiled.layer([[1]])))
    daemon.show_stage({"type": "rect", "width": 9, "height": 9}, {"type": "text"})
    picture = png(solid(2048, 2048, (1, 2, 3)))

    def add_picture(index):
        os.utime(picture, (index, index))
        return daemon.reply(daemon.send("add", path=f"s/p{index}", type="sprite", image=picture,
                                        visible=False))

    count = next(index for index in range(8) if "error" in add_picture(index))
    assert count >= 2

    def fill(index):
        return daemon.reply(daemon.send("add", path=f"s/g{index}", type="group", visible=False,
                                        children=many(2000, type="group")))

    refusal = next(reply["error"] for reply in map(fill, range(90)) if "error" in reply)
    assert f"at most {budget} MB of memory" in refusal["message"]
    assert anonymous_megabytes(daemon) < budget + 24
    daemon.call("set", path="s/n0", x=100)
    daemon.call("set", path="s/n1", text="Still here", y=100)
    assert tuple(daemon.screenshot()[4, 104]) == (255, 255, 255)

    daemon.call("batch", requests=[call("remove", path=f"s/p{i}") for i in range(count)])
    assert "result" in add_picture(99)
    daemon.call("add", path="s/map", **tiled.tilemap(level))
