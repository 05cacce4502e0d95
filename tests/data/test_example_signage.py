"""The signage example, from its settings file, as a passer-by meets it."""

import json
import re
import shutil
import subprocess

import numpy as np
import pytest

from harness import PATIENCE, SOURCE

EXAMPLE = SOURCE / "data/examples/signage"
PICTURE, ENGLISH, ARABIC = np.s_[150:740], np.s_[896:926], np.s_[928:]


@pytest.fixture
def open_at(start_daemon, tmp_path):
    def start(time, folder=EXAMPLE):
        return start_daemon("--config", folder / "signage.ini", "--mode", "540x960",
                            "--start-time", time, "--state-dir", tmp_path / "state",
                            env={"RUNTIME_DIRECTORY": str(tmp_path)})

    return start


def showing(shop):
    shop.call("step", ms=1000)
    return shop.call("outputs")["outputs"][0]["stage"]


def shift_of(before, after):
    """How far to the right a band of the screen has moved."""
    return min(range(-40, 41), key=lambda by: np.abs(
        np.roll(before, by, axis=1)[:, 40:-40].astype(int) - after[:, 40:-40]).sum())


def test_the_slides_go_round_under_the_frame(open_at, png):
    shop = open_at("2027-03-01T09:41:00")
    shop.call("subscribe", events=["playlist_item"])
    before = shop.screenshot()
    shop.call("step", ms=500)
    after = shop.screenshot()
    assert (before[PICTURE] != after[PICTURE]).any()
    assert [shift_of(before[band], after[band]) for band in (ENGLISH, ARABIC)] == [-30, 30]
    code = png(after[750:900].repeat(3, 0).repeat(3, 1))
    assert subprocess.check_output(["zbarimg", "-q", "--raw", "--nodbus", code],
                                   timeout=PATIENCE) == b"https://example.com/trips\n"
    shop.call("step", ms=30_000)
    assert [event["params"]["image"].split("/")[-1] for event in shop.take_events()] == [
        "2-lagoon.jpg", "3-dunes.jpg", "4-aurora.mp4", "1-peaks.jpg"]


def test_a_touch_leads_to_each_trip_and_the_slides_come_back(open_at):
    shop = open_at("2027-03-01T09:41:00")
    shop.call("inject", touch=[150, 865])  # "Touch to explore"
    for place, trip in enumerate(["peaks", "lagoon", "dunes"]):
        assert showing(shop) == "menu"
        shop.call("inject", touch=[500, 540 + 368 * place])
        assert showing(shop) == trip
        shop.call("inject", touch=[190, 1430])
    shop.call("step", ms=30_000)
    assert showing(shop) is None
    shop.call("inject", touch=[270, 400])
    assert showing(shop) == "menu"
    assert "error" not in shop.log()


def test_it_is_lit_when_first_tried_at_night(open_at):
    shop = open_at("2027-03-02T03:00:00")
    assert shop.call("outputs")["outputs"][0]["state"] == "on"
    assert shop.call("vars") == {"status": "Closed now, but open online"}


def test_it_keeps_its_hours_and_the_guides_night_through_restarts(open_at, tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "shop", copy_function=shutil.copyfile)
    night = re.search(r'^\{"from".*', (SOURCE / "docs/kiosk.md").read_text(), re.MULTILINE)[0]
    hours = json.loads((copy / "hours.json").read_text())
    hours["rules"].append(json.loads(night))
    (copy / "hours.json").write_text(json.dumps(hours))
    for time, status in [("2027-03-01T17:59:00", "Open today until 18:00"),
                         ("2027-03-02T03:00:00", None),
                         ("2027-03-07T12:00:00", "Closed now, but open online")]:
        shop = open_at(time, copy)
        output, = shop.call("outputs")["outputs"]
        assert (output["state"], output["overlays"]) == ("on" if status else "off", ["frame"])
        assert not status or shop.call("vars") == {"status": status}
        shop.terminate()
