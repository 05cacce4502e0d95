"""Does each action to a daemon and to the model, and compares the two."""

import contextlib
import functools
import json
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import ImageColor

import clips
import harness
from command import COMMAND, Shell
from dice import COLUMNS, ROWS, is_allowed
from model import CLIP_MS, FRAME_MS, SETTINGS, Model

EVENTS = ["playlist_item", "playlist_done", "push_started", "push_done", "push_expired",
          "push_dropped"]
TOLERANCE = 24  # for video. The colours are 85 apart


@functools.cache
def clip(first):
    with tempfile.TemporaryDirectory() as folder:
        return clips.make_clip(Path(folder, "clip.mp4"), frames=CLIP_MS // FRAME_MS, first=first,
                               size=(64, 48), rate=1000 // FRAME_MS).read_bytes()


def paint(cells, content, is_lit):
    if content.clip is not None:
        # In the dark nothing is decoded, so the frame is whichever was drawn last.
        cells[:] = clips.numbered(content.frame(), (COLUMNS, ROWS)) if is_lit else np.nan
    elif len(content.background) == len("#rrggbb"):
        cells[:] = ImageColor.getrgb(content.background)
    for rect in content.rects:
        cells[0, rect["x"]:rect["x"] + rect["width"]] = ImageColor.getrgb(rect["color"])


def describe(cells):
    def color(cell):
        return "?" if np.isnan(cell).any() else "#" + bytes(cell.astype(np.uint8)).hex()

    number = None if np.isnan(cells).any() else clips.number_in(cells)
    bars = dict.fromkeys(map(color, cells[0]))
    return (f"{color(cells[ROWS // 2, 0]) if number is None else f'frame {number}'}, "
            f"with {' '.join(bars)} along the top")


class Player:
    screens = {"main": ("headless", "64x48"), "side": ("headless", "32x24")}

    def __init__(self, folder, files, patience=harness.PATIENCE):
        self.folder, self.patience = folder, patience
        self.model = Model(files)
        self.daemon = self.program = None
        self.clients, self.pictures = {}, {}
        for name in "album", "spare", "run":
            (folder / name).mkdir()
        for file, data in files.items():
            self.write(file, data)
        (folder / "two.ini").write_text("".join(
            f"{'' if name == 'main' else f'[output {name}]'}\noutput = {connector}\nmode = {mode}\n"
            f"format = xrgb8888\nstage = {SETTINGS[name]}\n"
            for name, (connector, mode) in self.screens.items()))

    def play(self, actions):
        """Returns the actions that were done, and the fault that stopped them if one did."""
        self.done = []
        try:
            self.start()
            self.compare("restart")
            for action, params in actions:
                if is_allowed(self.model, action, params):
                    self.done.append((action, params))
                    self.do(action, params)
            self.stop()
        except (AssertionError, OSError) as fault:
            return self.done, f"{fault}" or "the daemon failed"
        finally:
            self.die("run")
            if self.daemon:
                with contextlib.suppress(AssertionError):
                    self.kill()
        return self.done, None

    def do(self, action, params):
        watchers = sum(map(len, self.model.watchers(params.get("file", "no file"))))
        transitions = [output.transition for output in self.model.outputs.values()]
        refusal = self.model.attempt(action, **params)
        if action in ("save", "delete"):
            self.change_file(watchers, **params)
        elif action in ("run", "die", "plug", "restart"):
            getattr(self, action)(**params)
        else:
            error = self.request(action, **params).get("error")
            assert bool(error) == bool(refusal), error or "it should have been refused"
        if action == "pop" and {"playlist_item", "push_dropped"} & {
                event[1] for event in self.model.events}:
            # What comes next has not been read ahead, and only a step waits for it.
            self.model.step(0)
            self.daemon.call("step", ms=0)
        self.compare(action, transitions)

    def request(self, method, client=None, owner=None, **params):
        connection = self.daemon
        if name := client or owner:
            connection = self.clients[name] = self.clients.get(name) or self.daemon.connect()
        if method == "add":
            params.update(type="stage", owned=bool(owner))
        if method == "release" and not client:
            connection = self.daemon.connect()
            reply = connection.reply(connection.send(method, detach=True, **params))
            connection.end_input()
            assert connection.read() is None
            return reply
        return connection.reply(connection.send(method, **params))

    def write(self, file, data):
        new = self.folder / "new"
        if isinstance(data, str):
            harness.write_png(new, harness.solid(64, 48, ImageColor.getrgb(data)))
        else:
            new.write_bytes(clip(data) if isinstance(data, int) else json.dumps(data).encode())
        new.rename(self.folder / file)

    def change_file(self, watchers, file, data=None):
        def reloads():
            return self.daemon.log().count(": reload")

        before = reloads()
        if data is None:
            (self.folder / file).unlink()
        else:
            self.write(file, data)
        self.until(lambda: None if reloads() >= before + watchers else "it was not read again")

    def run(self, output):
        self.program = subprocess.Popen(
            [COMMAND, "run", "--output", output, "--", "cat"], stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL, **Shell(self.folder / "socket", self.folder).options)

    def die(self, client):
        if client == "run" and self.program:
            self.program.kill()
            self.program.communicate()
            self.program = None
        elif client in self.clients:
            self.clients.pop(client).close()

    def flags(self, folder):
        seconds = self.model.now // 1000
        connector, mode = self.screens["main"]
        return ["--config", f"{folder}/two.ini", "--output", connector, "--mode", mode,
                "--assets", f"{folder}", "--state-dir", f"{folder}/state", "--clock", "manual",
                "--start-time", f"2027-03-01T12:{seconds // 60:02}:{seconds % 60:02}"]

    def start(self):
        self.daemon = harness.Daemon(*self.flags(self.folder),
                                     env={"RUNTIME_DIRECTORY": str(self.folder / "run")})
        self.daemon.call("subscribe", events=EVENTS)
        (self.folder / "socket").unlink(missing_ok=True)
        (self.folder / "socket").symlink_to(self.daemon.socket_path)

    def stop(self):
        daemon, self.daemon, self.clients = self.daemon, None, {}
        daemon.finish()

    def kill(self):
        daemon, self.daemon, self.clients = self.daemon, None, {}
        daemon.terminate(signal.SIGKILL)
        log = daemon.log()
        with contextlib.suppress(AssertionError):  # about its status
            daemon.finish()
        harness.assert_no_fault(log)

    def restart(self, down, kill=False):
        if kill:
            # Changes take a moment to be written, and this one comes after all the others.
            mark = f"mark {len(self.done)}."
            self.daemon.call("vars", mark=mark)
            self.until(lambda: None if mark in self.saved() else "the state was not saved")
            self.kill()
        else:
            self.stop()
        self.start()

    def saved(self):
        text = ""
        for path in self.folder / "state/state.json", *self.folder.glob("run/*/recent.json"):
            with contextlib.suppress(FileNotFoundError):
                text += path.read_text()
        return text

    def until(self, find_fault):
        deadline = time.monotonic() + self.patience
        while fault := find_fault():
            assert time.monotonic() < deadline, fault
            time.sleep(0.01)

    def compare(self, action, transitions=()):
        """A reply means that its request has taken effect. Anything else may take a moment."""
        starts = [output.name for output, old in zip(self.model.outputs.values(), transitions)
                  if output.transition is not old and action in ("show", "playlist", "push", "pop")]
        before = {name: self.pictures[name] for name in starts}
        if action in ("run", "die", "plug", "restart", "save", "remove", "acquire"):
            self.until(lambda: self.find_difference(before))
        else:
            assert not (fault := self.find_difference(before)), fault
        events = [(event["params"]["output"], event["method"],
                   event["params"].get("id", event["params"].get("index")))
                  for event in self.daemon.take_events()]
        expected, self.model.events = self.model.events, []
        # A restart is over before one can subscribe. What is due at a switch may begin, or not.
        if action != "restart" and "schedule_switched" not in [event[1] for event in expected]:
            assert sorted(events, key=str) == sorted(expected, key=str), f"{events}, not {expected}"

    def find_difference(self, before):
        model = self.model
        stages = sorted(stage["name"] for stage in self.daemon.call("tree")["objects"])
        if stages != sorted(model.stages):
            return f"the stages are {stages}, not {sorted(model.stages)}"
        rule = self.daemon.call("schedule")["rule"]
        if rule != (model.rule - 1 if model.rule else None):
            return f"the rule is {rule}"
        for told, output in zip(self.daemon.call("outputs")["outputs"], model.outputs.values()):
            expected = {"state": output.state(), "stage": output.stack[-1].stage,
                        "overlays": list(output.overlays) or None,
                        "queued": len(output.queue) or None}
            if (actual := {key: told.get(key) for key in expected}) != expected:
                return f"{output.name} is {actual}, not {expected}"
            cells, expected = self.look_at(output.name), self.expect(output, before)
            if (np.abs(cells - expected) > TOLERANCE).any():
                return f"{output.name} shows {describe(cells)}; not {describe(expected)}"
        return None

    def look_at(self, output):
        """The colour in the middle of each cell."""
        picture = self.daemon.screenshot(output=output)
        size = len(picture) // ROWS
        self.pictures[output] = picture[size // 2::size, size // 2::size].astype(float)
        return self.pictures[output]

    def expect(self, output, before):
        """A transition starts from the old picture. After that, only overlays are known."""
        cells = np.zeros((ROWS, COLUMNS, 3))
        if output.transition:
            cells[:] = before.get(output.name, np.nan)
        elif output.last_frame not in (None, output.seen()):
            cells[:] = np.nan
        else:
            for content in output.seen():
                paint(cells, content, output.state() == "on")
        for layer in output.overlays.values():
            paint(cells, output.content(layer), True)
        return cells
