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
from harness import BUILD, PATIENCE, SOURCE
from stand_in import StandIn

ODD_NAME = "odd $(touch ran) `touch ran` it's"


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A daemon with objects, and a working folder with files."""
    folder = tmp_path_factory.mktemp("studio")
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


def complete(studio, line, **env):
    output = subprocess.check_output(
        [BUILD / "scanstage", "--complete", f"scanstage {line}", " \"'=:"], cwd=studio.folder,
        env={**studio.env, **env}, text=True, timeout=PATIENCE)
    return sorted(output.splitlines()[1:])


@pytest.mark.parametrize("line, choices", [
    ("--json re", "record release remove"),
    ("record --s", "--seconds --shrink --socket"),
    ("record --output ", "main"),
    ("help spr", "sprite"),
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
    ("events key b", "button"),
    ("subscribe events=key,b", "key,button"),
    ("power o", "off on"),
    ("--socket absent show t", "tiger.png"),
    ("--socket=absent set title/hero image=t", "tiger.png"),
])
def test_choices(studio, line, choices):
    assert complete(studio, line) == choices.split()


def test_the_same_commands_are_known_with_no_daemon(studio):
    methods = studio.daemon.call("describe")["methods"]
    commands = sorted([*methods, "events", "help", "record", "run"])
    assert complete(studio, "") == commands
    assert complete(studio, "--socket absent ") == commands


def test_a_daemon_that_does_not_answer_is_left(studio):
    with socket.socket(socket.AF_UNIX) as mute:
        mute.bind(str(path := studio.daemon.socket_path.with_name("mute")))
        mute.listen()
        assert complete(studio, f"--socket {path} sho") == ["show"]


@pytest.mark.parametrize("state, choices", [("listening", []), ("running", ["zap"])])
def test_a_service_that_is_not_running_is_not_started(studio, tmp_path, state, choices):
    with StandIn({"methods": {"zap": {}, "z;ap": {}}}) as server:
        (tmp_path / "systemctl").write_text(
            f"#!/bin/sh\necho 'Listen={server.socket_path} (Stream)'; echo SubState={state}\n")
        (tmp_path / "systemctl").chmod(0o755)
        assert complete(studio, "z", SCANSTAGE_SOCKET=str(server.socket_path),
                        PATH=f"{tmp_path}:{os.environ['PATH']}") == choices


def type_into_bash(studio, lines):
    """The words that each line has become. Ctrl+A puts a printer before it."""
    ours, theirs = pty.openpty()
    keys = f"source {shlex.quote(str(SOURCE))}/data/completion/scanstage\n"
    keys += """say() { printf '"%s",' "${@:2}"; echo; } >>.said\n"""
    keys += "".join(f"scanstage {line}\x01say \n" for line in lines) + "exit\n"
    with subprocess.Popen(["bash", "--norc", "-i"], stdin=theirs, stdout=theirs, stderr=theirs,
                          cwd=studio.folder, env=studio.env, start_new_session=True) as bash:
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
    said = (studio.folder / ".said").read_text()
    return [json.loads(f"[{line[:-1]}]") for line in said.splitlines()]


def test_bash_inserts_names_as_text(studio):
    lines = {
        "sho\ttig\ttr\tir\t": ["show", "tiger.png", "transition=iris"],
        "remove ti\t/o\t": ["remove", f"title/{ODD_NAME}"],
        'remove "title/o\t': ["remove", f"title/{ODD_NAME}"],
        "remove 'title/o\t": ["remove", f"title/{ODD_NAME}"],
        "remove title/x\t`\t": ["remove", "title/x`>ran`"],
        'remove "title/x\\`\t': ["remove", "title/x`>ran`"],
        "remove title/x\t;\t": ["remove", "title/x;>ran!!"],
        'remove "title/x;\t': ["remove", "title/x;>ran!!"],
        "show $HOME/tig\t": ["show", f"{studio.folder}/tiger.png"],
        "show image=a\tmy\\ \t": ["show", "image=art/my hero.png"],
        "show ~/tig\t": ["show", f"{studio.folder}/tiger.png"],
        "run -- mkfif\ttig\t": ["run", "--", "mkfifo", "tiger.png"],
    }
    assert type_into_bash(studio, lines) == list(lines.values())
    assert not (studio.folder / "ran").exists()
