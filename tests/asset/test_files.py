"""Requests that name files: paths, descriptors, order and what can go wrong."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import BUILD, PATIENCE, assert_same_picture, noise, wait_until, write_png
from nodes import WHITE, rect, sprite
from oracle import blend, screen

import scanstage

HERO = noise(16, 12)


@contextlib.contextmanager
def opened(*paths):
    descriptors = [os.open(path, os.O_RDONLY) for path in paths]
    try:
        yield descriptors
    finally:
        for descriptor in descriptors:
            os.close(descriptor)


def flip_a_byte(data):
    return data[:100] + bytes([data[100] ^ 0xFF]) + data[101:]


# name: (makes the file from a good one's bytes, a word that the error must have)
BAD_FILES = {
    "missing": (lambda path, good: None, "no such file"),
    "empty": (lambda path, good: path.write_bytes(b""), "empty"),
    "text": (lambda path, good: path.write_text("This is no picture at all."), "png"),
    "cut short": (lambda path, good: path.write_bytes(good[:len(good) // 2]), "png"),
    "damaged": (lambda path, good: path.write_bytes(flip_a_byte(good)), "png"),
    "folder": (lambda path, good: path.mkdir(), "file"),
    "pipe": (lambda path, good: os.mkfifo(path), "file"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_bad_file_is_named_and_changes_nothing(daemon, png, tmp_path, fault):
    good, bad = png(HERO), tmp_path / "bad"
    make, cause = BAD_FILES[fault]
    make(bad, Path(good).read_bytes())
    daemon.show_stage(sprite(good, 5, 5))
    before = daemon.call("get", path="s/n0")

    for message in (
        daemon.refused("add", path="s/new", **sprite(bad)),
        daemon.refused("add", path="s/n0", **sprite(bad)),
        daemon.refused("set", path="s/n0", x=50, image=bad),
        daemon.refused("show", image=bad),
    ):
        assert str(bad) in message
        assert cause in message.replace(str(bad), "").lower()
    daemon.refused("get", path="s/new")
    assert daemon.call("get", path="s/n0") == before
    assert_same_picture(daemon.screenshot(), screen((5, 5, HERO)))


def test_any_file_name_will_do(daemon, png):
    daemon.show_stage(sprite(png(HERO, 'h\u00e9ros "1" %s.JPG')))
    assert_same_picture(daemon.screenshot(), screen((0, 0, HERO)))


def test_descriptors_stand_for_the_files_in_order(daemon, png, tmp_path):
    other = noise(8, 8, seed=2)
    names = [str(tmp_path / "private" / name) for name in ("a.png", "b.png")]
    with opened(png(HERO), png(other)) as descriptors:
        daemon.show_stage(sprite(names[1], 40), sprite(names[0]),
                          files=names, descriptors=descriptors)
    assert_same_picture(daemon.screenshot(), screen((0, 0, HERO), (40, 0, other)))


def test_descriptor_stands_for_a_folder(daemon, png, tmp_path):
    (tmp_path / "art/people").mkdir(parents=True)
    png(HERO, "art/people/hero.png")
    with opened(tmp_path / "art") as descriptors:
        daemon.show_stage(sprite(tmp_path / "private/people/hero.png"),
                          files=[tmp_path / "private"], descriptors=descriptors)
    assert_same_picture(daemon.screenshot(), screen((0, 0, HERO)))


def test_descriptor_serves_only_its_own_request(daemon, png, tmp_path):
    name = str(tmp_path / "private.png")
    with opened(png(HERO)) as descriptors:
        daemon.show_stage(sprite(name), files=[name], descriptors=descriptors)
    assert name in daemon.refused("add", path="s/again", **sprite(name))


def test_descriptors_of_requests_in_a_queue_stay_apart(daemon, png, tmp_path):
    name = str(tmp_path / "private.png")
    pictures = [noise(8, 8, seed) for seed in range(10)]
    daemon.show_stage()
    for i, picture in enumerate(pictures):
        with opened(png(picture)) as descriptors:
            daemon.send("add", path=f"s/n{i}", **sprite(name, 10 * i),
                        files=[name], descriptors=descriptors)
    expected = screen(*[(10 * i, 0, picture) for i, picture in enumerate(pictures)])
    assert_same_picture(daemon.screenshot(), expected)


def test_files_without_their_descriptors(daemon, png):
    path = png(HERO)
    assert "descriptor" in daemon.refused("show", image=path, files=[path])


def test_descriptors_are_closed_whatever_becomes_of_the_request(daemon, png):
    path = png(HERO)
    daemon.show_stage(sprite(path))
    daemon.sync()
    before = daemon.open_descriptors()
    with opened(path) as descriptors:
        daemon.call("set", path="s/n0", image=path, files=[path], descriptors=descriptors)
        daemon.refused("set", path="s/gone", image=path, files=[path], descriptors=descriptors)
        daemon.call("stats", descriptors=descriptors)
        daemon.write("not JSON\n", descriptors)
        assert "error" in daemon.read()
    wait_until(lambda: daemon.open_descriptors() == before, "the descriptors to be closed")


def test_changed_file_is_read_again_and_old_users_keep_theirs(daemon, png):
    path, newer = png(HERO, "hero.png"), noise(16, 12, seed=2)
    daemon.show_stage(sprite(path))
    png(newer, "hero.png")
    os.utime(path, (1, 1))
    daemon.call("add", path="s/new", **sprite(path, 40))
    assert_same_picture(daemon.screenshot(), screen((0, 0, HERO), (40, 0, newer)))


def test_later_requests_wait_for_one_that_is_decoding(daemon, png):
    picture = noise(1000, 1000)
    daemon.show_stage()
    sent = [
        daemon.send("add", path="s/big", **sprite(png(picture))),
        daemon.send("set", path="s/big", x=-7),
        daemon.send("add", path="s/top", **rect(0, 0, 5, 5, WHITE)),
    ]
    replies = [daemon.read() for _ in sent]
    assert [(reply["id"], reply.get("result")) for reply in replies] == [(i, {}) for i in sent]
    assert_same_picture(daemon.screenshot(), screen((-7, 0, picture), (0, 0, 5, 5, WHITE)))


def test_other_peoples_pngs_reach_the_screen(daemon, corpus):
    answers = sorted((corpus / "png").glob("bas*.rgba"))
    assert answers
    for answer in answers:
        pixels = np.fromfile(answer, np.uint8).reshape(32, 32, 4)
        daemon.show_stage(sprite(answer.with_suffix(".png")), background="#fff")
        expected = blend("normal", WHITE, pixels[..., :3], pixels[..., 3:] / 255)
        assert_same_picture(daemon.screenshot()[:32, :32], expected, tolerance=2)


LDTK = {"__header__": {"fileType": "LDtk Project JSON", "app": "LDtk"}, "levels": []}
EDITOR_FILES = [
    (json.dumps(LDTK, indent="\t").encode(), "LDtk", "export to Tiled"),
    (b'{"jsonVersion":"0.6.2","defs":{},"levels":[]}', "LDtk", "export to Tiled"),
    (b"\x80\0\0\0\xe0\xa5\1\0" + bytes(120), "Aseprite", "Export Sprite Sheet"),
]


@pytest.mark.parametrize("content, editor, export", EDITOR_FILES)
def test_an_editors_own_file_is_named_with_its_export(daemon, tmp_path, content, editor, export):
    path = tmp_path / "art"
    path.write_bytes(content)
    daemon.show_stage()
    for message in (daemon.refused("add", path="s/n", type="tilemap", map=path),
                    daemon.refused("add", path="s/n", type="sprite", atlas=path),
                    daemon.refused("add", path="s/n", type="sprite", image=path),
                    daemon.refused("show", image=path), daemon.refused("show", file=path),
                    daemon.refused("load", file=path), refusal(daemon, tmp_path, "show", "art")):
        assert f"{path}: it is an {editor}" in message and export in message, message


def refusal(daemon, folder, *words):
    done = subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, *words], cwd=folder,
                          capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    return done.stderr


def test_a_path_that_fails_only_by_its_spelling_says_so(daemon, tmp_path, monkeypatch):
    (tmp_path / "Art").mkdir()
    write_png(tmp_path / "Art/hero.png", HERO)
    monkeypatch.chdir(tmp_path)
    with scanstage.connect(daemon.socket_path) as display:
        for path, ending in [("Art/Hero.PNG", '"hero.png" only by letter case'),
                             ("art/hero.png", '"Art/hero.png" only by letter case'),
                             ("Art\\hero.png", '"Art/hero.png" only by backslashes'),
                             ("art\\hero.png", "only by letter case and backslashes"),
                             ("art/villain.png", "No such file or directory")]:
            with pytest.raises(scanstage.Refused) as caught:
                display.call("show", image=path)
            for message in (daemon.refused("show", image=tmp_path / path), caught.value.message,
                            refusal(daemon, tmp_path, "show", path).strip()):
                assert message.endswith(ending)
