"""Follows a page of the manual as its reader would: saves its files, and types its commands."""

import collections
import os
import re
import select
import signal
import subprocess

from harness import PATIENCE

BLOCK = re.compile(r"^([^\n]*)\n\n```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r" as `([\w.]+)`:$")
# What would reach outside the test's folder, or take a real screen.
UNSAFE = re.compile(r"\b(sudo|apt|systemctl|pip|make|dpkg\S*)\s|\./run\b|"
                    r"^scanstaged (?!.*(--output headless|--check))")


def command_of(line):
    return re.sub(r"\s+# .*", "", line)


def read_blocks(page):
    """Each code block, as the name to save it under, or None for commands, and its lines."""
    text = page.read_text()
    blocks = BLOCK.findall(text.replace("```\n\n```", "```\n\n\n\n```"))
    assert 2 * len(blocks) == text.count("```"), f"{page.name}: a block has no empty line before it"
    for introduction, language, code in blocks:
        name = FILE_NAME.search(introduction)
        assert name or language == "sh", (
            f"{page.name}: this is neither sh nor introduced by \"as `FILE`:\"\n{code}")
        yield name and name[1], code.splitlines()


class Reader:
    """One shell, which ends at the first failure. Commands in `left_out` are passed over."""

    def __init__(self, page, left_out, folder, environment):
        self._blocks = collections.deque(read_blocks(page))
        self._left_out = left_out
        self._log = folder / "shell.log"
        with self._log.open("w") as log:
            self._shell = subprocess.Popen(
                ["bash", "-euo", "pipefail"], cwd=folder, env=environment, text=True, bufsize=1,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, start_new_session=True)

    def follow(self, words=None, wait=True):
        """Does every block up to and with the one that has `words`, or else all the rest."""
        while self._blocks:
            name, lines = self._blocks.popleft()
            is_last = words is not None and any(words in line for line in lines)
            if name:
                self._type([f"cat >{name} <<'END OF FILE'", *lines, "END OF FILE"])
            else:
                self._type([self._checked(line) for line in lines
                            if command_of(line) not in self._left_out])
            if wait or not is_last:
                self.wait()
            if is_last:
                return
        assert words is None, f"no block is left that has {words!r}"

    def wait(self):
        """For the block that is running to succeed."""
        has_ended = select.select([self._shell.stdout], [], [], PATIENCE)[0]
        assert has_ended and self._shell.stdout.readline(), f"a command failed:\n{self.output()}"

    def output(self):
        return self._log.read_text(errors="replace")

    def close(self):
        """Also ends what the shell has left in the background."""
        self._shell.stdin.close()
        os.killpg(self._shell.pid, signal.SIGKILL)
        self._shell.wait()
        self._shell.stdout.close()

    def _type(self, lines):
        self._shell.stdin.write("\n".join(["{ :", *lines, "} </dev/null >&2; echo\n"]))

    @staticmethod
    def _checked(line):
        assert not UNSAFE.search(line), f"test this elsewhere, and list it as left out: {line}"
        # `set -e` alone overlooks a failure before &&.
        return f"{command_of(line)} || exit" if "&&" in line else line
