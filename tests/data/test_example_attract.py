"""The attract example, driven by its own scripts. None of them is left running."""

import os
import subprocess

from harness import BUILD, PATIENCE, SOURCE, assert_same_picture

ROUND_MS = 24000


def run(daemon, script, *words, text=""):
    subprocess.run([SOURCE / "data/examples/attract" / script, *words], check=True, cwd="/",
                   input=text, text=True, timeout=PATIENCE,
                   env={**os.environ, "SCANSTAGE": str(BUILD / "scanstage"),
                        "SCANSTAGE_SOCKET": str(daemon.socket_path)})


def after(daemon, ms):
    daemon.call("step", ms=ms)
    daemon.call("step", ms=0)  # past the one frame that a transition holds at its end
    return daemon.screenshot()


def test_it_loops_with_live_scores_and_a_coin_banner(daemon):
    daemon.call("subscribe", events=["playlist_item"])
    run(daemon, "play")
    table = after(daemon, 15000)
    assert_same_picture(after(daemon, ROUND_MS), table)
    assert [event["params"].get("stage") for event in daemon.take_events()] == [
        "title", "flight", "scores", None, "title", "flight", "scores"]

    scores = (SOURCE / "data/examples/attract/scores.txt").read_text()
    run(daemon, "scores", text=scores + "NEW 20000\r\n")
    rows = (daemon.screenshot() != table).any(axis=(1, 2)).nonzero()[0]
    assert 168 <= rows.min() < rows.max() < 190, "only the fifth row changes"

    run(daemon, "coin", "3")
    banner = after(daemon, 1000)
    assert (banner[90] == (255, 203, 112)).all()
    assert_same_picture(banner[:20], table[:20] / 2, tolerance=2)
    assert_same_picture(after(daemon, 3999)[:20], table[:20])  # its time ran on under the banner
    assert not daemon.take_events()
    daemon.call("step", ms=1)
    assert daemon.next_event()["params"]["index"] == 3


def test_scores_are_read_as_people_save_them(daemon):
    run(daemon, "scores", text="\ufeffA B  500\r\nNAME SCORE\r\nZED\t9000 \r\n\r\nアイ 70")
    values = daemon.call("vars")
    assert [(values[f"name{rank}"], values[f"score{rank}"]) for rank in range(1, 5)] == [
        ("ZED", "9000"), ("A B", "500"), ("アイ", "70"), ("---", "0")]
