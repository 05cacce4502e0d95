"""A stand-in RetroPie, from `scanstage-retropie` through its boot to many games and kills."""

import os
import random
import time

import pytest

import harness
from arcade import BLUE, CONSOLE, FRONT_END, GAME, GREEN, YELLOW, Arcade, color_of

GAMES = 20
SYSTEM_COLOR = (255, 0, 255)
VICTIMS = {"game": "pidof game", "front end": "pidof front_end",
           "wrapper": "pgrep -f '^scanstage run'",
           "daemon": "systemctl show --value -p MainPID scanstage"}

# The login ends with the front end, and so starts it again.
RETROPIE = f"""
    cp -r /exchange/retropie/. /; chmod -R a+rX /opt/retropie
    chown -R pi: /opt/retropie /home/pi
    chmod +x /usr/local/bin/{{emulationstation,launch}}
    cp {FRONT_END} {GAME} /usr/local/bin; echo 0 >/tmp/played; chown pi /tmp/played
    printf '%s required pam_permit.so\\n' auth account session >/etc/pam.d/login
    sed -i '1i mode = 640x480' $settings
    for _ in 1 2; do SUDO_USER=pi scanstage-retropie --yes; done"""

FILES = {
    "etc/systemd/system/getty@tty1.service.d/autologin.conf":
        "[Service]\nExecStart=\nExecStart=-/sbin/agetty --autologin pi --noclear %I $TERM\n",
    "home/pi/.bash_profile": """
        export GALLIUM_DRIVER=softpipe
        bash /opt/retropie/configs/all/autostart.sh >>/tmp/program.log 2>&1; exit\n""",
    "opt/retropie/configs/all/autostart.sh": "emulationstation #auto\n",
    "usr/local/bin/emulationstation": """#!/bin/sh
        ~/.emulationstation/scripts/system-select/* nes input
        front_end launch\n""",
    "usr/local/bin/launch": f"""#!/bin/sh
        n=$(($(cat /tmp/played) % {GAMES})); echo $((n + 1)) >/tmp/played
        rom=~/RetroPie/roms/nes/$n.nes scripts=~/.emulationstation/scripts
        $scripts/game-select/* nes $rom "Game $n" input
        $scripts/game-start/* $rom $n "Game $n"
        game
        $scripts/game-end/*\n""",
    "home/pi/RetroPie/roms/nes/gamelist.xml": "<gameList>" + "".join(
        f"<game><path>./{n}.nes</path><name>Game {n}</name><marquee>./art/{n}.png</marquee></game>"
        for n in range(GAMES)) + "</gameList>",
}


def art_color(game):
    """One that RGB565 holds exactly."""
    level = game + 8
    return level << 3 | level >> 2, 255, 0


@pytest.fixture(scope="class")
def arcade(machine):
    root = machine.exchange / "retropie"
    pictures = {f"RetroPie/roms/nes/art/{n}.png": art_color(n) for n in range(GAMES)}
    for name, color in {**pictures, "marquees/nes.png": SYSTEM_COLOR}.items():
        (root / "home/pi" / name).parent.mkdir(parents=True, exist_ok=True)
        harness.write_png(root / "home/pi" / name, harness.solid(64, 48, color))
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    arcade = Arcade(machine, RETROPIE)
    yield arcade
    arcade.assert_no_fault()


def kill(arcade, victim, signal="KILL"):
    arcade.machine.run(f"{VICTIMS[victim]} | grep -vx 0 | xargs -r kill -{signal}")


def start_game(arcade, never=None):
    """A front end that has just drawn may not read the keyboard yet."""
    def press():
        seen = color_of(arcade.machine.monitor())
        assert seen != never, "the console showed"
        if seen in (BLUE, YELLOW):
            arcade.machine.key("ret")
            time.sleep(0.5)
        return seen == GREEN

    arcade.wait_until(press, "a game")


def play(arcade, never=None, signal="TERM"):
    start_game(arcade, never)
    game = int(arcade.machine.check("cat /tmp/played")) - 1
    arcade.expect_marquee(art_color(game))
    kill(arcade, "game", signal)
    arcade.expect_screen(BLUE, never)


class TestCabinet:
    gpu = "virtio"

    def test_the_login_starts_the_front_end_and_the_marquee_follows(self, machine, arcade):
        arcade.expect_screen(BLUE)
        arcade.expect_marquee(SYSTEM_COLOR)
        assert machine.check("ps -o user=,tty= -C front_end").split() == ["pi", "tty1"]
        files = machine.check(f"readlink /proc/{arcade.daemon()}/fd/*")
        assert "/dev/input" not in files and "/dev/tty" not in files
        report = machine.check("systemd-analyze security --threshold 20 scanstage-marquee.service")
        assert "exposure level" in report

    def test_twenty_games_with_no_console_between_them_and_no_leak(self, machine, arcade):
        machine.check("tr '\\0' '\\377' </dev/zero >/dev/fb0 2>/dev/null || true")
        play(arcade, CONSOLE)
        before = arcade.holdings()
        for game in range(1, GAMES):
            play(arcade, CONSOLE, "KILL" if game % 4 == 0 else "TERM")
        assert int(machine.check("cat /tmp/played")) == GAMES
        arcade.expect_holdings(before)

    def test_a_game_outlives_the_daemon(self, machine, arcade):
        start_game(arcade)
        game, daemon = machine.check("pidof game"), arcade.daemon()
        kill(arcade, "daemon")
        arcade.wait_until(lambda: arcade.daemon() not in (daemon, "0"), "a new daemon")
        arcade.expect_live_marquee()
        time.sleep(12)  # past the time in which an unclaimed lease ends
        assert (color_of(machine.monitor()), machine.check("pidof game")) == (GREEN, game)
        kill(arcade, "game")
        arcade.expect_screen(BLUE)

    def test_both_screens_come_back_after_kills_at_random_moments(self, machine, arcade):
        rng = random.Random(os.environ.get("SCANSTAGE_SEED", "1"))
        play(arcade)
        before = arcade.holdings()
        for victim in rng.sample([*VICTIMS] * 2, 2 * len(VICTIMS)):
            machine.key("ret")
            time.sleep(rng.uniform(0, 3))
            kill(arcade, victim)
            # The front end's hooks are still at work, and may replace a `show` before it is drawn.
            arcade.as_user("scanstage overlay /srv/moving.json name=probe")
            arcade.expect_moving_marquee()
            arcade.as_user("scanstage overlay name=probe remove=true")
            if victim in ("front end", "wrapper"):
                arcade.expect_marquee(SYSTEM_COLOR)
            start_game(arcade)
            kill(arcade, "game", "TERM")
            arcade.expect_screen(BLUE)
        play(arcade)
        arcade.expect_holdings(before)

    def test_it_never_takes_the_card_from_a_front_end_outside_run(self, machine, arcade):
        machine.check(f"""
            systemctl stop getty@tty1 scanstage.socket scanstage
            systemd-run -q --collect -u outside --uid pi front_end 'sleep 4; {GAME}'""")
        arcade.expect_screen(BLUE)
        machine.check("systemctl start scanstage")
        assert arcade.states() == ["busy"]
        report = machine.run("scanstaged --doctor")[1]
        assert "front_end" in report and "scanstage run" in report, report
        machine.check("(sleep 3; echo change >/sys/class/drm/card0/uevent) >/dev/null 2>&1 &")
        start_game(arcade)
        assert arcade.states() == ["busy"]
        machine.check("systemctl stop outside; systemctl start getty@tty1")
        arcade.expect_marquee(SYSTEM_COLOR)
        arcade.expect_screen(BLUE)
