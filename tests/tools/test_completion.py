"""The bash completion: what the command offers, and what a real bash makes of it."""

import json
import os
import pty
import select
import shlex
import socket
import subprocess
import types

import pytest

import harness
from fake_daemon import FakeDaemon
from harness import BUILD, PATIENCE, SOURCE

ODD_NAME = "odd $(touch ran) `touch ran` it's"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """A daemon with objects, and a working folder with files."""
    folder = tmp_path_factory.mktemp("session")
    (folder / "art").mkdir()
    for name in ("art/my hero.png", "tiger.png", ".hidden"):
        (folder / name).touch()
    daemon = harness.Daemon()
    daemon.show_stage({"name": "hero", "type": "rect"}, {"name": "hud", "type": "group"},
                      {"name": ODD_NAME, "type": "group"}, {"name": "x`>ran`", "type": "group"},
                      {"name": "x;>ran!!", "type": "group"}, path="title")
    env = {**os.environ, "SCANSTAGE_SOCKET": str(daemon.socket_path), "HOME": str(folder),
           "PATH": f"{BUILD}:{os.environ['PATH']}", "TERM": "dumb", "INPUTRC": os.devnull}
    yield types.SimpleNamespace(daemon=daemon, folder=folder, env=env)
    daemon.finish()


def complete(session, line, **env):
    output = subprocess.check_output(
        [BUILD / "scanstage", "--complete", f"scanstage {line}", " \"'=:"], cwd=session.folder,
        env={**session.env, **env}, text=True, timeout=PATIENCE)
    return sorted(output.splitlines()[1:])


@pytest.mark.parametrize("line, choices", [
    ("--json re", "record release remove reset"),
    ("record --s", "--seconds --shrink --socket"),
    ("record --output ", "main"),
    ("help spr", "sprite"),
    ("fe", "feed"),
    ("feed --r", "--rate"),
    ("feed title/he", "title/hero"),
    ("feed title/tv 320x240 rgb5", "rgb565 rgb565le"),
    ("feed title/tv 320x240 nv12 yuv_matrix=bt7", "bt709"),
    ("play ti", "tiger.png"),
    ("show ti", "tiger.png title"),
    ("show tiger.png tr", "transition="),
    ("show title transition=f", "fade fizzle"),
    ("show title transition.wipe=n", "ne_sw nw_se"),
    ("show title wait=", "false true"),
    ("show image=", "art tiger.png"),
    ("set title/h", "title/hero title/hud"),
    ("set title/hero wi", "width="),
    ("set title/hud wi", ""),
    ("get title/hero co", "color"),
    ("add title/x ti", "tilemap tint_pulse"),
    ("add title/x sprite im", "image="),
    ("animate title/hero to.al", "to.alpha="),
    ("events key but", "button"),
    ("subscribe events=key,but", "key,button"),
    ("power o", "off on"),
    ("--socket absent show t", "tiger.png"),
    ("--socket=absent set title/hero image=t", "tiger.png"),
])
def test_choices(session, line, choices):
    assert complete(session, line) == choices.split()


def test_the_same_commands_are_known_with_no_daemon(session):
    methods = session.daemon.call("describe")["methods"]
    commands = sorted([*methods, "events", "feed", "help", "marquee", "record", "run"])
    assert complete(session, "") == commands
    assert complete(session, "--socket absent ") == commands


def test_a_daemon_that_does_not_answer_is_left(session):
    with socket.socket(socket.AF_UNIX) as mute:
        mute.bind(str(path := session.daemon.socket_path.with_name("mute")))
        mute.listen()
        assert complete(session, f"--socket {path} sho") == ["show"]


@pytest.mark.parametrize("state, choices", [("listening", []), ("running", ["zap"])])
def test_a_service_that_is_not_running_is_not_started(session, tmp_path, state, choices):
    with FakeDaemon({"methods": {"zap": {}, "z;ap": {}}}) as server:
        (tmp_path / "systemctl").write_text(
            f"#!/bin/sh\necho 'Listen={server.socket_path} (Stream)'; echo SubState={state}\n")
        (tmp_path / "systemctl").chmod(0o755)
        assert complete(session, "z", SCANSTAGE_SOCKET=str(server.socket_path),
                        PATH=f"{tmp_path}:{os.environ['PATH']}") == choices


def type_into_bash(session, lines):
    """The words that each line has become. Ctrl+A puts a printer before it."""
    ours, theirs = pty.openpty()
    keys = f"source {shlex.quote(str(SOURCE))}/data/completion/scanstage\n"
    keys += """say() { printf '"%s",' "${@:2}"; echo; } >>.said\n"""
    keys += "".join(f"scanstage {line}\x01say \n" for line in lines) + "exit\n"
    with subprocess.Popen(["bash", "--norc", "-i"], stdin=theirs, stdout=theirs, stderr=theirs,
                          cwd=session.folder, env=session.env, start_new_session=True) as bash:
        try:
            assert select.select([ours], [], [], PATIENCE)[0]
            os.write(ours, keys.encode())

            def has_ended():
                if select.select([ours], [], [], 0)[0]:
                    os.read(ours, 1 << 16)
                return bash.poll() is not None

            harness.wait_until(has_ended, "bash")
        finally:
            bash.kill()
            os.close(ours)
            os.close(theirs)
    said = (session.folder / ".said").read_text()
    return [json.loads(f"[{line[:-1]}]") for line in said.splitlines()]


def test_bash_inserts_names_as_text(session):
    lines = {
        "sho\ttig\ttr\tir\t": ["show", "tiger.png", "transition=iris"],
        "remove ti\t/o\t": ["remove", f"title/{ODD_NAME}"],
        'remove "title/o\t': ["remove", f"title/{ODD_NAME}"],
        "remove 'title/o\t": ["remove", f"title/{ODD_NAME}"],
        "remove title/x\t`\t": ["remove", "title/x`>ran`"],
        'remove "title/x\\`\t': ["remove", "title/x`>ran`"],
        "remove title/x\t;\t": ["remove", "title/x;>ran!!"],
        'remove "title/x;\t': ["remove", "title/x;>ran!!"],
        "show $HOME/tig\t": ["show", f"{session.folder}/tiger.png"],
        "show image=a\tmy\\ \t": ["show", "image=art/my hero.png"],
        "show ~/tig\t": ["show", f"{session.folder}/tiger.png"],
        "run -- mkfif\ttig\t": ["run", "--", "mkfifo", "tiger.png"],
    }
    assert type_into_bash(session, lines) == list(lines.values())
    assert not (session.folder / "ran").exists()
