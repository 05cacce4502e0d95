"""Drives src/media through tests/media/driver.c, with no daemon around it."""

import itertools
import json
import shutil
import subprocess

import numpy as np
from clips import number_in
from harness import BUILD, PATIENCE, assert_no_fault
from process import children

SECOND = 10**9
RATE = 48000
HELPER = "scanstage-media"
DRIVER = BUILD / "tests/media/driver"


class MediaError(Exception):
    pass


def decoders_of(pid):
    return [child for helper in children(pid) for child in children(helper)]


class Driver:
    """It runs in `folder`, beside `helper`."""

    def __init__(self, folder, helper=BUILD / HELPER, env=None):
        program = shutil.copy(DRIVER, folder)
        (folder / HELPER).symlink_to(helper)
        self.log = folder / "log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen([program], stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE, stderr=log, env=env)
        self.pid = self.process.pid
        self._numbers = itertools.count()

    def ask(self, *words):
        self.process.stdin.write(" ".join(map(str, words)).encode() + b"\n")
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        assert line, self.log.read_text()
        answer = json.loads(line)
        if "error" in answer:
            raise MediaError(answer["error"])
        answer["data"] = self.process.stdout.read(answer.get("bytes", 0))
        return answer

    def open(self, path, kind="video"):
        return Media(self, next(self._numbers), kind, path)

    def finish(self):
        self.process.communicate(timeout=PATIENCE)
        assert_no_fault(self.log.read_text())
        assert self.process.returncode == 0


class Media:
    def __init__(self, driver, number, kind, path):
        self._ask = lambda verb, *words: driver.ask(verb, number, *words)
        info = self._ask(kind, path)
        self.duration, self.has_sound = info["duration"], bool(info["has_sound"])
        self.size = tuple(info["size"])
        self.until = None

    def luma(self, position, waits=True):
        """The first plane of the frame at `position`. If it is late, maybe an earlier or None."""
        frame = self._ask("frame", round(position), int(waits))
        if not frame["data"]:
            return None
        self.until = frame["until"]
        (width, height), stride = frame["size"], frame["stride"]
        plane = np.frombuffer(frame["data"], np.uint8, stride * height)
        return plane.reshape(height, stride)[:, :width]

    def number(self, position):
        return number_in(self.luma(position))

    def samples(self, position=0, loops=False, most=10 * RATE):
        data = self._ask("samples", round(position), int(loops), 4 * most)["data"]
        return np.frombuffer(data, "<i2").reshape(-1, 2).astype(int)

    def rest(self):
        self._ask("rest")

    def close(self):
        self._ask("close")
