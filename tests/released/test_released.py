"""Plays the release's files and programs on its own daemon and on this one, and compares."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

import changes
import harness
import plays
import release
from release import NEW, OLD


@pytest.fixture(scope="module", autouse=True)
def built():
    if reason := release.obstacle():
        pytest.skip(reason)
    release.build()


def same_folder_each_time(*arguments):
    """The logo shows the socket's path."""
    folder = Path(tempfile.gettempdir(), f"scanstage-released-{os.getpid()}")
    folder.mkdir(0o700)
    return str(folder)


class Run:
    """One play, on one version's daemon and with one version's clients."""

    def __init__(self, server, clients, folder):
        self.server, self.clients, self.folder = server, clients, folder
        self.daemon = None
        self.pictures = {}

    def start(self, *flags, env=None):
        self.stop()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tempfile, "mkdtemp", same_folder_each_time)
            if self.server is OLD:
                patch.delitem(harness.DEFAULT_FLAGS, "--audio")
            self.daemon = harness.Daemon(*flags, env=env,
                                         program=[self.server.build / "scanstaged"])
        return self.daemon

    def stop(self):
        daemon, self.daemon = self.daemon, None
        if daemon:
            daemon.finish()

    def options(self):
        return {"cwd": self.folder,
                "env": {**os.environ, **self.clients.environment, "HOME": str(self.folder),
                        "SCANSTAGE_SOCKET": str(self.daemon.socket_path)}}

    def program(self, *words):
        subprocess.run(words, check=True, timeout=10 * harness.PATIENCE, **self.options())

    def watch(self, name, *steps):
        """Takes a picture after each of these steps of the clock."""
        for number, ms in enumerate(steps):
            self.daemon.call("step", ms=ms)
            self.pictures[f"{name}-{number}"] = self.daemon.screenshot()


def pictures_of(play, server, clients):
    with tempfile.TemporaryDirectory() as folder:
        run = Run(server, clients, Path(folder))
        try:
            play(run)
        finally:
            run.stop()
    return run.pictures


def compare(play, before, after, record_property):
    assert list(after) == list(before)
    differing = [name for name in before if (before[name] != after[name]).any()]
    record_property("pictures", (len(before), len(differing)))
    for name in differing:
        if not changes.explains(f"{play.__name__}/{name}", before[name], after[name]):
            print("The changelog does not explain the picture", name)
            harness.assert_same_picture(after[name], before[name])


@pytest.mark.parametrize("play", plays.WITHOUT_CLIENTS)
def test_files_look_the_same(play, record_property):
    compare(play, pictures_of(play, OLD, OLD), pictures_of(play, NEW, OLD), record_property)


@pytest.mark.parametrize("play", plays.WITH_CLIENTS)
def test_programs_look_the_same_with_either_command_module_and_library(play, record_property):
    before = pictures_of(play, OLD, OLD)
    for clients in OLD, NEW:
        compare(play, before, pictures_of(play, NEW, clients), record_property)


def test_the_transition_library_draws_the_same(tmp_path):
    source = Path(shutil.copy(Path(__file__).with_name("transitions.c"), tmp_path))
    program = release.compile_program(source, "scanstage-transition")

    def hashes(version):
        lines = subprocess.check_output([program], env=version.environment, text=True).splitlines()
        return dict(line.split() for line in lines)

    before, after = hashes(OLD), hashes(NEW)
    assert len(before) == 30
    assert [name for name in before if before[name] != after[name]] == ["wipe-plain-0.5"], (
        changes.WIPE)


@pytest.mark.parametrize("row", sorted({changes.FONTS, *(each.row for each in changes.CHANGES)}))
def test_the_changelog_has_the_upgrade_step(row):
    assert changes.is_listed(row)
