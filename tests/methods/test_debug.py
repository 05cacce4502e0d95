"""The debug overlay and the tree."""

import subprocess

import numpy as np

from harness import BUILD, PATIENCE, assert_same_picture

PANEL = np.s_[2:45, 2:85]
COUNTS = ("draw_calls", "target_switches", "vertices", "drawn", "culled")


def rect(**properties):
    return {"type": "rect", "width": 8, "height": 8, "x": 200, **properties}


def counts(daemon):
    stats = daemon.call("stats")
    return [stats[key] for key in COUNTS]


def figures(daemon):
    """The pictures of the numbers for draw calls, drawn and culled."""
    picture = daemon.screenshot()
    return [picture[top:top + 10, 41:83].tobytes() for top in (15, 25, 35)]


def test_the_overlay_covers_its_corner_and_is_not_counted(daemon):
    daemon.show_stage(rect(), rect(x=-50), background="#468")
    plain, before = daemon.screenshot(), counts(daemon)
    assert daemon.call("debug") == {"overlay": False}
    daemon.call("debug", overlay=True)
    assert daemon.call("debug") == {"overlay": True}
    covered = daemon.screenshot()
    assert counts(daemon) == before
    assert (covered[PANEL] != plain[PANEL]).any(axis=2).all()
    covered[PANEL] = plain[PANEL]
    assert_same_picture(covered, plain)
    daemon.call("debug", overlay=False)
    assert_same_picture(daemon.screenshot(), plain)


def test_its_figures_are_those_of_the_same_frame(start_daemon):
    daemon = start_daemon("--format", "rgb565")  # whose last pass is a second call
    daemon.call("debug", overlay=True)
    daemon.show_stage(rect(), rect(), rect(x=-50))
    assert daemon.call("stats")["draw_calls"] == 2
    calls, two, one = figures(daemon)
    assert calls == two != one
    daemon.call("set", path="s/n0", x=-50)
    assert figures(daemon) == [two, one, two]


def test_it_lies_over_stage_effects_and_in_the_part_that_shows(daemon):
    daemon.call("debug", overlay=True)
    daemon.show_stage(background="#fff")
    plain = daemon.screenshot()
    daemon.show_stage(width=640, height=240, fit="cover", effects=[{"type": "invert"}])
    labels = np.s_[0:50, 0:40]
    assert (plain[labels] == (120, 230, 255)).all(axis=2).any()
    assert_same_picture(daemon.screenshot()[labels], plain[labels])


def tree(daemon, *words):
    return subprocess.run([BUILD / "scanstage", "--socket", daemon.socket_path, "tree", *words],
                          capture_output=True, text=True, timeout=PATIENCE)


def test_the_tree(daemon):
    assert daemon.call("tree") == {"objects": []}
    daemon.call("add", path="two\nlines", type="stage")
    ship = rect(name="ship", effects=[{"type": "glow"}])
    daemon.show_stage({"type": "group", "children": [ship]}, rect(visible=False))
    assert tree(daemon).stdout == """\
two\\x0alines (stage)
`- camera (camera2d)
s (stage, showing)
|- camera (camera2d)
|- n0 (group)
|  `- ship (rect)
|     `- effects/0 (glow)
`- n1 (rect, invisible)
"""
    assert tree(daemon, "s/n0/ship").stdout == "s/n0/ship (rect)\n`- effects/0 (glow)\n"
    missing = tree(daemon, "s/nothing")
    assert missing.returncode == 1 and "s/nothing" in missing.stderr
