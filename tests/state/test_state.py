"""What a restart brings back. A power cut is a kill, after which the runtime folder is gone."""

import ctypes
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest

import harness
from command import Shell
from harness import solid, wait_until
from nodes import sprite
from users import GROUP, SERVICE, Service

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
WIDTH, HEIGHT = 32, 24
DAEMON = harness.BUILD / "scanstaged"


class Kiosk:
    """One daemon after another, with one state folder."""

    def __init__(self, folder, launch):
        self.launch = launch
        self.folder, self.state, self.runtime = folder, folder / "state", folder / "run"
        self.runtime.mkdir()
        self.flags = []
        self.daemon = None

    def __getattr__(self, name):
        return getattr(self.daemon, name)

    def start(self, *flags):
        self.daemon = self.launch(
            "--mode", f"{WIDTH}x{HEIGHT}", "--state-dir", self.state, *self.flags, *flags,
            env={"RUNTIME_DIRECTORY": str(self.runtime)})
        self.daemon.sync()

    def stop(self):
        daemon, self.daemon = self.daemon, None
        if daemon:
            daemon.finish()

    def restart(self, *flags):
        self.stop()
        self.start(*flags)

    def kill(self, how=signal.SIGKILL):
        daemon, self.daemon = self.daemon, None
        assert daemon.terminate(how) == -how
        harness.assert_no_fault(daemon.log())
        daemon.close()
        daemon._folder.cleanup()

    def cut_power(self):
        self.kill()
        shutil.rmtree(self.runtime)
        self.runtime.mkdir()

    def wait_for_saved(self, text, is_synced=True):
        def holds(path):
            try:
                return text in path.read_text()
            except (FileNotFoundError, NotADirectoryError):
                return False

        wait_until(lambda: any(map(holds, [
            self.state / "state.json", *([] if is_synced else self.runtime.glob("*/recent.json"))
        ])), f"{text} to be saved")

    def copies(self):
        return sorted((self.state / "copies").iterdir())

    def color(self, x=WIDTH // 2, y=HEIGHT // 2):
        return tuple(self.screenshot()[y, x])

    def picture(self, name, color):
        (self.folder / name).parent.mkdir(exist_ok=True)
        return harness.write_png(self.folder / name, solid(WIDTH, HEIGHT, color))

    def save(self, name, content):
        (self.folder / name).write_text(json.dumps(content))
        return str(self.folder / name)

    def stage(self, name, color, **more):
        return self.save(name, {"background": "#%02x%02x%02x" % color, **more})

    def hand_over(self, method, path, source, **params):
        """Sends a file under a path that leads nowhere."""
        with open(source, "rb") as file:
            return self.call(method, descriptors=[file.fileno()], files=[path], **params)


@pytest.fixture
def kiosk(tmp_path):
    made = Kiosk(tmp_path, partial(harness.Daemon, program=["prlimit", "--core=0", DAEMON]))
    yield made
    made.stop()


def request(method, **params):
    return {"method": method, "params": params}


def test_each_output_comes_back_after_a_power_cut_or_keeps_its_state_while_it_is_gone(kiosk):
    config = kiosk.folder / "two.ini"
    config.write_text("[output side]\nmode = 32x24\n")
    kiosk.start("--config", config)
    kiosk.call("show", image=kiosk.picture("red.png", RED), transition="crossfade")
    kiosk.call("show", file=kiosk.stage("side.json", BLUE), output="side")
    kiosk.call("power", state="off", output="side")
    kiosk.call("push", text="not kept")
    kiosk.call("vars", score=12, who="Zoë")
    kiosk.wait_for_saved("Zo")
    assert stat.S_IMODE(kiosk.state.stat().st_mode) == 0o700 and not kiosk.copies()
    kiosk.cut_power()

    kiosk.start()
    assert (kiosk.screenshot() == RED).all()
    assert kiosk.call("vars") == {"score": 12, "who": "Zoë"}
    kiosk.call("vars", score=13)
    kiosk.restart("--config", config)
    main, side = kiosk.call("outputs")["outputs"]
    assert (main["state"], side["state"], side["stage"]) == ("on", "off", "side")
    assert kiosk.call("vars")["score"] == 13


def test_writes_are_few_and_a_crash_still_loses_nothing(kiosk):
    def stamp():
        status = (kiosk.state / "state.json").stat()
        return status.st_ino, status.st_mtime_ns

    kiosk.start()
    kiosk.wait_for_saved("version")
    stamps = set()
    for score in range(12):
        kiosk.call("vars", score=score)
        kiosk.wait_for_saved(f'"score":{score}', is_synced=False)
        if score < 5:
            kiosk.wait_for_saved(f'"score":{score}')
        stamps.add(stamp())
    assert len(stamps) == 5
    kiosk.kill()
    kiosk.start()
    assert kiosk.call("vars") == {"score": 11}
    kiosk.stop()

    before = stamp()
    kiosk.start()
    kiosk.call("vars", score=11)
    kiosk.stop()
    assert stamp() == before and not list(kiosk.runtime.iterdir())


def test_the_end_of_a_stream_of_requests_is_saved(kiosk):
    kiosk.start()
    for score in range(200):
        kiosk.call("vars", score=score)
    kiosk.wait_for_saved('"score":199', is_synced=False)


def test_a_playlist_keeps_its_place_and_stays_ended(kiosk):
    kiosk.start()
    kiosk.call("load", file=kiosk.stage("blue.json", BLUE))
    kiosk.call("playlist", ms=1000, items=[{"image": kiosk.picture("red.png", RED)},
                                           {"image": kiosk.picture("green.png", GREEN)},
                                           {"stage": "blue"}])
    kiosk.call("step", ms=1000)
    kiosk.wait_for_saved('"start":1', is_synced=False)
    kiosk.kill()
    kiosk.start()
    assert kiosk.color() == GREEN
    kiosk.call("step", ms=1000)
    kiosk.call("playlist", items=[])
    kiosk.restart()
    kiosk.call("step", ms=1000)
    assert kiosk.color() == BLUE


def test_a_menu_that_was_open_leads_back_to_the_attract_loop(kiosk):
    kiosk.stage("menu.json", BLUE, idle_ms=1000, on={"idle": request("playlist", file="loop.json")})
    kiosk.save("loop.json", {"items": [{"image": kiosk.picture("red.png", RED)}],
                             "on": {"start": request("show", stage="menu")}})
    kiosk.start()
    kiosk.call("load", file=kiosk.folder / "menu.json")
    kiosk.call("playlist", file=kiosk.folder / "loop.json")
    kiosk.call("inject", button="start")
    kiosk.restart()
    assert kiosk.color() == BLUE
    kiosk.call("step", ms=1000)
    assert kiosk.color() == RED


def test_a_screen_that_idleness_has_switched_off_still_wakes(kiosk):
    kiosk.start()
    kiosk.call("show", file=kiosk.stage("menu.json", BLUE, idle_ms=1000, on={
        "idle": request("power", state="off"), "wake": request("power", state="on")}))
    kiosk.call("step", ms=1000)
    kiosk.restart()
    assert kiosk.call("power") == {"state": "off"}
    kiosk.call("inject", button="start")
    assert kiosk.call("power") == {"state": "on"}


def test_a_programs_stage_is_not_kept_and_the_socket_is_not_named_again(kiosk):
    kiosk.start()
    kiosk.restart()
    assert kiosk.screenshot().any()
    kiosk.show_stage(background="#ff0000")
    kiosk.restart()
    assert not kiosk.screenshot().any() and not kiosk.call("tree")["objects"]


def test_a_missing_file_gives_way_to_the_settings_until_it_is_back_or_they_are_edited(kiosk):
    kiosk.flags = ["--stage", kiosk.stage("title.json", GREEN)]
    kiosk.start()
    kiosk.call("show", image=kiosk.picture("disk/red.png", RED))
    kiosk.stop()
    (kiosk.folder / "disk").rename(kiosk.folder / "away")
    kiosk.start()
    assert kiosk.color() == GREEN and kiosk.log().count("red.png") == 1
    kiosk.restart()
    (kiosk.folder / "away").rename(kiosk.folder / "disk")
    wait_until(lambda: kiosk.color() == RED, "the picture")

    kiosk.flags = ["--stage", kiosk.stage("new.json", BLUE)]
    kiosk.restart()
    assert kiosk.color() == BLUE


def test_a_handed_over_file_is_copied_hidden_from_clients_and_deleted(kiosk):
    kiosk.start()
    path = "/nowhere/caf\ufdd0e9.png"
    kiosk.hand_over("show", path, kiosk.picture("red.png", RED), image=path)
    kiosk.restart()
    assert kiosk.color() == RED
    copy, = kiosk.copies()
    (kiosk.folder / "link.png").symlink_to(copy)
    for name in copy, kiosk.folder / "link.png":
        assert "Permission denied" in kiosk.refused("show", image=name)
    assert "No such file" in kiosk.refused("show", image=path)
    kiosk.call("show", text="other")
    wait_until(lambda: not kiosk.copies(), "the copy to go")


def test_a_client_gains_no_right_to_send_shaders(kiosk):
    shader = {"type": "shader", "code": "vec4 effect(vec2 uv) { return source(uv); }"}
    kiosk.start()
    kiosk.call("show", file=kiosk.stage("s.json", RED, effects=[shader]))
    kiosk.restart("--client-shaders", "refuse")
    assert kiosk.color() == BLACK and "client-shaders" in kiosk.log()


@pytest.mark.parametrize("folder", ["state", "none"])
def test_reset_returns_to_the_settings(kiosk, folder):
    kiosk.flags = ["--stage", kiosk.stage("title.json", GREEN),
                   "--state-dir", kiosk.state if folder == "state" else folder]
    kiosk.start()
    kiosk.call("set", path="title", background="#0000ff")
    kiosk.hand_over("show", "/nowhere.png", kiosk.picture("red.png", RED), image="/nowhere.png")
    kiosk.call("overlay", file=kiosk.stage("over.json", WHITE))
    kiosk.call("schedule", rules=[], otherwise=[request("vars", open="no")])
    kiosk.call("power", state="off")
    kiosk.call("reset")
    for _ in range(2):
        assert kiosk.color() == GREEN and kiosk.call("vars") == {}
        assert kiosk.call("power") == {"state": "on"}
        if folder == "state":
            kiosk.restart()
            assert not kiosk.copies()
    assert kiosk.state.exists() == (folder == "state")


def test_reset_does_not_name_the_socket(daemon):
    daemon.call("show", text="sale")
    daemon.call("reset")
    assert not daemon.screenshot().any()


def test_version_1_is_read_and_a_later_one_is_left_whole(kiosk):
    (kiosk.state / "copies").mkdir(parents=True)
    kiosk.stage("state/copies/0123456789abcdef", BLUE)
    file = Path(shutil.copyfile(Path(__file__).with_name("version1.json"),
                                kiosk.state / "state.json"))
    kiosk.start()
    assert kiosk.color() == BLUE and kiosk.call("vars") == {"score": 12, "who": "Zoë"}
    assert kiosk.call("power") == {"state": "off"}
    assert stat.S_IMODE(kiosk.state.stat().st_mode) == 0o700
    kiosk.stop()

    file.write_text('{"version": 2}')
    kiosk.start()
    kiosk.call("show", text="not kept")
    assert "format version 2" in kiosk.log()
    kiosk.stop()
    assert file.read_text() == '{"version": 2}' and kiosk.copies()


@pytest.mark.parametrize("text", [
    '{"version": 1, "outputs": {"ma',
    '{"version": 1, "outputs": {}, "vars": {"a": 1}, "requests": [{"method": "release"}]}'])
def test_a_damaged_state_is_set_aside(kiosk, text):
    kiosk.state.mkdir()
    (kiosk.state / "state.json").write_text(text)
    kiosk.start()
    assert "damaged" in kiosk.log() and kiosk.call("vars") == {} and kiosk.color(0, 0) == BLACK
    assert (kiosk.state / "state.json.damaged").read_text() == text
    kiosk.wait_for_saved("has_shown")


def test_two_crashes_set_a_state_aside_and_kills_do_not(kiosk):
    kiosk.start()
    kiosk.call("show", image=kiosk.picture("red.png", RED))
    kiosk.restart()
    for how in signal.SIGKILL, signal.SIGKILL, signal.SIGABRT:
        kiosk.kill(how)
        kiosk.start()
        assert kiosk.color() == RED
    tasks = Path(f"/proc/{kiosk.process.pid}/task")
    worker = next(task for task in tasks.iterdir() if (task / "comm").read_text() == "asset\n")
    ctypes.CDLL(None).tgkill(kiosk.process.pid, int(worker.name), signal.SIGABRT)
    kiosk.process.wait(harness.PATIENCE)
    kiosk.kill(signal.SIGABRT)
    kiosk.start()
    assert kiosk.color() == BLACK and "twice" in kiosk.log()
    assert "red.png" in (kiosk.state / "state.json.crashed").read_text()


def test_a_disk_that_cannot_be_written_costs_one_line_and_heals(kiosk):
    (kiosk.state / "state.json.new").mkdir(parents=True)
    kiosk.start()
    wait_until(lambda: "cannot save" in kiosk.log(), "the complaint")
    kiosk.call("show", image=kiosk.picture("red.png", RED))
    assert kiosk.color() == RED
    (kiosk.state / "state.json.new").rmdir()
    kiosk.wait_for_saved("red.png")
    assert kiosk.log().count("cannot save") == 1


def test_a_second_daemon_leaves_the_folder_alone(kiosk, start_daemon):
    kiosk.start()
    kiosk.call("vars", first=1)
    kiosk.wait_for_saved("first")
    second = start_daemon("--state-dir", kiosk.state)
    assert second.call("vars", second=2) == {"second": 2} and "another" in second.log()
    assert second.terminate() == 0
    assert "second" not in (kiosk.state / "state.json").read_text()


def test_overlays_come_back_in_their_order(kiosk):
    def half(name, color, width):
        return kiosk.save(name, {"background": "#00000000", "children": [
            {"name": "r", "type": "rect", "width": width, "height": HEIGHT, "color": color}]})

    kiosk.start()
    kiosk.call("show", image=kiosk.picture("red.png", RED))
    kiosk.call("overlay", name="low", file=half("low.json", "#ffffff", 20))
    kiosk.call("load", file=half("top.json", "#0000ff", 10))
    kiosk.call("overlay", stage="top")
    kiosk.call("overlay", name="low", file=half("again.json", "#00ff00", 20))
    kiosk.call("overlay", name="gone", file=half("gone.json", "#ffffff", WIDTH))
    kiosk.call("overlay", name="gone", remove=True)
    for _ in range(2):
        assert [kiosk.color(x) for x in (5, 15, 25)] == [BLUE, GREEN, RED]
        kiosk.restart()


def test_the_settings_overlay_stays_off_by_hand_or_by_a_rule(kiosk):
    kiosk.flags = ["--overlay", kiosk.stage("frame.json", WHITE)]
    kiosk.start()
    kiosk.call("overlay", name="frame", remove=True)
    for _ in range(2):
        kiosk.restart()
        assert kiosk.color() == BLACK
    kiosk.call("reset")
    assert kiosk.color() == WHITE
    kiosk.flags += ["--schedule", kiosk.save("hours.json", {
        "rules": [], "otherwise": request("overlay", name="frame", remove=True)})]
    for _ in range(2):
        kiosk.restart()
        assert kiosk.color() == BLACK


def test_the_settings_folder_keeps_its_place(kiosk):
    for name, color in ("1", RED), ("2", GREEN), ("3", BLUE):
        kiosk.picture(f"photos/{name}.png", color)
    kiosk.flags = ["--stage", kiosk.folder / "photos"]
    kiosk.start()
    kiosk.call("step", ms=5000)
    kiosk.restart()
    assert kiosk.color() == GREEN
    kiosk.call("step", ms=5000)
    assert kiosk.color() == BLUE
    kiosk.call("reset")
    assert kiosk.color() == RED


@pytest.mark.parametrize("source", ["request", "setting"])
def test_a_change_by_hand_holds_until_the_schedule_switches(kiosk, source):
    def restart_at(time):
        kiosk.restart("--start-time", f"2027-03-{time}")
        return kiosk.call("power")["state"] == "on" and kiosk.color(), kiosk.call("vars")

    file = kiosk.save("hours.json", {
        "rules": [{"from": "09:00", "to": "17:00", "do": [
            request("vars", shop="open"), request("show", image=kiosk.picture("red.png", RED))]}],
        "otherwise": [request("power", state="off")]})
    kiosk.flags = ["--schedule", file] if source == "setting" else []
    restart_at("01T10:00")
    if source == "request":
        kiosk.call("schedule", file=file)
    kiosk.call("show", image=kiosk.picture("blue.png", BLUE))
    kiosk.call("vars", shop="lunch")
    assert restart_at("01T13:00") == (BLUE, {"shop": "lunch"})
    assert restart_at("02T13:00") == (RED, {"shop": "open"})
    assert restart_at("02T18:00")[0] is False
    assert restart_at("02T19:00")[0] is False
    kiosk.call("step", ms=15 * 3600 * 1000)
    assert kiosk.call("power") == {"state": "on"}


def test_the_rule_shows_again_in_place_of_a_programs_stage(kiosk):
    kiosk.flags = ["--schedule", kiosk.save("hours.json", {
        "rules": [], "otherwise": request("show", image=kiosk.picture("red.png", RED))})]
    kiosk.start()
    kiosk.show_stage(background="#0000ff")
    kiosk.restart()
    assert kiosk.color() == RED


def test_a_copy_gives_way_to_a_later_save_that_the_daemon_can_read(kiosk):
    path = kiosk.picture("sign.png", BLUE)
    kiosk.start()
    kiosk.hand_over("show", path, kiosk.picture("red.png", RED), image=path)
    kiosk.restart()
    assert kiosk.color() == RED
    kiosk.stop()
    kiosk.picture("sign.png", GREEN)
    kiosk.start()
    assert kiosk.color() == GREEN


def test_the_settings_playlist_is_not_watched_if_they_say_so(kiosk):
    def save(color):
        return kiosk.save("list.json", {"ms": 1000, "items": [
            {"image": kiosk.picture(f"{color}.png", color)}]})

    kiosk.flags = ["--stage", save(RED)]
    kiosk.start()
    kiosk.restart("--watch", "false")
    kiosk.call("load", file=kiosk.stage("later.json", BLUE))
    save(GREEN)
    kiosk.stage("later.json", WHITE)
    wait_until(lambda: "later.json" in kiosk.log(), "the later save to be noticed")
    kiosk.call("step", ms=1000)
    assert kiosk.color() == RED and "list.json" not in kiosk.log()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be two users")
class TestPrivateHome:
    @pytest.fixture
    def kiosk(self):
        with tempfile.TemporaryDirectory(prefix="scanstage-") as name:
            os.chmod(shutil.copy(DAEMON, name), 0o755)
            made = Kiosk(Path(name), partial(Service, Path(name)))
            for folder in made.folder, made.runtime:
                os.chown(folder, SERVICE, GROUP)
            yield made
            made.stop()

    @pytest.fixture
    def home(self, kiosk):
        (kiosk.folder / "home").mkdir(0o700)
        return kiosk.folder / "home"

    def run(self, kiosk, *words):
        Shell(kiosk.socket_path, kiosk.folder / "home")(*words)

    def restart_without(self, kiosk, home):
        kiosk.stop()
        shutil.rmtree(home)
        kiosk.start()

    def page(self, kiosk, name, color, **more):
        kiosk.picture(f"home/{name}.png", color)
        return kiosk.save(f"home/{name}.json", {
            "children": [{"name": "art", "type": "sprite", "image": f"{name}.png"}], **more})

    def test_a_stage_brings_its_pages_and_its_latest_save(self, kiosk, home):
        self.page(kiosk, "menu", RED, on={"start": request("show", file="page.json")})
        self.page(kiosk, "page", BLUE)
        kiosk.start()
        self.run(kiosk, "show", "menu.json")
        kiosk.wait_for_saved("page.png", is_synced=False)
        kiosk.picture("home/menu.png", GREEN)
        wait_until(lambda: kiosk.color() == GREEN, "the reload")
        self.restart_without(kiosk, home)
        assert kiosk.color() == GREEN and len(kiosk.copies()) == 4
        kiosk.call("inject", button="start")
        kiosk.restart()
        assert kiosk.color() == BLUE

    def test_a_stage_shown_by_name_is_copied_with_the_rights_of_its_push(self, kiosk, home):
        self.page(kiosk, "menu", RED)
        kiosk.start()
        self.run(kiosk, "push", "menu.json")
        self.run(kiosk, "show", "stage=menu")
        self.restart_without(kiosk, home)
        assert kiosk.color() == RED

    def test_a_folder_brings_the_pictures_that_have_not_played(self, kiosk, home):
        for n, color in enumerate([RED, GREEN, BLUE, WHITE]):
            kiosk.picture(f"home/{n}.png", color)
        (home / "letter.txt").write_text("private")
        kiosk.start()
        self.run(kiosk, "playlist", str(home), "ms=1000")
        kiosk.call("step", ms=1000)
        self.restart_without(kiosk, home)
        for color in GREEN, BLUE, WHITE, RED:
            assert kiosk.color() == color
            kiosk.call("step", ms=1000)
        assert not any(b"private" in copy.read_bytes() for copy in kiosk.copies())

    def test_a_schedule_has_the_folder_as_it_last_played(self, kiosk, home):
        old = kiosk.picture("home/old.png", RED)
        kiosk.save("home/hours.json", {"rules": [
            {"from": "9:00", "to": "17:00", "do": request("playlist", folder=str(home))}]})
        kiosk.start("--start-time", "2027-03-01T08:59:59")
        self.run(kiosk, "schedule", "hours.json")
        kiosk.wait_for_saved("old.png", is_synced=False)
        os.unlink(old)
        kiosk.picture("home/new.png", GREEN)
        kiosk.call("step", ms=1000)
        assert kiosk.color() == GREEN
        kiosk.restart("--start-time", "2027-03-02T10:00")
        assert kiosk.color() == GREEN and len(kiosk.copies()) == 2
        assert "not be reloaded" not in kiosk.log()

    def test_a_program_that_ends_at_once_leaves_its_art(self, kiosk, home):
        file = self.page(kiosk, "sign", RED)
        kiosk.start()
        script = "import os, sys, scanstage as s; s.connect().show(file=sys.argv[1]); os._exit(0)"
        subprocess.run([sys.executable, "-B", "-c", script, file], check=True, env={
            **os.environ, "SCANSTAGE_SOCKET": str(kiosk.socket_path),
            "PYTHONPATH": str(harness.SOURCE / "src/client/python")})
        self.restart_without(kiosk, home)
        assert kiosk.color() == RED


def test_a_shown_stage_comes_back_after_a_push_has_loaded_its_file_again(kiosk):
    kiosk.start()
    kiosk.call("show", file=kiosk.stage("menu.json", BLUE))
    kiosk.call("push", file=kiosk.folder / "menu.json")
    kiosk.restart()
    assert kiosk.color() == BLUE


@pytest.mark.parametrize("method", ["show", "overlay"])
def test_a_stage_that_only_a_push_has_loaded_comes_back_once_it_is_shown(kiosk, method):
    kiosk.start()
    kiosk.call("push", file=kiosk.stage("menu.json", BLUE))
    kiosk.call("pop")
    kiosk.call(method, stage="menu")
    kiosk.restart()
    assert kiosk.color() == BLUE


@pytest.mark.parametrize("setting, method", [("--stage", "show"), ("--overlay", "overlay")])
def test_an_edited_setting_wins_though_its_old_stage_was_shown_by_name(kiosk, setting, method):
    (kiosk.folder / "new").mkdir()
    art = sprite(kiosk.picture("red.png", RED), name="art")  # so that it loads last
    kiosk.start(setting, kiosk.stage("menu.json", RED, children=[art]))
    kiosk.call(method, stage="menu")
    kiosk.restart(setting, kiosk.stage("new/menu.json", BLUE))
    assert kiosk.color() == BLUE


def test_an_edited_setting_wins_over_a_kept_stage_of_its_name(kiosk):
    (kiosk.folder / "new").mkdir()
    kiosk.start()
    kiosk.call("load", file=kiosk.stage("other.json", GREEN))
    kiosk.call("show", file=kiosk.stage("menu.json", RED))
    kiosk.flags = ["--stage", kiosk.stage("new/menu.json", BLUE)]
    for _ in range(2):
        kiosk.restart()
        assert kiosk.color() == BLUE
    kiosk.call("show", stage="other")
    assert kiosk.color() == GREEN


def test_a_removed_stage_stays_gone_though_a_push_builds_it_again_at_once(kiosk):
    kiosk.start()
    file = kiosk.stage("page.json", RED)
    kiosk.call("load", file=file)
    for _ in range(200):
        kiosk.call("tree")
    kiosk.call("remove", path="page")
    kiosk.call("push", file=file)
    kiosk.restart()
    assert kiosk.call("tree")["objects"] == []


def test_a_clients_stage_gains_no_trust_when_the_settings_show_it(kiosk):
    kiosk.start("--stage", kiosk.stage("menu.json", RED, on={"a": request("show", stage="page")}))
    kiosk.call("push", file=kiosk.stage("page.json", BLUE))
    kiosk.call("pop")
    kiosk.call("inject", button="a")
    assert kiosk.color() == BLUE
    kiosk.stop()
    saved = json.loads((kiosk.state / "state.json").read_text())["requests"]
    assert [each.get("trusted") for each in saved if each["method"] == "load"] == [None]


def test_a_late_file_does_not_put_up_a_stage_that_its_program_has_built_again(kiosk):
    kiosk.start()
    kiosk.call("load", file=kiosk.stage("late.json", BLUE))
    kiosk.show_stage(path="game", background="#f00")
    kiosk.stop()
    (kiosk.folder / "late.json").unlink()
    kiosk.start()
    kiosk.call("add", path="game", type="stage", background="#f00")
    kiosk.stage("late.json", BLUE)
    wait_until(lambda: len(kiosk.call("tree")["objects"]) == 2, "the late stage")
    assert kiosk.color() == BLACK


def test_a_screen_comes_on_after_its_rule_though_a_client_switched_it_off_too(kiosk):
    kiosk.start("--start-time", "2027-03-01T05:00:00")
    kiosk.call("schedule", rules=[{"to": "6:00", "do": request("power", state="off")}])
    kiosk.call("power", state="off")
    for time, state in ("05:30", "off"), ("07:00", "on"):
        kiosk.restart("--start-time", f"2027-03-01T{time}:00")
        assert kiosk.call("power")["state"] == state


def test_a_playlist_that_ran_out_within_one_step_comes_back_on_its_last_item(kiosk):
    kiosk.start()
    items = [{"text": "", "background": color} for color in ("#f00", "#00f")]
    kiosk.call("playlist", items=items, ms=100, loop=False)
    kiosk.call("step", ms=500)
    kiosk.restart()
    assert kiosk.color() == BLUE


def test_a_removed_stage_stays_off_its_output_though_another_output_builds_it_again(kiosk):
    """A show by name waits for the settings' stage, which here is slower than the playlist."""
    config = kiosk.folder / "two.ini"
    slow = harness.write_png(kiosk.folder / "slow.png", solid(3000, 2000, GREEN))
    config.write_text(f"stage = {slow}\n[output side]\nmode = 32x24\n")
    kiosk.start("--config", config)
    file = kiosk.stage("menu.json", RED)
    kiosk.call("show", file=file)
    kiosk.call("remove", path="menu")
    kiosk.call("playlist", items=[{"file": file}], output="side")
    kiosk.restart("--config", config)
    assert kiosk.color() == GREEN


def test_a_missing_stage_file_does_not_make_the_rule_run_again(kiosk):
    kiosk.start()
    file = kiosk.stage("menu.json", RED)
    requests = [request("vars", who="rule"), request("show", file=file)]
    kiosk.call("schedule", rules=[{"do": requests}])
    kiosk.call("vars", who="client")
    kiosk.stop()
    os.remove(file)
    kiosk.start()
    assert kiosk.call("vars") == {"who": "client"}
