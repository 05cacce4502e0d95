"""What users of the release ran. Each play is given a `Run`, and takes pictures as it goes."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from harness import PATIENCE, wait_until
from release import TREE, code_blocks, compile_program

DATA = TREE / "data"
ART, EXAMPLES = DATA / "art", DATA / "examples"


def play_python(run, *words, fps, frames, every, inject={}):
    plan = json.dumps({"fps": fps, "frames": frames, "every": every, "inject": inject})
    run.program(sys.executable, Path(__file__).with_name("player.py"), plan, *words)
    collect(run, "frame-*.png", Path(words[0]).stem)


def collect(run, pattern, prefix):
    paths = sorted(run.folder.glob(pattern))
    assert paths
    for path in paths:
        run.pictures[f"{prefix}-{path.stem}"] = np.array(Image.open(path).convert("RGB"))
        path.unlink()


def saved(run, name, text):
    (run.folder / name).write_text(text)
    return run.folder / name


def play_lines(run, script):
    """Runs a page's commands one by one, with time for each to show."""
    for line in script.splitlines():
        command = re.sub(r"\s+# .*", "", line)
        # Only a step ends a transition, so nothing can wait for one.
        run.program("sh", "-c", command.replace(" wait=true", ""))
        run.watch(f"{len(run.pictures):02}-{command.split()[1]}", 250, 1000)


def stage_files(run, format):
    """Every one that was shipped, in the two formats that most screens have."""
    daemon = run.start("--mode", "640x480", "--format", format)
    daemon.call("vars", score=1200, credits=3, name1="ABC", score1=9000, prompt="PRESS START")
    paths = [path for path in [*sorted(DATA.rglob("*.json")), TREE / "docs/images/scoreboard.json"]
             if "children" in json.loads(path.read_text())]
    assert len(paths) == 18
    for path in paths:
        daemon.call("show", file=path)
        run.watch(f"{path.parent.name}-{path.stem}", 0, 1700)


def stage_files_rgb565(run):
    stage_files(run, "rgb565")


def stage_files_xrgb8888(run):
    stage_files(run, "xrgb8888")


def effects(run):
    """Each with its defaults, on a sprite and on the whole stage."""
    daemon = run.start()
    for name in re.findall(r"^### `(\w+)`", (TREE / "docs/effects.md").read_text(), re.MULTILINE):
        chain = [{"type": name}]
        sky = {"type": "sprite", "image": ART / "sky.png"}
        hero = {"type": "sprite", "image": ART / "hero.png", "x": 60, "y": 40, "scale": 3}
        daemon.show_stage(sky, hero, effects=chain, width=160, height=120)
        run.watch(f"{name}-stage", 330)
        if name != "crt":
            daemon.show_stage(sky, {**hero, "effects": chain})
            run.watch(f"{name}-sprite", 330)


def transitions(run):
    daemon = run.start("--format", "rgb565")
    page = (TREE / "docs/transitions.md").read_text()
    for name in re.findall(r"^### `(\w+)`", page, re.MULTILINE):
        daemon.call("show", file=DATA / "demo/title.json")
        mask = {"mask": ART / "glow.png"} if name == "mask" else {}
        daemon.call("show", file=DATA / "demo/orbit.json", transition={"type": name, **mask})
        run.watch(name, 150, 200, 200)


def demo(run):
    run.start("--mode", "640x480", "--format", "rgb565")
    run.program(DATA / "demo/play", "--pictures", ".")
    collect(run, "*.png", "demo")


def attract(run):
    run.start()
    run.program(EXAMPLES / "attract/play")
    run.watch("round", 2000, 4300, 2000, 4000, 2000, 6000, 2000, 1900)
    run.program(EXAMPLES / "attract/coin", "3")
    run.watch("coin", 700, 1000)


def orbit(run):
    run.start()
    run.program(EXAMPLES / "orbit/play")
    run.watch("orbit", 0, 3000, 7000)


def waterfall(run):
    run.start()
    (run.folder / "data").symlink_to(DATA)
    play_lines(run, code_blocks("docs/palettes.md", "sh")[0])


def kiosk(run):
    daemon = run.start("--mode", "800x480", "--stage", EXAMPLES / "kiosk/attract.json")
    run.watch("attract", 500)
    for name, touch in ("menu", (2, 2)), ("mars", (306, 270)), ("next", (734, 428)):
        daemon.call("inject", touch=touch)
        run.watch(name, 150, 1000)
    daemon.call("inject", button="b")
    run.watch("idle", 1000, 45000, 1000)


def marquee(run):
    """A game with a picture, one with a photograph, one with only its system's, and a name."""
    daemon = run.start("--mode", "640x180", "--format", "rgb565")
    (run.folder / "marquees/nes").mkdir(parents=True)
    shutil.copy(ART / "logo.png", run.folder / "marquees/nes/logo.png")
    shutil.copy(ART / "city.png", run.folder / "marquees/nes.png")
    Image.open(EXAMPLES / "kiosk/art/sky.png").convert("RGB").resize((1600, 960)).save(
        run.folder / "marquees/nes/photo.jpg")
    for system, game in ("nes", "logo"), ("nes", "photo"), ("nes", "other"), ("snes", "Pac-Man"):
        last = daemon.screenshot()
        run.program(EXAMPLES / "marquee/hook", system, f"/roms/{system}/{game}.zip", game, "input")
        wait_until(lambda: (daemon.screenshot() != last).any(), "the hook's picture")
        run.watch(game, 0)


def showcase(run):
    """One round of the attract loop, and then a coin and a game."""
    run.start("--format", "rgb565")
    play_python(run, DATA / "showcase/play", "--seed", "1", "--scores", "scores.json",
                fps=3, frames=165, every=5,
                inject={120: {"button": "coin"}, 126: {"button": "start"},
                        132: {"button": "a", "pressed": True}, 140: {"axis": "x", "value": 0.4},
                        150: {"button": "b"}})


def readme(run):
    run.start()
    (run.folder / "data").symlink_to(DATA)
    play_lines(run, next(block for block in code_blocks("README.md", "sh")
                         if block.startswith("scanstage show")))
    play_python(run, saved(run, "hello.py", *code_blocks("README.md", "python")),
                fps=20, frames=100, every=5)
    run.program(compile_program(saved(run, "hello.c", *code_blocks("README.md", "c")), "scanstage"))
    run.watch("c", 0)


def tutorial(run):
    run.start("--mode", "640x480", "--format", "rgb565")
    run.watch("logo", 0)
    shutil.copytree(ART, run.folder / "art")
    for name, text in zip(("title.json", "level.json"), code_blocks("docs/tutorial.md", "json")):
        saved(run, name, text)
    for block in code_blocks("docs/tutorial.md", "sh"):
        if block.startswith("sed"):
            run.daemon.call("subscribe", events=["stage_reloaded"])
            run.program("sh", "-c", block)
            run.daemon.next_event()
            run.watch("edited", 250)
        elif block.startswith("scanstage ") and "kill" not in block:
            play_lines(run, block)
    play_python(run, saved(run, "fly.py", *code_blocks("docs/tutorial.md", "python")),
                fps=20, frames=100, every=8,
                inject={15: {"button": "up", "pressed": True}, 40: {"button": "back"}})
    run.watch("back", 1000)


def python_page(run):
    daemon = run.start()
    shutil.copy(ART / "hero.png", run.folder)
    first, objects, batches, *_ = code_blocks("docs/python.md", "python")
    play_python(run, saved(run, "first.py", first), fps=20, frames=10, every=5,
                inject={2: {"button": "right", "pressed": True}})
    daemon.call("inject", button="right", pressed=False)
    run.program(sys.executable, "-c", first[:first.index("for frame")] + objects + batches)
    run.watch("objects", 200, 1000)


def c_page(run):
    run.start()
    source = saved(run, "show.c", code_blocks("docs/c-library.md", "c")[0])
    program = compile_program(source, "scanstage")
    for picture in ART / "logo.png", "missing.png":
        run.program(program, picture)
        run.watch(Path(picture).stem, 0)


def c_example(run):
    daemon = run.start()
    program = compile_program(Path(shutil.copy(EXAMPLES / "c/bounce.c", run.folder)), "scanstage")
    with subprocess.Popen([program], stdin=subprocess.PIPE, bufsize=0, **run.options()) as process:
        process.stdin.write(b"Bounce\n")
        wait_until(lambda: daemon.call("vars").get("caption") == "Bounce", "the caption")
        # It skips a frame that comes before its last answer, so ask until it has moved.
        daemon.call("step", ms=1000)
        wait_until(lambda: daemon.call("step", ms=0) == {} and
                   daemon.call("get", path="bounce/ball0")["x"] == 130, "the balls")
        run.watch("balls", 0)
        daemon.call("inject", button="a")
        assert process.wait(PATIENCE) == 0


def settings(run):
    """The shipped file as it is, and with every example in it turned on."""
    shipped = (DATA / "scanstage.ini").read_text()
    run.start("--config", saved(run, "shipped.ini", shipped))
    run.watch("shipped", 0)

    text = re.sub(r"^#(?=\S)", "", shipped, flags=re.MULTILINE)
    text = text.replace("/srv/scanstage/title", str(DATA / "demo/title"))
    text = text.replace("/srv/scanstage/marquee", str(TREE / "docs/images/scoreboard"))
    # The upgrade step of changes.FONTS, since the file leaves only the pixel font.
    no_fonts = {"FONTCONFIG_FILE": str(saved(run, "fonts.conf", "<fontconfig/>"))}
    daemon = run.start("--config", saved(run, "all.ini", text), env=no_fonts)
    daemon.call("subscribe", events=["button"])
    daemon.call("inject", key="z")
    assert daemon.next_event()["params"]["button"] == "a"
    run.watch("main", 0)
    run.pictures["marquee"] = daemon.screenshot(output="marquee")


def television(run):
    """A screen on its side, with pixels that are not square."""
    daemon = run.start("--mode", "720x240", "--aspect", "4:3", "--rotate", "90")
    for name in "iris", "wipe":
        daemon.call("show", file=DATA / "demo/title.json")
        daemon.call("show", file=DATA / "demo/flight.json", transition=name)
        run.watch(name, 125, 400)


# These use no client of ours.
WITHOUT_CLIENTS = [stage_files_rgb565, stage_files_xrgb8888, effects, transitions, kiosk, settings,
                   television]
WITH_CLIENTS = [demo, attract, orbit, waterfall, marquee, showcase, readme, tutorial, python_page,
                c_page, c_example]
