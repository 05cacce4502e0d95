"""The Python module hands over files from a private home, and installs."""

import importlib.util
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, PATIENCE, SOURCE, wait_until
from users import PLAYER, Home, Service, as_user

from scanstage import _allowed_paths, _file_server

PACKAGE = SOURCE / "src/client/python/scanstage"
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]

SCRIPT = """
import os, pathlib, threading, scanstage

display = scanstage.connect(timeout=60)
display.subscribe("stage_reloaded")
with display.batch:
    many = display.stage("many")
    for number in range(300):
        many.sprite(image=pathlib.Path(f"many/{number}.png"))
    many.sprite(image="many/0.png")
try:
    many.sprite(image=os.path.abspath("missing.png"))
except scanstage.Refused as refusal:
    assert "No such file" in refusal.message, refusal
display.vars(image="red.png")
assert display.vars() == {"image": "red.png"}

stage = display.load(pathlib.Path("game/title.json"), watch=True)
stage.sprite(image="./red.png", x=1)
stage.show()
print(flush=True)
print(next(display.events()).stage, flush=True)
input()
stage.remove()
many.remove()
for thread in threading.enumerate()[1:]:
    thread.join()
"""


PAGES = """
import os, scanstage

display = scanstage.connect(timeout=60)
display.call("show", file="s.json")
try:
    display.call("show", image=os.path.abspath("ART/0.png"))
except scanstage.Refused as refusal:
    print(refusal.message, flush=True)
input()
"""


PLAYLIST = """
import scanstage

scanstage.connect().call("playlist", ms=100, items=[{"image": f"{i}.png"} for i in range(3)])
print(flush=True)
input()
"""


@pytest.fixture
def service_and_home():
    if os.geteuid() != 0:
        pytest.skip("only root can be two users")
    with tempfile.TemporaryDirectory(prefix="scanstage-") as name:
        public = Path(name)
        shutil.copy(BUILD / "scanstaged", public)
        shutil.copytree(PACKAGE, public / "scanstage")
        subprocess.run(["chmod", "-R", "a+rX", public], check=True)
        service = Service(public)
        try:
            yield service, Home(public, service.socket_path)
        finally:
            service.finish()


def start_script(text, service, home):
    return subprocess.Popen(
        [sys.executable, "-c", text], cwd=home.path, text=True, **as_user(PLAYER),
        env={"SCANSTAGE_SOCKET": str(service.socket_path), "PYTHONPATH": str(home.public)},
        stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_a_playlist_goes_on_while_its_script_is_stopped(service_and_home):
    service, home = service_and_home
    for index, color in enumerate([RED, GREEN, BLUE]):
        home.save(f"{index}.png", color)
    with start_script(PLAYLIST, service, home) as script:
        try:
            assert script.stdout.readline() == "\n"
            script.send_signal(signal.SIGSTOP)
            for color in [GREEN, BLUE, RED] * 2:
                service.call("step", ms=100)
                picture = service.screenshot()
                assert picture[len(picture) // 2, picture.shape[1] // 2].tolist() == color
        finally:
            script.kill()


@pytest.mark.parametrize("name, is_open", [("photos", False), ("list", False), ("photos", True)])
def test_a_folder_needs_its_script_only_if_it_is_private(service_and_home, name, is_open):
    service, home = service_and_home
    home.save("list", {"items": [{"file": "photos"}]})
    files = [home.save(f"photos/{i}.png", color) for i, color in enumerate([RED, GREEN, BLUE])]
    text = f"import scanstage; scanstage.connect().playlist({name!r}, ms=100); print(flush=True)"
    for path in [home.path / "photos", *files] if is_open else []:
        os.chmod(path, 0o755)
    with start_script(text + "; input()" * (not is_open), service, home) as script:
        try:
            assert script.stdout.readline() == "\n"
            if is_open:
                script.wait(PATIENCE)

            def shows(color):
                service.call("step", ms=100)
                return service.screenshot()[120, 160].tolist() == color

            for color in GREEN, BLUE, RED:
                wait_until(lambda: shows(color), "the next picture")
        finally:
            script.kill()


def test_a_script_works_from_a_private_home(service_and_home):
    service, home = service_and_home
    red = home.save("red.png", RED)
    home.save("many/0.png", RED)
    for number in range(1, 300):
        os.link(red, home.path / f"many/{number}.png")
    home.save("art/dot.png", GREEN)
    home.save("game/title.json",
              {"children": [{"name": "dot", "type": "sprite", "image": "../art/dot.png"}]})
    with start_script(SCRIPT, service, home) as script:
        try:
            assert script.stdout.readline() == "\n"
            assert service.screenshot()[0, :2].tolist() == [GREEN, RED]
            home.save("art/dot.png", BLUE)
            assert script.stdout.readline() == "title\n"
            assert service.screenshot()[0, 0].tolist() == BLUE
            script.communicate("\n", timeout=PATIENCE)
            assert script.returncode == 0
        finally:
            script.kill()


def test_a_script_serves_an_atlass_pages_and_tells_of_spellings(service_and_home):
    service, home = service_and_home
    home.save_paged_atlas(RED)
    with start_script(PAGES, service, home) as script:
        try:
            assert script.stdout.readline().endswith('"art/0.png" only by letter case\n')
            assert service.screenshot()[0, 0].tolist() == RED
            home.save("art/1.png", GREEN)
            wait_until(lambda: service.screenshot()[0, 0].tolist() == GREEN, "the saved page")
        finally:
            script.kill()


def test_a_file_server_gives_only_regular_files_that_the_request_leads_to(tmp_path):
    (tmp_path / "stage.json").write_bytes(
        b'\xef\xbb\xbf{"broken\n"a": "maps\\\\m.tmx", "b": "pipe", "c": "gone", "d": "f.fnt"')
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/m.tmx").write_text("<a b='../R&amp;&#x44;.png' c=\"C:\\art\\t.png\"/>")
    (tmp_path / "f.fnt").write_bytes(b"BMF\3\3\x09\0\0\0page.png\0")
    for name in "R&D.png", "maps/t.png", "page.png", "secret":
        (tmp_path / name).write_text(name)
    os.mkfifo(tmp_path / "pipe")
    root = str(tmp_path / "stage.json")

    roots = {_allowed_paths.clean(root): root}
    with socket.socket(fileno=_file_server.start(roots)) as server:
        server.settimeout(PATIENCE)

        def ask(name):
            server.send(f"open {tmp_path}/{name}".encode())
            answer, descriptors, *_ = socket.recv_fds(server, 1000, 1)
            if not descriptors:
                return answer.decode()
            with open(descriptors[0]) as file:
                return file.read()

        for name in "R&D.png", "maps/t.png", "page.png":
            assert ask(name) == name
        assert ask("secret") == ask("maps/../secret") == "no"
        assert ask("pipe") == "error not a regular file"
        assert ask("gone") == "error No such file or directory"

        for name in "page.png", "R&D.png":
            server.send(f"watch {tmp_path}/{name}".encode())
            if name == "page.png":
                assert ask("secret") == "no"  # so the watch has begun
            os.remove(tmp_path / name)
            assert server.recv(1000).decode() == f"saved {tmp_path}/{name}"


def test_pip_installs_it_and_leaves_the_daemons_build_alone(tmp_path):
    for tool in "pip", "setuptools", "wheel":
        if not importlib.util.find_spec(tool):
            pytest.skip(f"{tool} is not installed")
    source, target = tmp_path / "source", tmp_path / "target"
    for file in (*PACKAGE.glob("*.*"), *(SOURCE / name for name in
                                         ("pyproject.toml", "LICENSE", "docs/python.md"))):
        copy = source / file.relative_to(SOURCE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes())
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation",
                    "--no-index", "--no-compile", "--target", target, source], check=True)
    assert sorted(os.listdir(target / "scanstage")) == sorted(f.name for f in PACKAGE.glob("*.*"))
    assert not (source / "build").exists()


@pytest.mark.parametrize("prefix", ["/usr", "/usr/local/", "/opt/games"])
def test_make_installs_it_where_python_looks(prefix):
    script = SOURCE / "src/client/python/site_folder.py"
    folder = subprocess.check_output([sys.executable, script, prefix], text=True).strip()
    if prefix.startswith(sys.prefix):
        assert os.path.join(prefix, folder) in site.getsitepackages()
    else:
        assert folder == "lib/python{}.{}/site-packages".format(*sys.version_info)
