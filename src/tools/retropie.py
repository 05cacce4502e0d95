#!/usr/bin/python3
"""Gives RetroPie a marquee on a second screen, or takes it away again."""

import argparse
import contextlib
import grp
import json
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Optional

SETTINGS = Path("@sysconfdir@/scanstage/scanstage.ini")
HOOK = Path("@pkgdatadir@/examples/marquee/hook")
AUTOSTART = Path("/opt/retropie/configs/all/autostart.sh")
RUNCOMMAND = Path("/opt/retropie/configs/all/runcommand.cfg")
KEPT = Path("/var/lib/scanstage-retropie")
CONNECTORS = Path("/sys/class/drm")
SYSTEMD = Path("/run/systemd/system")

GROUP = "scanstage"
EVENTS = ("game-select", "system-select", "game-start", "game-end")
SERVICE, SOCKET = "scanstage.service", "scanstage.socket"
MARQUEE, LOGIN = "scanstage-marquee.service", "getty@tty1.service"

WRAPPER = "scanstage run -- "
# A front end where a shell expects a command, and outside quotes and comments.
FRONT_END = re.compile(
    r"""^(?:(?:[^#"'\n]|"[^"\n]*"|'[^'\n]*')*?[;&|)])?[ \t]*"""
    r"(?:(?:then|do|else|exec|\w+=\S*)[ \t]+)*"
    r"(?=(?:[\w/.~$-]*/)?"
    r"(?:emulationstation|es-de|pegasus-fe|attract(?:plus)?|kodi(?:-standalone)?)"
    r"(?:\.sh)?(?:[\s;&]|$))", re.MULTILINE)
OTHER_SECTION = re.compile(r"^[ \t]*\[(?!\s*scanstage\s*\])", re.MULTILINE | re.IGNORECASE)

Step = tuple[str, Callable[[], object]]  # what to say, and what to do


class Refusal(Exception):
    pass


@dataclass
class Record:
    """What undo needs, besides the original files."""

    user: str
    was_member: bool
    enabled_units: list[str]
    output: str = ""
    originals: list[str] = field(default_factory=list)
    made: list[str] = field(default_factory=list)  # files, links and folders, oldest first

    def save(self) -> None:
        KEPT.mkdir(parents=True, exist_ok=True)
        write(KEPT / "record.json", json.dumps(asdict(self), indent=1))

    @staticmethod
    def load() -> Optional["Record"]:
        text = read(KEPT / "record.json")
        return Record(**json.loads(text)) if text else None


@contextlib.contextmanager
def acting_as(user: Optional[pwd.struct_passwd]) -> Iterator[None]:
    """A user's files are touched with that user's rights, wherever their links lead."""
    if not user or user.pw_uid == os.geteuid():
        yield
        return
    groups, group = os.getgroups(), os.getegid()
    os.initgroups(user.pw_name, user.pw_gid)
    os.setegid(user.pw_gid)
    os.seteuid(user.pw_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
        os.setgroups(groups)


def read(path: Path) -> str:
    return os.fsdecode(path.read_bytes()) if path.exists() else ""


def write(path: Path, text: str, mode: int = 0o644) -> None:
    """Whole or not at all, since cabinets are switched off at the wall."""
    path = path.resolve()
    old = path.stat() if path.exists() else None
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with Path(folder, "draft").open("wb") as draft:
            draft.write(os.fsencode(text))
            draft.flush()
            os.fchmod(draft.fileno(), old.st_mode & 0o777 if old else mode)
            if old:
                with contextlib.suppress(PermissionError):
                    os.fchown(draft.fileno(), old.st_uid, old.st_gid)
            os.fsync(draft.fileno())
        os.replace(draft.name, path)


def check_writable(folder: Path) -> None:
    folder = next(each for each in (folder, *folder.parents) if each.exists())
    if not os.access(folder, os.W_OK, effective_ids=True):
        raise Refusal(f"{pwd.getpwuid(os.geteuid()).pw_name} may not write to {folder}")


def run(*words: str) -> None:
    subprocess.run(words, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def command(*words: str) -> Step:
    return "Run: " + " ".join(words), partial(run, *words)


def is_enabled(unit: str) -> bool:
    answer = subprocess.run(["systemctl", "is-enabled", unit], text=True, capture_output=True)
    return answer.stdout.strip() == "enabled"


def is_member(name: str) -> bool:
    try:
        return name in grp.getgrnam(GROUP).gr_mem
    except KeyError:
        raise Refusal(f"there is no group {GROUP}; run `sudo systemd-sysusers`") from None


def find_key(text: str, key: str) -> Optional[re.Match[str]]:
    """The line that sets it, before any section but the daemon's own."""
    return re.search(rf"""^\ufeff?[ \t]*{key}[ \t]*=[ \t]*["']?([^\s"']*)[^\r\n]*(?:\r?\n)?""",
                     OTHER_SECTION.split(text)[0], re.MULTILINE | re.IGNORECASE)


def value_of(text: str, key: str) -> str:
    line = find_key(text, key)
    return line[1] if line else ""


def with_lines(text: str, lines: list[str]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    for line in lines:
        key = line.split()[0]
        if value_of(text, key) == value_of(line, key):
            continue
        old = find_key(text, key)
        start, end = old.span() if old else (int(text.startswith("\ufeff")),) * 2
        text = text[:start] + line + newline + text[end:]
    return text


def without_lines(text: str, lines: list[str], original: str) -> str:
    """A value that was changed since stays."""
    for line in lines:
        key = line.split()[0]
        ours, old = find_key(text, key), find_key(original, key)
        if ours and ours[1] == value_of(line, key):
            restored = old[0] if old else ""
            if restored and not restored.endswith("\n") and text[ours.end():]:
                restored += "\n"
            text = text[:ours.start()] + restored + text[ours.end():]
    return text


def wrapped(text: str) -> str:
    while (more := FRONT_END.sub(r"\g<0>" + WRAPPER, text)) != text:
        text = more
    return text


def unwrapped(text: str, original: str) -> str:
    """Lines that the user wrapped stay."""
    def undo(line: str) -> str:
        bare = line.replace(WRAPPER, "")
        return bare if wrapped(bare) == line and line not in original.split("\n") else line
    return "\n".join(map(undo, text.split("\n")))


@dataclass
class Edit:
    path: Path
    owner: Optional[pwd.struct_passwd]
    purpose: str
    lines: list[str]  # with none, it wraps the front end

    def read(self) -> str:
        with acting_as(self.owner):
            check_writable(self.path.resolve().parent)
            return read(self.path)

    def write(self, text: str) -> None:
        with acting_as(self.owner):
            write(self.path, text)

    def applied_to(self, text: str) -> str:
        return with_lines(text, self.lines) if self.lines else wrapped(text)

    def apply(self, record: Record) -> None:
        text = self.read()
        if str(self.path) not in record.originals:
            write(KEPT / self.path.name, text, 0o600)
            record.originals.append(str(self.path))
            if not os.path.lexists(self.path):
                record.made.append(str(self.path))
            record.save()
        self.write(self.applied_to(text))

    def undo(self, record: Record) -> None:
        text, original = self.read(), read(KEPT / self.path.name)
        if text == self.applied_to(original):
            self.write(original)
        elif text:
            self.write(without_lines(text, self.lines, original) if self.lines
                       else unwrapped(text, original))


def edits(user: pwd.struct_passwd, output: str) -> list[Edit]:
    return [
        Edit(SETTINGS, None, f"show a marquee on {output}",
             [f"output = {output}", "marquee = true"]),
        Edit(RUNCOMMAND, user, "turn off the launch menu, which would be invisible",
             ['disable_menu = "1"']),
        Edit(AUTOSTART, user, f"start the front end with `{WRAPPER.strip()}`", []),
    ]


def choose_output(wanted: Optional[str]) -> str:
    ports = {status.parent.name.split("-", 1)[1]: status.read_text().strip()
             for status in sorted(CONNECTORS.glob("card*-*/status"))
             if "Writeback" not in status.parent.name}
    connected = [name for name, status in ports.items() if status == "connected"]
    if not wanted and len(connected) < 2:
        raise Refusal(f"a marquee needs a second screen, and {len(connected)} is connected; "
                      "plug it in, or name its connector with --output")
    if not wanted:
        return connected[1]
    # An image that is being built has no connectors to check against.
    names = {name.lower(): name for name in ports or [wanted] if re.fullmatch(r"[\w-]+", name)}
    if wanted.lower() not in names:
        raise Refusal(f"there is no connector {wanted}; there are: {', '.join(ports) or 'none'}")
    return names[wanted.lower()]


def add_hook(link: Path, user: pwd.struct_passwd, record: Record) -> None:
    with acting_as(user):
        new = [path for path in (*reversed(link.parents), link) if not os.path.lexists(path)]
    record.made += map(str, new)
    record.save()
    with acting_as(user):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(HOOK)


def plan_hooks(user: pwd.struct_passwd, record: Record) -> Iterator[Step]:
    for event in EVENTS:
        link = Path(user.pw_dir, ".emulationstation/scripts", event, "scanstage")
        with acting_as(user):
            if any(script.resolve() == HOOK.resolve() for script in link.parent.glob("*")):
                continue
            check_writable(link.parent)
            if os.path.lexists(link):
                raise Refusal(f"{link} is in the way; give it another name")
        yield f"Link the hook as {link}", partial(add_hook, link, user, record)


def plan_setup(user: pwd.struct_passwd, record: Record) -> Iterator[Step]:
    with acting_as(user):
        if not re.search(r"^(?!\s*#).*scanstage run ", wrapped(read(AUTOSTART)), re.MULTILINE):
            raise Refusal(f"{AUTOSTART} starts no front end; in RetroPie-Setup, choose "
                          "Configuration / tools, autostart, and start EmulationStation at boot")
    for section in OTHER_SECTION.split(read(SETTINGS))[1:]:
        if value_of(section, "output").lower() == record.output.lower():
            raise Refusal(f"[{section.splitlines()[0]} in {SETTINGS} has {record.output} already; "
                          "remove that section")
    if not is_member(user.pw_name):
        yield command("gpasswd", "--add", user.pw_name, GROUP)
    for edit in edits(user, record.output):
        if edit.applied_to(text := edit.read()) != text:
            yield f"Edit {edit.path} to {edit.purpose}", partial(edit.apply, record)
    yield from plan_hooks(user, record)

    is_switching = not is_enabled(MARQUEE)
    if is_switching:
        if SYSTEMD.exists():
            yield command("systemctl", "stop", SOCKET, SERVICE)
        yield command("systemctl", "disable", SERVICE)
        yield command("systemctl", "enable", MARQUEE)
    if not is_enabled(LOGIN):
        yield command("systemctl", "enable", LOGIN)
    if SYSTEMD.exists() and (is_switching or value_of(read(SETTINGS), "output") != record.output):
        yield command("systemctl", "restart", MARQUEE)


def remove_made(user: pwd.struct_passwd, record: Record) -> None:
    """Whatever now holds something of the user's stays."""
    for path in map(Path, reversed(record.made)):
        with acting_as(None if path == SETTINGS else user), contextlib.suppress(OSError):
            if path.is_symlink():
                if path.readlink() == HOOK:
                    path.unlink()
            elif path.is_dir():
                path.rmdir()
            elif not read(path):
                path.unlink()


def plan_undo(user: pwd.struct_passwd, record: Record) -> Iterator[Step]:
    if MARQUEE not in record.enabled_units:
        if SYSTEMD.exists():
            yield command("systemctl", "stop", SOCKET, MARQUEE)
        yield command("systemctl", "disable", MARQUEE)
        for unit in (SERVICE, SOCKET):
            if unit in record.enabled_units:
                yield command("systemctl", "enable", unit)
    if LOGIN not in record.enabled_units:
        yield command("systemctl", "disable", LOGIN)
    for edit in edits(user, record.output):
        if str(edit.path) in record.originals and edit.read():
            yield f"Take the changes out of {edit.path}", partial(edit.undo, record)
    if record.made:
        yield "Remove the hook's links", partial(remove_made, user, record)
    if not record.was_member and is_member(user.pw_name):
        yield command("gpasswd", "--delete", user.pw_name, GROUP)
    yield f"Remove {KEPT}", partial(shutil.rmtree, KEPT)


def find_user(name: Optional[str]) -> pwd.struct_passwd:
    if not name or name == "root":
        raise Refusal("name the user who runs RetroPie, with --user NAME")
    try:
        return pwd.getpwnam(name)
    except KeyError:
        raise Refusal(f"there is no user {name}") from None


def confirm(steps: list[Step], is_agreed: bool) -> None:
    print("This will:", *(f"  {text}" for text, _ in steps), sep="\n", flush=True)
    if is_agreed:
        return
    if not sys.stdin.isatty():
        raise Refusal("nothing was changed; add --yes to go ahead without a terminal")
    if input("Go ahead? [y/N] ").strip().lower() not in ("y", "yes"):
        raise Refusal("nothing was changed")


def set_up(options: argparse.Namespace, record: Optional[Record]) -> None:
    user = find_user(options.user or (record.user if record else os.environ.get("SUDO_USER")))
    if record and record.user != user.pw_name:
        raise Refusal(f"it is set up for {record.user}; run `scanstage-retropie undo` first")
    present = value_of(read(SETTINGS), "output") if record else None
    output = choose_output(options.output or present)
    record = record or Record(user.pw_name, is_member(user.pw_name),
                              list(filter(is_enabled, (SERVICE, SOCKET, MARQUEE, LOGIN))))
    record.output = output
    steps = list(plan_setup(user, record))
    if not steps:
        print("It is set up already.")
        return
    confirm(steps, options.yes)
    record.save()
    for _, step in steps:
        step()
    print(f"Done. The originals are in {KEPT}, and `sudo scanstage-retropie undo` goes back.\n"
          "RetroPie's text menus do not show beside a marquee, so use them over SSH.\n"
          "Now reboot.")


def undo(options: argparse.Namespace, record: Optional[Record]) -> None:
    if not record:
        print("There is nothing to undo.")
        return
    steps = list(plan_undo(find_user(record.user), record))
    confirm(steps, options.yes)
    for _, step in steps:
        step()
    print("Done. Now reboot.")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="scanstage-retropie", description=__doc__)
    parser.add_argument("undo", nargs="?", choices=["undo"], help="take the changes back")
    parser.add_argument("--output", metavar="CONNECTOR",
                        help="the marquee's, such as HDMI-A-2; by default the second connected one")
    parser.add_argument("--user", metavar="NAME", help="who runs RetroPie; by default who ran sudo")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")
    options = parser.parse_args(arguments)
    try:
        if not os.access(KEPT.parent, os.W_OK):
            raise Refusal("run it with sudo, on a root that is not read-only")
        (undo if options.undo else set_up)(options, Record.load())
    except (Refusal, OSError, subprocess.CalledProcessError) as error:
        print(f"scanstage-retropie: {error}", file=sys.stderr)
        return 1
    except (EOFError, KeyboardInterrupt):
        print()
        return 1
    return 0


if __name__ == "__main__":
    os.umask(0o022)
    sys.exit(main(sys.argv[1:]))
