"""SKYLANCE, played with injected input on the manual clock."""

import contextlib
import json
import os
import signal
import subprocess
from random import Random

import numpy as np
import pytest

from showcase import CYAN, GOLD, SHOWCASE, Player

import scanstage
from skylance import autopilot, scores, screens
from skylance.actors import THREAT, Actor, Controls
from skylance.mission import FULL_SHIELD, Cue, Mission, Pilot

OCEAN = "skylance-ocean"


@pytest.fixture
def start_game(tmp_path):
    with contextlib.ExitStack() as stack:
        def start(daemon, socket=None):
            display = stack.enter_context(scanstage.connect(socket or daemon.socket_path))
            player = Player(daemon, display, tmp_path / "scores.json")
            stack.callback(player.frames.close)
            return player

        yield start


def ground_color(daemon):
    return daemon.screenshot()[180:210].mean(axis=(0, 1))


def test_a_game_from_the_title_to_the_table(daemon, start_game, tmp_path):
    player = start_game(daemon)
    player.wait(1)
    assert player.reads("FREE PLAY")
    player.press("coin", "coin")
    assert player.reads("CREDITS 2")
    player.press("start")
    player.wait(1.5)
    assert daemon.call("vars")["credits"] == "CREDITS 1"
    assert player.reads("STAGE 1", font="font_big") and player.reads("0000000")
    red, _, blue = ground_color(daemon)
    assert blue > red + 60
    assert daemon.call("stats")["drawn"] > 200

    daemon.call("inject", button="right", pressed=True)
    player.wait(0.75)
    assert player.get(f"{OCEAN}/eye")["roll"] > 20 and player.get(f"{OCEAN}/jet")["x"] > 100
    daemon.call("inject", button="right", pressed=False)
    daemon.call("inject", axis="x", value=-0.35)
    player.wait(1.25)
    assert -12 < player.get(f"{OCEAN}/eye")["roll"] < -6
    daemon.call("inject", axis="x", value=0)

    pilot = player.game.screen.mission.pilot
    for button in "ab":
        daemon.call("inject", button=button, pressed=True)
    player.wait_until(lambda: pilot.score > 1000 and pilot.missiles < 20, 15)
    for button in "ab":
        daemon.call("inject", button=button, pressed=False)

    player.wait_until(lambda: not pilot.lives, 90)
    player.wait(1.5)
    assert player.reads("GAME OVER", font="font_big") and player.reads(f"{pilot.score:07}")

    player.wait_for(screens.Initials, 5)
    assert player.reads("GREAT FLYING", font="font_big")
    player.press("right", "a", "a", "b", "left", "a", "right", "right", "a")
    player.wait(2)
    saved = json.loads((tmp_path / "scores.json").read_text())
    assert {"initials": "B-C", "score": pilot.score} in saved and len(saved) == 10
    assert player.reads("SKY      80000", GOLD) and not player.reads("CPU", CYAN)
    rows = player.get("skylance-scores/table/rows")["children"]
    texts = [player.get(f"skylance-scores/table/rows/{row['name']}")["text"] for row in rows]
    assert [text.split()[1:] for text in texts] == [[row["initials"], str(row["score"])]
                                                    for row in saved]


def test_the_attract_loop_plays_itself_and_gives_way_to_a_coin(daemon, start_game, tmp_path):
    player = start_game(daemon)
    player.game.screen.time += 6
    player.wait_for(screens.Demo, 3)
    player.wait_until(lambda: daemon.call("vars")["skylance_score"], 8)
    player.game.screen.time += 18
    player.wait_for(screens.Scores, 1)
    assert player.reads("ACE      60000")
    player.press("coin")
    assert type(player.game.screen) is screens.Title
    assert not (tmp_path / "scores.json").exists()


def test_the_boss_leads_to_the_next_world(daemon, start_game):
    player = start_game(daemon)
    player.press("start")
    mission = player.game.screen.mission
    while not mission.boss or mission.boss.age < 4:
        mission.advance(autopilot.fly(mission), 0.1)
    mission.cues.clear()
    player.wait(1.25)
    assert player.reads("BOMBER", GOLD)
    while mission.boss:
        mission.advance(autopilot.fly(mission), 0.1)
    player.wait(1.5)
    assert player.reads("STAGE CLEAR", font="font_big")
    player.wait(4)
    assert player.reads("STAGE 2", font="font_big")
    red, _, blue = ground_color(daemon)
    assert red > blue + 30


def test_scenery_is_spread_out_again_after_a_stall(daemon, start_game):
    player = start_game(daemon)
    player.press("start")
    player.wait(1)
    daemon.call("step", ms=10000)
    player.wait(0.75)
    depths = sorted(player.get(f"{OCEAN}/strip{number}")["z"] for number in range(8))
    assert np.diff(depths).min() > 300


def test_a_flight_goes_on_when_the_daemon_restarts(start_daemon, start_game, tmp_path):
    first, second = start_daemon(), start_daemon()
    socket = tmp_path / "s"
    socket.symlink_to(first.socket_path)
    player = start_game(first, socket)
    player.press("start")
    player.game.screen.mission.pilot.score = 4321
    player.wait(1.5)
    socket.unlink()
    socket.symlink_to(second.socket_path)
    first.terminate()
    player.daemon = second
    player.wait(2)
    assert player.reads("0004321") and second.call("stats")["drawn"] > 200


def test_the_program_starts_from_any_folder_and_ends_on_ctrl_c(daemon, tmp_path):
    daemon.call("subscribe", events=["transition_done"])
    with subprocess.Popen([SHOWCASE / "play", "--socket", daemon.socket_path, "--seed", "1"],
                          cwd=tmp_path, stderr=subprocess.PIPE,
                          env={**os.environ, "XDG_STATE_HOME": str(tmp_path)}) as game:
        try:
            assert daemon.next_event()["params"]["stage"] == "skylance-title"
        finally:
            game.send_signal(signal.SIGINT)
        assert game.communicate() == (None, b"") and game.returncode == 0


def flown(fps, seed=1):
    mission = Mission(Pilot(), Random(seed))
    for _ in range(4 * fps):
        mission.advance(Controls(x=0.1, y=-0.05), 1 / fps)
    return np.array([(each.x, each.y, each.z) for each in mission.enemies] +
                    [(mission.jet.x, mission.jet.y, 0)])


def test_the_frame_rate_does_not_change_the_flight_and_the_seed_does():
    assert np.abs(flown(10) - flown(144)).max() < 35  # one long step of a fighter
    assert np.abs(flown(60) - flown(60, seed=2)).max() > 35


@pytest.mark.parametrize("stick, shield", [(0, FULL_SHIELD - 1), (1, FULL_SHIELD)])
def test_a_missile_hits_unless_it_is_dodged_with_a_third_of_a_second_to_go(stick, shield):
    mission = Mission(Pilot(), Random(1))
    threat = Actor(THREAT, 300, -300, 2000, vz=-1050)
    mission.enemies.append(threat)
    while threat.alive:
        mission.advance(Controls(x=stick if threat.z < 350 else 0), 1 / 60)
    assert mission.pilot.shield == shield
    assert ((Cue.HURT, None) in mission.cues) == (not stick)


def test_the_table_lies_under_the_state_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    scores.Table(scores.default_path()).add("NEW", 99999)
    assert scores.Table(tmp_path / "skylance/scores.json").entries[0] == ("NEW", 99999)
    assert os.listdir(tmp_path / "skylance") == ["scores.json"]


@pytest.mark.parametrize("damage", [
    b"", b'[{"initials": "AB', b"\xff\xfe\xfd", b"7", b'[{"initials": "{x}", "score": 1}]',
    b'[{"initials": "ABC", "score": "1"}]', b"[" * 60000, b" " * 70000 + b"[]"],
    ids=range(8))
def test_a_damaged_table_is_reported_and_kept(tmp_path, caplog, damage):
    path = tmp_path / "scores.json"
    path.write_bytes(damage)
    table = scores.Table(path)
    assert f"{path} is damaged" in caplog.text and table.entries == scores.FACTORY_TABLE
    table.add("NEW", 99999)
    assert [aside.read_bytes() for aside in tmp_path.glob("*.damaged-*")] == [damage]
    assert scores.Table(path).best == 99999


def test_a_table_saved_by_an_editor_is_read(tmp_path):
    path = tmp_path / "scores.json"
    path.write_bytes(b'\xef\xbb\xbf[\r\n{"score": 5, "initials": "al"}\r\n]\r\n')
    assert scores.Table(path).entries == [("al", 5)]


def test_a_table_that_cannot_be_read_or_saved_is_kept_in_memory(tmp_path, caplog):
    unreadable, unwritable = scores.Table(tmp_path), scores.Table(tmp_path / "gone/scores.json")
    (tmp_path / "gone").write_text("in the way")
    for table in unreadable, unwritable:
        table.add("NEW", 99999)
        assert table.best == 99999
    assert "cannot read" in caplog.text and "cannot save" in caplog.text
    assert os.listdir(tmp_path) == ["gone"]
