"""A daemon and a client that run as two users, neither of whom may read the other's files."""

import glob
import json
import os
import subprocess
import tempfile
from pathlib import Path

import harness
from harness import PATIENCE, solid, wait_until

SERVICE, PLAYER, STRANGER, GROUP = 65534, 41001, 41002, 65534


def as_user(uid):
    return {"user": uid, "group": GROUP, "extra_groups": []}


class Service(harness.Daemon):
    def __init__(self, public, *flags, env=None):
        self._folder = tempfile.TemporaryDirectory(prefix="scanstage-")
        self._log_path = Path(self._folder.name, "log")
        self._others = []
        self.socket_path = Path(self._folder.name, "socket")
        os.chown(self._folder.name, SERVICE, GROUP)
        os.chmod(self._folder.name, 0o755)
        flags = harness.daemon_command("--socket", self.socket_path, *flags)[1:]
        with self._log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [public / "scanstaged", *flags], cwd="/", stdout=log, stderr=log,
                env={**harness.daemon_environment(), "MESA_SHADER_CACHE_DISABLE": "true",
                     **(env or {})},
                **as_user(SERVICE))
        wait_until(self._try_connecting, "the daemon's socket")


class Home:
    def __init__(self, public, socket_path):
        self.public, self.socket_path = public, socket_path
        self.path = Path(tempfile.mkdtemp(dir=public))
        os.chown(self.path, PLAYER, GROUP)

    def save(self, name, content):
        """As an editor does under umask 077. A list is a picture's colour."""
        path = self.path / name
        for folder in reversed(path.parents):
            if not folder.exists():
                folder.mkdir(0o700)
                os.chown(folder, PLAYER, GROUP)
        draft = path.with_name("draft")
        if isinstance(content, list):
            harness.write_png(draft, solid(1, 1, content))
        else:
            draft.write_text(content if isinstance(content, str) else json.dumps(content))
        draft.chmod(0o600)
        os.chown(draft, PLAYER, GROUP)
        return str(draft.replace(path))

    def start(self, program, *words):
        return subprocess.Popen(
            [self.public / program, *words], cwd=self.path, text=True, **as_user(PLAYER),
            env={**os.environ, "SCANSTAGE_SOCKET": str(self.socket_path),
                 "XDG_RUNTIME_DIR": str(self.path), "LD_LIBRARY_PATH": str(self.public)},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *words, status=0):
        process = self.start("scanstage", *words)
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == status, errors
        return errors

    def file_servers(self):
        """The commands run in this home that are still there."""
        mark = f"XDG_RUNTIME_DIR={self.path}\0"
        # Only its own user may read a process's environment without CAP_SYS_PTRACE.
        found = subprocess.run(
            ["grep", "-lsxzF", mark[:-1], *glob.glob("/proc/[0-9]*/environ")],
            capture_output=True, text=True, **as_user(PLAYER))
        return [int(line.split("/")[2]) for line in found.stdout.split()]

    def save_paged_atlas(self, color):
        """Its frame "b" is in `1.png`, which no file names. Returns a stage that shows that."""
        dot = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}
        self.save("art/0.png", [0, 0, 0])
        self.save("art/1.png", color)
        self.save("art/1.json", {"frames": {"b": dot}})
        self.save("art/0.json", {"frames": {"a": dot},
                                 "meta": {"image": "0.png", "related_multi_packs": ["1.json"]}})
        return self.save("s.json", {"children": [
            {"name": "a", "type": "sprite", "atlas": "art/0.json", "frame": "b"}]})
