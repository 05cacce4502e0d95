"""Clients hand a sound or a video over by itself, and not with its folder."""

import os

import pytest

from command import Shell
from fake_daemon import FakeDaemon

import scanstage

WAV, MP4 = b"RIFF\x24\x08\0\0WAVE", b"\0\0\0\x18ftypisom"


@pytest.fixture
def fake(shared_daemon, tmp_path, monkeypatch):
    for name, data in {"coin.wav": WAV, "clip.mp4": MP4, "clip.json": MP4, "s.json": b"{}"}.items():
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    with FakeDaemon(shared_daemon.call("describe")) as server:
        yield server


@pytest.mark.parametrize("method, params, handed", [
    ("play", {"file": "coin.wav"}, ["coin.wav"]),
    ("add", {"path": "s/v", "type": "video", "file": "clip.mp4"}, ["clip.mp4"]),
    ("set", {"path": "s/v", "file": "clip.json"}, ["clip.json"]),
    ("load", {"file": "s.json"}, ["s.json", "."]),
])
def test_only_a_text_brings_its_folder(fake, tmp_path, method, params, handed):
    expected = [os.path.abspath(name) for name in handed]
    Shell(fake.socket_path, tmp_path)(method, *(f"{key}={value}" for key, value in params.items()))
    assert fake.params["files"] == expected
    fake.answer = lambda request: [{"id": request["id"], "result": {"instance": "one"}}]
    with scanstage.connect(fake.socket_path) as display:
        display.call(method, **params)
    assert fake.params["files"] == expected


def test_bare_words(fake, tmp_path):
    shell = Shell(fake.socket_path, tmp_path)
    shell("play", "coin.wav")
    assert fake.params["file"] == str(tmp_path / "coin.wav")
    shell("show", "in-the-assets.mp4")
    assert fake.params == {"image": "in-the-assets.mp4"}
    shell("playlist", "clip.mp4")
    assert fake.params["items"] == [{"image": str(tmp_path / "clip.mp4")}]
