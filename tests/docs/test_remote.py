"""The recipes of docs/kiosk.md, against an sshd and a broker of the test's own."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import BUILD, PATIENCE, SOURCE, solid, wait_until, write_png
from nodes import BLUE, GREEN, RED

PAGE = (SOURCE / "docs/kiosk.md").read_text()
SERVERS = "/usr/sbin:/usr/bin"
PAYLOADS = ["plain", "it's \"quoted\" \\n", "two\nlines\n", "$(touch ran) `touch ran` {x} %s *",
            "key=value", "a:=1", "--help", "-n", " 007 ", "null", "é \U0001f600", ""]


def program(name):
    return shutil.which(name, path=SERVERS) or pytest.skip(f"needs {name}")


class Computers:
    """One folder stands for both, and the page's paths lead into it."""

    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.socket = folder / "socket"
        self.env = {**os.environ, "HOME": str(folder), "SHELL": "/bin/sh",
                    "XDG_CONFIG_HOME": str(folder),
                    "PATH": f"{folder}:{BUILD}:{os.environ['PATH']}",
                    "SCANSTAGE_SOCKET": str(self.socket)}

    def serve(self, daemon):
        self.socket.unlink(missing_ok=True)
        self.socket.symlink_to(daemon.socket_path)

    def recipe(self, word):
        [block] = [block for block in re.findall(r"^```(?:ba)?sh\n(.*?)^```", PAGE, re.M | re.S)
                   if word in block]
        return (block.replace("/srv/photos", f"{self.folder}/srv")
                .replace("/run/scanstage/socket", str(self.socket))
                .replace("-h homeassistant.local", f"--unix {self.folder}/broker"))

    def run(self, script):
        # Not to a pipe, which an ssh in the background would hold open.
        with tempfile.TemporaryFile("w+") as log:
            status = subprocess.run(["bash", "-ec", script], cwd=self.folder, env=self.env,
                                    stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                    timeout=PATIENCE).returncode
            log.seek(0)
            return status, log.read()

    def log(self):
        """What the servers and the bridge have said."""
        (self.folder / "log").touch()
        return (self.folder / "log").read_text(errors="replace")

    def succeed(self, script):
        status, output = self.run(script)
        assert status == 0, output + self.log()

    def start(self, *command):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(command, cwd=self.folder, env=self.env, stderr=log,
                                       start_new_session=True)
        self._stack.callback(self.stop, process)
        return process

    @staticmethod
    def stop(process):
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def set_up_ssh(self):
        """ssh starts an sshd of its own through a pipe, so nothing listens."""
        folder = self.folder
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", 0o755, exist_ok=True)  # which root's sshd insists on
        for key in ("host", "user"):
            subprocess.run([program("ssh-keygen"), "-qN", "", "-t", "ed25519", "-f", folder / key],
                           check=True)
        # It has users of its own, since ours may have no shell.
        (folder / "passwd").write_text(f"shop:x:{os.geteuid()}:{os.getegid()}::{folder}:/bin/sh\n"
                                       "sshd:x:65534:65534::/run/sshd:/bin/false\n")
        (folder / "group").write_text(f"shop:x:{os.getegid()}:\n")
        (folder / "known").write_text("kiosk " + (folder / "host.pub").read_text())
        (folder / "sshd.conf").write_text(
            f"HostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\nStrictModes no\n"
            f"SetEnv PATH={BUILD}:/usr/bin:/bin SCANSTAGE_SOCKET={self.socket}\n")
        (folder / "ssh.conf").write_text(
            f"ProxyCommand env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD={folder}/passwd "
            f"NSS_WRAPPER_GROUP={folder}/group "
            f"{program('sshd')} -i -E {folder}/log -f {folder}/sshd.conf\nUser shop\n"
            f"IdentityFile {folder}/user\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
            f"UserKnownHostsFile {folder}/known\nKexAlgorithms curve25519-sha256\n"
            f"ControlMaster auto\nControlPath {folder}/control\n")
        (folder / "ssh").write_text(f'#!/bin/sh\nexec {program("ssh")} -F {folder}/ssh.conf "$@"\n')
        (folder / "ssh").chmod(0o755)
        self._stack.callback(self.run, "ssh -O exit kiosk")


@pytest.fixture
def computers(daemon):
    # Not the test's own folder, whose name may be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="scanstage-") as name, contextlib.ExitStack() as stack:
        made = Computers(Path(name), stack)
        made.serve(daemon)
        for folder in ("srv", "photos"):
            (made.folder / folder).mkdir()
        yield made


def middle(daemon):
    return tuple(daemon.screenshot()[120, 160])


def test_rsync_into_a_playing_folder(daemon, computers):
    def shows(color):
        daemon.call("step", ms=10_000)
        return middle(daemon) == color

    program("rsync")
    computers.set_up_ssh()
    computers.succeed(computers.recipe("scanstage playlist"))
    for name, color in (("a.png", RED), ("b c.png", GREEN)):
        picture = Path(write_png(computers.folder / "photos" / name, solid(4, 3, color)))
        picture.chmod(0o600)
        computers.succeed(computers.recipe("rsync"))
        [copy] = (computers.folder / "srv").iterdir()
        assert (copy.name, copy.stat().st_mode & 0o777) == (name, 0o644)
        wait_until(lambda: shows(color), name)
        picture.unlink()


def test_the_command_and_python_through_ssh(daemon, computers):
    folder = computers.folder
    computers.set_up_ssh()
    write_png(folder / "srv/bread.png", solid(4, 3, RED))
    computers.succeed(computers.recipe("ssh -fN"))
    assert daemon.call("vars")["news"] == "Closed on Monday"
    assert tuple(np.array(Image.open(folder / "kiosk.png").convert("RGB"))[120, 160]) == RED
    computers.succeed(computers.recipe('ssh kiosk "'))
    assert daemon.call("vars")["news"] == "Open until 8"

    computers.env.update(SCANSTAGE_SOCKET=str(folder / "kiosk.sock"),
                         PYTHONPATH=str(SOURCE / "src/client/python"))
    write_png(folder / "srv/blue.png", solid(4, 3, BLUE))
    show = f"{sys.executable} -Bc 'import scanstage; scanstage.connect().show(image=\"%s\")'"
    computers.succeed(show % (folder / "srv/blue.png"))
    assert middle(daemon) == BLUE
    # It opens for the clients and not for the daemon, as a picture on another computer would.
    for script in ("scanstage show /dev/fd/200", show % "/dev/fd/200"):
        status, output = computers.run(f"{script} 200<srv/bread.png")
        assert status == 1 and "files must be on the daemon's computer" in output


def test_mqtt_messages_stay_text_through_restarts(daemon, start_daemon, computers):
    folder = computers.folder
    (folder / "broker.conf").write_text(
        f"listener 0 {folder}/broker\nallow_anonymous true\nuser root\n")  # if we are

    def publish(payload):
        return subprocess.run([program("mosquitto_pub"), "--unix", folder / "broker",
                               "-r", "-q", "1", "-t", "kiosk/news", "-m", payload],
                              env=computers.env, capture_output=True).returncode == 0

    def start_broker(payload):
        process = computers.start(program("mosquitto"), "-c", "broker.conf")
        wait_until(lambda: publish(payload), "the broker")
        return process

    def await_news(daemon, payload):
        wait_until(lambda: daemon.call("vars").get("news") == payload, repr(payload))

    broker = start_broker("retained")
    computers.start("bash", "-c", computers.recipe("mosquitto_sub"))
    await_news(daemon, "retained")
    assert publish(b"\xff") and publish("x" * 5000)
    for payload in PAYLOADS:
        assert publish(payload)
        await_news(daemon, payload)
    assert list(daemon.call("vars")) == ["news"] and not (folder / "ran").exists()

    computers.socket.unlink()
    assert publish("while it was away")
    wait_until(lambda: "cannot reach" in computers.log(), "a try")
    computers.stop(broker)
    second = start_daemon()
    computers.serve(second)
    await_news(second, "while it was away")
    start_broker("from a new broker")
    await_news(second, "from a new broker")
