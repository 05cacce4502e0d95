"""A daemon with no rights, and a client whose home and files are for its own eyes only."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from harness import BUILD, PATIENCE, SOURCE, assert_same_picture, noise, wait_until
from users import PLAYER, SERVICE, STRANGER, Home, Service, as_user

from scanstage._allowed_paths import explore

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can be two users")

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


@pytest.fixture(scope="module")
def public():
    """A folder that every user may enter, with the programs in it."""
    with tempfile.TemporaryDirectory(prefix="scanstage-") as name:
        os.chmod(name, 0o755)
        for file in "scanstaged", "scanstage", ".libs/libscanstage.so.0":
            os.chmod(shutil.copy(BUILD / file, name), 0o755)
        yield Path(name)


@pytest.fixture(scope="module")
def service(public):
    started = Service(public)
    started.call("subscribe", events=["stage_reloaded", "reload_failed"])
    yield started
    started.finish()


@pytest.fixture
def home(public, service):
    """Once a test's stages have gone, so must every file server and every descriptor."""
    made = Home(public, service.socket_path)
    yield made
    service.show_stage()
    service.call("remove", path="s")
    wait_until(lambda: not made.file_servers(), "the file servers to end")
    wait_until(lambda: not held_under(service, made.path), "the descriptors to be closed")
    service.take_events()


def held_under(service, folder):
    listing = subprocess.run(["ls", "-l", f"/proc/{service.process.pid}/fd/"],
                             capture_output=True, text=True, **as_user(SERVICE)).stdout
    assert "socket:" in listing
    return [line for line in listing.splitlines() if str(folder) in line]


def stage(*images):
    return {"name": "s", "children": [
        {"name": f"n{i}", "type": "sprite", "image": image, "x": i % 30, "y": i // 30}
        for i, image in enumerate(images)]}


def row(service, count=1):
    return service.screenshot()[0, :count].tolist()


def middle(service):
    return service.screenshot()[120, 160].tolist()


def test_a_picture_needs_no_file_server(service, home):
    home.save("pic.png", RED)
    home.run("show", "pic.png")
    assert middle(service) == RED
    assert home.file_servers() == [] and held_under(service, home.path) == []


@pytest.mark.parametrize("folder", ["", "game/"])
def test_a_stage_finds_its_pictures_anywhere_in_the_home(service, home, folder):
    home.save(folder + "beside.png", RED)
    home.save(folder + 'deep/é "1".png', GREEN)
    whole = home.save("art/x.png", BLUE)
    (home.path / folder / "link.png").symlink_to(whole)
    home.save(folder + "title.json", stage(
        "beside.png", 'deep/é "1".png', "../art/x.png" if folder else "art/x.png", whole,
        "link.png"))
    home.run("load", folder + "title.json")
    service.call("show", stage="s")
    assert row(service, 5) == [RED, GREEN, BLUE, BLUE, BLUE]


@pytest.mark.parametrize("paints, texture", [
    ("paints", "art/my dot.png"), ("paints", "Art/MY DOT.PNG"), ("models", "models/My Dot.png")])
def test_a_model_finds_what_it_names(service, home, paints, texture):
    home.save(texture, GREEN)
    home.save(f"{paints}/my paint.mtl", "newmtl a\nmap_Kd -s 1 1 1 ../art/my dot.png\n")
    home.save("models/a.obj", f"mtllib ../{paints}/my paint.mtl\nusemtl a\n"
              "v 0 0 0\nv 0 -9 0\nv 9 0 0\nf 1 2 3\n")
    service.show_stage()
    home.run("add", "s/a", "mesh", "model=models/a.obj")
    assert row(service) == [GREEN]
    model = str(home.path / "models/a.obj")
    assert str(home.path / texture) in explore({model: model})


def test_a_preset_finds_what_it_names(service, home):
    home.save("art/lut.png", GREEN)
    home.save("code/a.glsl", """#ifdef VERTEX
        attribute vec4 VertexCoord; void main() { gl_Position = VertexCoord * 2.0 - 1.0; }
        #else
        uniform sampler2D LUT; void main() { gl_FragColor = texture2D(LUT, vec2(0.5)); }
        #endif""")
    home.save("crt/a.glslp", "shaders = 1\nshader0 = ../code/a.glsl // the only one\n"
              'textures = LUT\nLUT = "..\\art\\lut.png"')
    home.save("mine/a.glslp", '#reference "../crt/a.glslp"')
    service.show_stage()
    home.run("add", "s/effects/0", "preset", "file=mine/a.glslp")
    assert row(service) == [GREEN]


def test_maps_atlases_and_fonts_find_what_they_name(service, home):
    home.save("art/r&é.png", RED)
    home.save("sets/t.tsx", """<tileset name="t" tilewidth="1" tileheight="1" tilecount="1"
        columns="1"><image source='..\\art\\r&amp;&#233;.png' width="1" height="1"/></tileset>""")
    home.save("maps/m.tmx", """<?xml version="1.0"?><map orientation="orthogonal" width="1"
        height="1" tilewidth="1" tileheight="1"><tileset firstgid="1" source="../sets/t.tsx"/>
        <layer name="l" width="1" height="1"><data encoding="csv">1</data></layer></map>""")
    home.save("art/sheet.png", GREEN)
    home.save("art/sheet.json", {"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}},
                                 "meta": {"image": "C:\\artist\\sheet.png"}})
    home.save("fonts/page 0.png", BLUE)
    home.save("fonts/f.fnt", 'info face="f" size=1\ncommon lineHeight=1 base=1 pages=1\n'
              'page id=0 file="page 0.png"\nchars count=1\n'
              "char id=65 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0\n")
    home.save("game/s.json", {"children": [
        {"name": "m", "type": "tilemap", "map": "../maps/m.tmx"},
        {"name": "a", "type": "sprite", "atlas": "../art/sheet.json", "x": 1},
        {"name": "t", "type": "text", "font": "../fonts/f.fnt", "text": "A", "x": 2}]})
    home.run("show", "game/s.json")
    assert row(service, 3) == [RED, GREEN, BLUE]


@pytest.mark.parametrize("in_file", [True, False])
def test_more_pictures_than_one_message_has_descriptors(service, home, in_file):
    colors = noise(30, 10)
    names = [home.save(f"art/{i}.png", rgb) for i, rgb in enumerate(colors.reshape(-1, 3).tolist())]
    if in_file:
        home.run("load", home.save("s.json", stage(*names)))
    else:
        home.run("add", "s", "stage", "children=" + json.dumps(stage(*names)["children"]))
    service.call("show", stage="s")
    assert_same_picture(service.screenshot()[:10, :30], colors)
    wait_until(lambda: not held_under(service, home.path), "the descriptors to be closed")


def test_a_playlist_follows_its_files_and_outlives_its_file_server(service, home):
    for name, color in ("a", RED), ("b", GREEN), ("c", RED), ("d", GREEN):
        home.save(f"art/{name}.png", color)
    items = [{"image": f"../art/{name}.png"} for name in "abcd"]
    home.run("playlist", home.save("lists/l.json", {"ms": 100, "items": items}))
    home.save("art/c.png", BLUE)
    for color in GREEN, BLUE:
        service.call("step", ms=100)
        assert middle(service) == color

    [file_server] = home.file_servers()
    os.kill(file_server, signal.SIGKILL)
    for color in GREEN, RED, GREEN:
        service.call("step", ms=100)
        assert middle(service) == color


def test_queued_pushes_outlive_their_file_servers(service, home):
    for name, color in ("a", RED), ("b", GREEN), ("c", BLUE):
        home.save(f"{name}.png", color)
    home.save("award.json", stage("c.png"))
    for name in "a.png", "b.png", "award.json":
        home.run("push", name, "queue=true", "ms=100")
    [file_server] = home.file_servers()
    os.kill(file_server, signal.SIGKILL)
    for color in RED, GREEN, BLUE:
        assert row(service) == [color] or middle(service) == color
        service.call("step", ms=100)


def rounds(service, count):
    colors = []
    for _ in range(count):
        service.call("step", ms=100)
        colors.append(middle(service))
    return colors


def test_a_playlist_of_words_follows_its_files(service, home):
    home.run("playlist", *(home.save(f"{name}.png", RED) for name in "abcd"), "ms=100")
    home.save("c.png", BLUE)
    os.remove(home.path / "d.png")
    assert rounds(service, 6) == [RED, BLUE, RED, RED, BLUE, RED]


@pytest.mark.parametrize("word", ["photos", "list.json"])
def test_a_private_folder_is_followed_and_its_files_are_not_held(service, home, word):
    home.save("list.json", {"folder": "photos"})
    home.save("photos/1.png", RED)
    home.run("playlist", word, "ms=100")
    assert middle(service) == RED
    shutil.rmtree(home.path / "photos")
    for name, color in ("2.png", GREEN), ("10.png", BLUE):
        home.save(f"photos/{name}", color)

    def shows_next(color):
        service.call("step", ms=100)
        return middle(service) == color

    for color in GREEN, BLUE, GREEN:
        wait_until(lambda: shows_next(color), "the next picture")
    wait_until(lambda: not held_under(service, ".png"), "the pictures to be closed")


def test_a_client_cannot_list_a_folder_that_only_the_daemon_can(service, home):
    secret = home.public / "secret"
    (secret / "inner").mkdir(parents=True)
    (secret / "inner").chmod(0o755)
    shutil.move(home.save("a.png", RED), secret / "inner")
    (secret / "inner/a.png").chmod(0o644)
    os.chown(secret, SERVICE, 0)
    secret.chmod(0o700)
    for folder in secret, secret / "inner":
        assert "Permission denied" in home.run("playlist", f"{folder}/", status=1)
    secret.chmod(0o711)
    assert "Permission denied" in home.run("playlist", f"{secret}/", status=1)
    home.run("playlist", f"{secret}/inner")
    assert middle(service) == RED


def test_an_overlay_has_private_fallbacks_and_is_reloaded(service, home):
    def save(fallback, color):
        home.save(fallback, color)
        home.save("over.json", {"children": [
            {"name": "a", "type": "sprite", "image": ["gone.png", fallback], "fit": "cover",
             "width": 320, "height": 240}]})

    home.run("show", home.save("under.png", BLUE))
    save("a.png", RED)
    home.run("overlay", "over.json")
    home.run("show", "under.png")
    assert middle(service) == RED
    save("b.png", GREEN)
    wait_until(lambda: middle(service) == GREEN, "the saved overlay")
    home.run("overlay", "over.json", "remove=true")
    assert middle(service) == BLUE
    service.call("remove", path="over")


def test_a_private_playlist_file_may_be_saved(service, home):
    def save(name, color):
        return home.save("l.json", {"ms": 100, "items": [{"image": home.save(name, color)}]})

    home.run("playlist", save("a.png", RED))
    save("new/b.png", GREEN)
    wait_until(lambda: rounds(service, 1) == [GREEN], "the saved playlist")


def test_a_playlist_does_not_wait_for_a_stopped_file_server(service, home):
    items = [{"image": home.save(f"{i}.png", color)} for i, color in enumerate([RED, GREEN, BLUE])]
    home.run("playlist", home.save("l.json", {"ms": 100, "items": items}))
    [file_server] = home.file_servers()
    os.kill(file_server, signal.SIGSTOP)
    try:
        assert rounds(service, 6) == [GREEN, BLUE, RED] * 2
    finally:
        os.kill(file_server, signal.SIGCONT)
    assert "giving up" not in service.log()
    home.save("1.png", RED)
    wait_until(lambda: GREEN not in rounds(service, 3), "the file server to be asked again")


def test_saves_are_seen_after_the_command_has_returned(service, home):
    home.save("a.png", RED)
    home.run("show", home.save("s.json", stage("a.png")))
    home.save("a.png", GREEN)
    wait_until(lambda: row(service) == [GREEN], "the saved picture")
    home.save("s.json", stage("new/b.png"))
    while (event := service.next_event())["method"] != "reload_failed":
        pass
    assert "new/b.png: No such file" in event["params"]["message"]
    home.save("new/b.png", BLUE)
    wait_until(lambda: row(service) == [BLUE], "the new picture")

    home.run("show", "s.json")
    wait_until(lambda: len(home.file_servers()) == 1, "the first file server to end")


@pytest.mark.parametrize("is_public", [False, True])
def test_a_switched_link_and_a_lost_picture_are_seen(service, home, is_public):
    for name, color in ("1", RED), ("2", GREEN):
        for file in home.save(f"{name}/a.png", color), home.save(f"{name}/s.json", stage("a.png")):
            os.chmod(file, 0o644 if is_public else 0o600)
        (home.path / name).chmod(0o755 if is_public else 0o700)
    (home.path / "current").symlink_to("1")
    home.run("show", "current/s.json")
    (home.path / "next").symlink_to("2")
    (home.path / "next").replace(home.path / "current")
    wait_until(lambda: row(service) == [GREEN], "the link's new target")
    os.remove(home.path / "2/a.png")
    while (event := service.next_event())["method"] != "reload_failed":
        pass
    assert "a.png: No such file" in event["params"]["message"]


def test_one_file_server_stays_holds_nothing_and_ends_with_the_daemon(public):
    own = Service(public)
    home = Home(public, own.socket_path)
    try:
        home.save("a.png", RED)
        for _ in range(5):
            home.run("load", home.save("s.json", stage("a.png")))  # reads its pipes to their ends
        wait_until(lambda: len(home.file_servers()) == 1, "the earlier file servers to end")
        process = f"/proc/{home.file_servers()[0]}"
        held = subprocess.run(["sh", "-c", f"readlink {process}/cwd {process}/fd/*"], text=True,
                              capture_output=True, check=True, **as_user(PLAYER)).stdout.split()
        assert [name.split(":")[0] for name in held] == ["/", "socket"]
    finally:
        own.finish()
    wait_until(lambda: not home.file_servers(), "the last file server to end")


def test_bindings_lead_from_stage_to_stage(service, home):
    for here, there, color in ("one", "two", RED), ("two", "one", GREEN):
        home.save(f"{here}/a.png", color)
        show = {"method": "show", "params": {"file": f"../{there}/s.json"}}
        home.save(f"{here}/s.json", {**stage("a.png"), "on": {"start": show}})
    home.run("show", "one/s.json")
    for color in GREEN, RED, GREEN:
        service.call("inject", button="start")
        wait_until(lambda: row(service) == [color], "the other stage")
    home.save("two/a.png", BLUE)
    wait_until(lambda: row(service) == [BLUE], "the saved picture")
    wait_until(lambda: not held_under(service, home.path), "the descriptors to be closed")


@pytest.mark.parametrize("is_file", [False, True])
def test_a_schedule_keeps_its_setters_rights(service, home, is_file):
    def show(name):
        return {"method": "show", "params": {"file": home.save(f"{name}.json", stage(name))}}

    home.save("a.png", RED)
    home.save("b.png", GREEN)
    now = datetime.fromisoformat(service.call("schedule")["time"])
    hours = {"rules": [{"from": f"{now + timedelta(minutes=1):%T}", "do": show("b.png")}],
             "otherwise": show("a.png")}
    home.run("schedule", *([home.save("hours.json", hours)] if is_file else
                           [f"{key}:={json.dumps(value)}" for key, value in hours.items()]))
    assert row(service) == [RED]
    home.save("b.png", BLUE)
    service.call("step", ms=60_000)
    assert row(service) == [BLUE]
    home.run("schedule", "rules:=[]")


def test_commands_in_the_background_keep_their_order(service, home):
    home.save("a.png", RED)
    home.run("--no-wait", "load", home.save("s.json", stage("a.png")))
    os.unlink(home.path / "s.json")
    home.run("--no-wait", "set", "s/n0", "x=1")
    home.run("show", "s")
    assert row(service, 2)[1] == RED


@pytest.fixture(scope="module")
def driver(public):
    library = public / "libscanstage.so.0"
    sanitizers = ["-fsanitize=address,undefined"] if b"__asan_init" in library.read_bytes() else []
    subprocess.run(["cc", *sanitizers, f"-I{SOURCE}/include", "-o", public / "driver",
                    SOURCE / "tests/support/library_driver.c", library], check=True)
    (public / "driver").chmod(0o755)
    return "driver"


def test_a_c_program_may_end_straight_after_a_notification(service, home, driver):
    home.save("s.json", stage(*(home.save(f"art/{i}.png", GREEN) for i in range(20))))
    home.start(driver).communicate('connect\nnotify show {"file": "s.json"}\n', timeout=PATIENCE)
    assert row(service, 20) == [GREEN] * 20


def test_the_library_serves_files_from_a_thread(service, home, driver):
    home.save("a.png", RED)
    home.save("s.json", stage("a.png"))
    program = home.start(driver)
    print('connect\nnotify load {"file": "s.json"}\ncall show {"stage": "s"}',
          file=program.stdin, flush=True)
    assert [program.stdout.readline()[0] for _ in range(3)] == ["0"] * 3
    assert row(service) == [RED]
    home.save("a.png", GREEN)
    wait_until(lambda: row(service) == [GREEN], "the saved picture")
    program.communicate(timeout=PATIENCE)
    assert program.returncode == 0 and home.file_servers() == []


@pytest.mark.parametrize("by_library", [False, True])
def test_an_atlass_pages_are_served_and_followed(service, home, driver, by_library):
    home.save_paged_atlas(RED)
    program = home.start(driver)
    if by_library:
        print('connect\ncall show {"file": "s.json"}', file=program.stdin, flush=True)
        assert [program.stdout.readline()[0] for _ in range(2)] == ["0"] * 2
    else:
        home.run("show", "s.json")
    assert row(service) == [RED]
    home.save("art/1.png", GREEN)
    wait_until(lambda: row(service) == [GREEN], "the saved page")
    home.save("art/2.png", BLUE)
    home.save("art/1.json", {"frames": {"b": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}},
                             "meta": {"image": "2.png"}})
    wait_until(lambda: row(service) == [BLUE], "the page's new picture")
    program.communicate(timeout=PATIENCE)


def test_a_spelling_is_told_only_to_those_who_may_read_the_file(service, home):
    path = home.save("art/hero.png", RED)
    wrong = home.save("s.json", stage("Art\\Hero.png"))
    assert '"art/hero.png" only by letter case and back' in home.run("show", wrong, status=1)
    for folder in home.path, home.path / "art":
        folder.chmod(0o755)
    message = service.refused("show", image=path.replace("hero", "Hero"))
    assert message.endswith("No such file or directory")


def test_errors_name_the_real_cause_and_change_nothing(service, home):
    service.show_stage(background="#00ff00")
    os.chmod(home.save("locked.png", RED), 0)
    os.mkfifo(home.path / "pipe.png")
    for name, cause in [("gone.png", "No such file"), ("locked.png", "Permission denied"),
                        ("pipe.png", "not a regular file")]:
        path = str(home.path / name)
        assert f"{path}: {cause}" in home.run("show", path, status=1)
        assert f"{path}: {cause}" in home.run("show", home.save("s.json", stage(name)), status=1)
    assert row(service) == [GREEN]


def test_a_watched_folder_that_the_daemon_can_reach_is_not_held(service, home):
    home.path.chmod(0o755)
    os.chmod(home.save("s.json", {"background": "#ff0000"}), 0o644)
    home.run("show", "s.json")
    wait_until(lambda: not held_under(service, home.path), "the folder to be closed")
    home.save("s.json", {"background": "#0000ff"})
    wait_until(lambda: row(service) == [BLUE], "the saved stage")


def test_no_path_leads_to_what_another_client_handed_over(service, home):
    for file in home.save("game/secret.png", RED), home.save("game/s.json", {}):
        os.chmod(file, 0o644)
    (home.path / "game").chmod(0o755)
    home.run("load", "game/s.json")
    wait_until(lambda: len(held_under(service, home.path)) == 1, "only the folder to be held")
    number = held_under(service, home.path)[0].split(" -> ")[0].split()[-1]

    other = Path(tempfile.mkdtemp(dir=home.public))
    other.chmod(0o755)
    (other / "link").symlink_to(f"/proc/self/fd/{number}")
    (other / "up").symlink_to("..")
    folder = os.open(other, os.O_PATH)
    for path in (f"/proc/self/fd/{number}/secret.png", "/mine/link/secret.png",
                 f"/mine/up/{home.path.name}/game/secret.png"):
        assert "Permission denied" in service.refused(
            "show", image=path, files=["/mine"], descriptors=[folder])
    os.close(folder)


def ask(file_server, path):
    file_server.send(f"open {path}".encode())
    answer, descriptors, _, _ = socket.recv_fds(file_server, 256, 1)
    for descriptor in descriptors:
        with pytest.raises(OSError):
            os.write(descriptor, b"x")
        os.close(descriptor)
    return answer.decode(), len(descriptors)


@pytest.fixture
def mock_load(service, public):
    """Has the command load a file into a listener of some user. Gives what it was handed."""
    def load(home, uid):
        home.socket_path = public / f"mock{uid}"
        home.socket_path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.settimeout(PATIENCE)
            listener.bind(str(home.socket_path))
            home.socket_path.chmod(0o666)
            os.seteuid(uid)
            try:
                listener.listen()
            finally:
                os.seteuid(0)
            command = home.start("scanstage", "load", "game/s.json")
            with listener.accept()[0] as connection:
                for result in service.call("describe"), {}:
                    line, descriptors, _, _ = socket.recv_fds(connection, 1 << 16, 253)
                    request = json.loads(line)
                    reply = json.dumps({"id": request["id"], "result": result})
                    connection.sendall(reply.encode() + b"\n")
                command.communicate(timeout=PATIENCE)
        handed = dict(zip(request["params"]["files"], descriptors))
        file_server = socket.socket(fileno=handed.pop("*")) if "*" in handed else None
        for descriptor in handed.values():
            os.close(descriptor)
        return file_server

    return load


def test_only_what_the_request_leads_to_is_served(home, mock_load):
    named = home.save("art/a.png", RED)
    home.save("game/s.json", stage("../art/a.png", "../art"))
    others = [home.save(name, RED) for name in ("game/b.png", "art/b.png", "a.png", "x/art/a.png")]
    with mock_load(home, SERVICE) as file_server:
        file_server.settimeout(PATIENCE)
        assert ask(file_server, named) == ("ok", 1)
        assert ask(file_server, home.path / "art") == ("error a folder, not a regular file", 0)
        for path in *others, "/etc/passwd", "", home.path / "absent", f"{home.path}/art/":
            assert ask(file_server, path) == ("no", 0)


def test_a_folder_is_served_without_its_hidden_files_and_subfolders(home, mock_load):
    named = home.save("art/a.png", RED)
    home.save("game/s.json", {"folder": "../art"})
    others = [home.save(name, RED) for name in ("art/.a.png", "art/x/a.png", "a.png")]
    with mock_load(home, SERVICE) as file_server:
        file_server.settimeout(PATIENCE)
        assert ask(file_server, named) == ask(file_server, f"{home.path}/art/") == ("ok", 1)
        for path in *others, *(f"{home.path}/art/{rest}" for rest in ("x/", "../", "../a.png")):
            assert ask(file_server, path) == ("no", 0)


def test_nothing_is_served_to_another_person(home, mock_load):
    home.save("game/s.json", stage())
    assert mock_load(home, STRANGER) is None


def test_a_show_that_waits_for_its_file_server_holds_up_nobody_and_is_overtaken(service, home):
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    ours.settimeout(PATIENCE)
    path = home.save("a.png", RED)
    client = service.connect()
    with ours:
        with theirs:
            first = client.send("show", image=path, files=["*"], descriptors=[theirs.fileno()])
        assert ours.recv(4096) == f"open {path}".encode()
        service.show_stage(background="#0000ff")
        assert client.result(first) == {"superseded": True}
        assert ours.recv(4096) == b""
    assert row(service) == [BLUE]
