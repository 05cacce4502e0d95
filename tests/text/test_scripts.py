"""Other scripts than Latin, emoji, and the installed fonts that they come from."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

from command import Shell
from harness import (PATIENCE, Daemon, assert_same_picture, daemon_command, daemon_environment,
                     wait_until)
from nodes import rect
from texts import DEJAVU, DEJAVU_BOLD, draw, ink_box, install_fonts, noto, pixel, size_of, text

EMOJI, THAI = noto("ColorEmoji"), noto("SansThai-Bold")
FONTS = [DEJAVU, DEJAVU_BOLD, EMOJI, THAI, *map(noto, [
    "Sans-Regular", "Sans-Bold", "Sans-BoldItalic", "SansThai-Regular", "SansDevanagari-Bold",
    "SansTamil-Bold"])]
WELCOME = "ยินดี ต้อนรับ สู่ ร้าน เกม ของ เรา กรุณา หยอด เหรียญ เพื่อ เริ่ม เล่น"
ALEF, BET = "\u05d0", "\u05d1"

pytestmark = pytest.mark.skipif(not all(map(os.path.exists, FONTS)), reason="needs Noto's fonts")


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return install_fonts(tmp_path_factory.mktemp("installed"), *FONTS)


@pytest.fixture(scope="module")
def daemon(env):
    shared = Daemon("--mode", "640x240", env=env)
    yield shared
    shared.finish()


@pytest.fixture
def pango(env, tmp_path):
    if not shutil.which("pango-view"):
        pytest.skip("needs pango-view")

    def view(words, font, size, *flags):
        source, path = tmp_path / "pango.txt", tmp_path / "pango.png"
        source.write_text(words, encoding="utf-8")
        subprocess.run(["pango-view", "-q", f"--font={font} {size}px", "--background=black",
                        "--foreground=white", "--hinting=slight", "--dpi=72", *flags, "-o", path,
                        source], env={**os.environ, **env, "LC_ALL": "C.UTF-8"}, check=True)
        return np.array(Image.open(path).convert("RGB"))

    return view


def ink(picture):
    left, top, right, bottom = ink_box(picture)
    return picture[top:bottom, left:right]


def assert_alike(ours, theirs):
    """Two renderers round differently, but a glyph that is out of order still shows."""
    ours, theirs = ink(ours), ink(theirs)
    assert np.allclose(ours.shape, theirs.shape, rtol=0.01, atol=3)
    ours, theirs = (np.array(Image.fromarray(picture).resize(ours.shape[1::-1]).filter(
        ImageFilter.GaussianBlur(2)), float) for picture in (ours, theirs))
    assert np.abs(ours - theirs).max() < 120  # a misplaced bracket gives over 200


def line_widths(picture, line_height):
    lines = np.split(picture, range(line_height, len(picture), line_height))
    return [ink(line).shape[1] for line in lines if line.any()]


@pytest.mark.parametrize("words", [
    "برای شروع START را بزنید.", "مرحبا (بالعالم)!", "שלום (עולם)!", "לחץ Start 2 כדי [לשחק]?",
    "Play שלום 12, עולם! now", "النقاط: 1,200 (50%)", "\u200fabc def!", "a \u202ebcd\u202c e",
    "\u2067Go שלום!\u2069 now",
], ids=ascii)
def test_direction_is_as_in_pango(daemon, pango, words):
    assert_alike(draw(daemon, text(words, size=32, x=9, y=9)), pango(words, "DejaVu Sans Bold", 32))


@pytest.mark.parametrize("words", ["हिन्दी", "வணக்கம்", "ยินดีต้อนรับ", "🎉🕹️👍🏽", "🇯🇵🇧🇷",
                                   "👩\u200d👩\u200d👧", "1️⃣❤️😀"], ids=ascii)
def test_installed_fonts_show_unasked_as_in_pango(daemon, pango, words):
    assert_alike(draw(daemon, text(words, size=40, x=9, y=20)),
                 pango(words, "DejaVu Sans Bold", 40))


@pytest.mark.parametrize("align, sides", [
    ({}, "left right"), ({"align": "start"}, "left right"), ({"align": "end"}, "right left"),
    ({"align": "left"}, "left left"),
], ids=str)
def test_start_and_end_follow_each_paragraph(daemon, align, sides):
    latin, hebrew = sides.split()
    assert_same_picture(draw(daemon, pixel(f"a {ALEF}\n{ALEF} a", width=99, size=16, **align)),
                        draw(daemon, pixel(f"a {ALEF}", width=99, size=16, align=latin),
                             pixel(f"\u200ea {ALEF}", width=99, size=16, align=hebrew, y=20)))


def test_wrapped_lines_keep_their_paragraphs_direction(daemon):
    wrapped = draw(daemon, pixel(f"{ALEF} abcdef gh!", width=50, y=9))
    assert_same_picture(wrapped, draw(daemon, pixel(f"abcdef {ALEF}\n!gh", width=50, y=9,
                                                    align="right")))
    assert_same_picture(wrapped, draw(daemon, pixel(f"{ALEF} abcdef\u2028gh!", width=50, y=9)))


def test_a_bitmap_fonts_brackets_turn_round(daemon):
    assert_same_picture(draw(daemon, pixel(f"{ALEF} ({BET}]", y=9)),
                        draw(daemon, pixel(f"\u202d[{BET}) {ALEF}", y=9)))


@pytest.mark.parametrize("width", [130, 180, 250])
@pytest.mark.parametrize("between", ["", "\u200b"], ids=ascii)
def test_thai_wraps_as_in_pango(daemon, pango, between, width):
    words = WELCOME.replace(" ", between)
    theirs = pango(words, "Noto Sans Thai Bold", 24, f"--width={width}", "--margin=0")
    ours = draw(daemon, text(words, font=THAI, size=24, width=width, smooth=True))
    their_line = len(pango("ก", "Noto Sans Thai Bold", 24, "--margin=0"))
    our_line = size_of(daemon, text("ก", font=THAI, size=24))[1]
    assert line_widths(ours, our_line) == pytest.approx(line_widths(theirs, their_line), abs=4)


@pytest.mark.parametrize("emoji", ["🇯🇵", "👍🏽", "👩\u200d👩\u200d👧", "🏳️\u200d🌈", "#️⃣",
                                   "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"],
                         ids=ascii)
def test_a_sequence_is_one_picture_and_lines_break_around_it(daemon, emoji):
    one = size_of(daemon, text("🎉"))[0]
    assert size_of(daemon, text(emoji))[0] == one
    assert size_of(daemon, text(ALEF + emoji))[0] == size_of(daemon, text(ALEF))[0] + one
    assert_same_picture(draw(daemon, text(emoji * 3, width=2.5 * one)),
                        draw(daemon, text(f"{emoji * 2}\n{emoji}")))


@pytest.mark.parametrize("size", [12, 40, 150])
def test_emoji_take_a_texts_alpha_but_not_its_colour(daemon, size):
    plain = draw(daemon, text("🍎", font=EMOJI, size=size))
    red, green, blue = ink(plain).mean(axis=(0, 1))
    assert red > 2 * green and red > 2 * blue
    assert len(ink(plain)) == pytest.approx(1.1 * size, rel=0.15)
    assert_same_picture(draw(daemon, text("🍎", size=size, font=EMOJI, color="#00f")), plain)
    assert_same_picture(draw(daemon, text("🍎", size=size, font=EMOJI, color="#0000ff80")),
                        plain // 2, tolerance=2)


def test_words_and_plain_symbols_stay_out_of_the_emoji_font(daemon):
    words = "12 # ♥ ☕\ufe0e"
    assert_same_picture(draw(daemon, text(words[:4], font=[DEJAVU, EMOJI])),
                        draw(daemon, text(words[:4], font=DEJAVU)))
    assert size_of(daemon, text("1 2", font=EMOJI))[0] == size_of(daemon, text("1 2"))[0]
    assert not draw(daemon, text(words, color="#00f"))[..., :2].any()


def test_a_fallback_has_the_weight_of_the_first_font(daemon):
    for first, thai in (DEJAVU, noto("SansThai-Regular")), (DEJAVU_BOLD, THAI):
        assert_same_picture(draw(daemon, text("Go เกม", font=first)),
                            draw(daemon, text("Go เกม", font=[first, thai])))


@pytest.mark.parametrize("family, file", [
    ("Noto Sans Bold", "Sans-Bold"), ("Noto Sans", "Sans-Regular"),
    ("noto sans bold italic", "Sans-BoldItalic"), ("Noto Sans Regular", "Sans-Regular"),
])
def test_a_font_may_be_a_family(daemon, family, file):
    expected = draw(daemon, text("Quiz", font=noto(file), size=30))
    assert_same_picture(draw(daemon, text("Quiz", font=[family, "pixel"], size=30)), expected)
    assert daemon.call("get", path="s/n0")["font"] == [family, "pixel"]


@pytest.mark.parametrize("name", ["Noto Snas", "Noto Sans Blod", "NotoSans-Bold.ttf", "Arial"])
def test_a_mistyped_font_gets_no_substitute(daemon, name):
    daemon.show_stage(pixel("a"))
    message = daemon.refused("set", path="s/n0", font=name)
    assert name in message and "No such file" in message and "no installed font" in message
    assert daemon.call("get", path="s/n0")["font"] == "pixel"


def test_a_family_passes_through_the_command_and_a_stage_file(daemon, tmp_path):
    expected = draw(daemon, text("Quiz", font=noto("Sans-Bold")))
    shell = Shell(daemon.socket_path, tmp_path)
    (tmp_path / "quiz.json").write_text(
        '{"children": [{"name": "t", "type": "text", "text": "Quiz", "font": "Noto Sans Bold"}]}')
    shell("show", "quiz.json")
    assert_same_picture(daemon.screenshot(), expected)
    (tmp_path / "Noto Sans Bold").mkdir()
    daemon.show_stage(text("Quiz"))
    shell("set", "s/n0", "font=Noto Sans Bold")
    assert_same_picture(daemon.screenshot(), expected)


def test_a_saved_font_is_swapped_in_beside_a_family(daemon, start_daemon, env, tmp_path):
    expected = draw(daemon, text("Go เกม", font=[DEJAVU_BOLD, noto("SansThai-Regular")]))
    shutil.copy(DEJAVU, tmp_path / "a.ttf")
    (tmp_path / "s.json").write_text('{"children": [{"name": "t", "type": "text", '
                                     '"text": "Go เกม", "font": ["a.ttf", "Noto Sans Thai"]}]}',
                                     encoding="utf-8")
    watching = start_daemon("--mode", "640x240", env=env)
    watching.call("load", file=tmp_path / "s.json", watch=True)
    watching.call("show", stage="s")
    watching.call("add", path="s/added", type="group")
    os.replace(shutil.copy(DEJAVU_BOLD, tmp_path / "new"), tmp_path / "a.ttf")
    wait_until(lambda: (watching.screenshot() == expected).all(), "the saved font")
    assert watching.call("get", path="s/added")["type"] == "group"


def test_a_file_comes_before_a_family_even_if_it_is_damaged(start_daemon, env, tmp_path):
    shutil.copy(DEJAVU, tmp_path / "Noto Sans")
    (tmp_path / "Noto Sans Bold").write_text("no font")
    daemon = start_daemon("--assets", tmp_path, env=env)
    assert_same_picture(draw(daemon, text("Quiz", font="Noto Sans")),
                        draw(daemon, text("Quiz", font=DEJAVU)))
    assert "damaged" in daemon.refused("set", path="s/n0", font="Noto Sans Bold")


def test_the_default_font_may_be_a_family(start_daemon, env, tmp_path):
    (tmp_path / "a.ini").write_text("[scanstage]\nfont = Noto Sans Bold\n")
    daemon = start_daemon("--config", tmp_path / "a.ini", env=env)
    assert_same_picture(draw(daemon, text("Quiz")),
                        draw(daemon, text("Quiz", font=noto("Sans-Bold"))))
    done = subprocess.run(daemon_command("--font", "Noto Snas"), capture_output=True, text=True,
                          env={**daemon_environment(), **env}, timeout=PATIENCE)
    assert done.returncode == 2 and "--font" in done.stderr


def test_a_character_that_no_font_has_is_a_box_and_is_logged_once(daemon):
    assert_same_picture(draw(daemon, pixel("한a한")), draw(daemon, pixel("\U0010ffffa한")))
    assert daemon.log().count("U+D55C (한)") == 1


def test_frames_go_on_while_fonts_are_sought(daemon, start_daemon, env, tmp_path):
    expected = draw(daemon, text("เกม"))
    width = daemon.call("get", path="s/n0")["width"]
    pipe = tmp_path / "fonts.conf"
    os.mkfifo(pipe)  # Fontconfig stands still until it is written
    real = start_daemon("--clock", "real", "--mode", "640x240", env={"FONTCONFIG_FILE": str(pipe)})
    assert draw(real, text("Latin and 日本語 need no search")).any()
    try:
        real.show_stage(text("เกม"), rect(0, 99, 9, 9))
        real.call("animate", path="s/n1", to={"x": 600}, ms=1000, repeat=-1)
        first = real.frames_drawn()
        wait_until(lambda: real.frames_drawn() > first + 3, "frames")
        listener = real.connect()
        listener.call("subscribe", events=["frame"])
        listener.take_events()
        asked = real.send("get", path="s/n0")
        for _ in range(5):
            listener.next_event()
    finally:
        pipe.write_text(Path(env["FONTCONFIG_FILE"]).read_text())
    assert real.result(asked)["width"] == width
    real.call("remove", path="s/n1")
    wait_until(lambda: (real.screenshot() == expected).all(), "the text")
