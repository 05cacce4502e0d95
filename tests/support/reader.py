"""Follows a page of the manual as its reader would: saves its files, and types its commands."""

import collections
import os
import re
import select
import signal
import subprocess

from harness import PATIENCE

BLOCK = re.compile(r"^([^\n]*)\n\n```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"[Ss]ave this as `([\w.]+)`:$")
# What would change the machine, take a real screen, or start these tests again.
UNSAFE = re.compile(r"\b(sudo|apt|systemctl|pip|make|dpkg\S*)\s|\./run (?!demo|showcase)|"
                    r"^scanstaged (?!.*(--output headless|--check))")

# A `file_name` of None means that the lines are commands.
Block = collections.namedtuple("Block", "file_name lines")


def without_comment(line):
    return re.sub(r"\s+# .*", "", line)


def read_blocks(page):
    text = page.read_text()
    blocks = BLOCK.findall(text.replace("```\n\n```", "```\n\n\n\n```"))
    assert 2 * len(blocks) == text.count("```"), f"{page.name}: a block has no empty line before it"
    for introduction, language, code in blocks:
        name = FILE_NAME.search(introduction)
        assert name or language == "sh", (
            f"{page.name}: this is neither sh nor introduced by \"save this as `FILE`:\"\n{code}")
        yield Block(name and name[1], code.splitlines())


class Reader:
    """One shell, which ends at the first failure. It does not run the commands in `left_out`."""

    def __init__(self, page, left_out, folder, environment, log):
        self._blocks = collections.deque(read_blocks(page))
        self._left_out = left_out
        self._log = log
        with log.open("w") as output:
            self._shell = subprocess.Popen(
                ["bash", "-euo", "pipefail"], cwd=folder, env=environment, text=True, bufsize=1,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=output,
                start_new_session=True)

    def follow(self, words=None, wait=True):
        """Does every block up to and including the one that has `words`, or else all the rest."""
        while self._blocks:
            name, lines = self._blocks.popleft()
            is_last = words is not None and any(words in line for line in lines)
            if name:
                self._type([f"cat >{name} <<'END OF FILE'", *lines, "END OF FILE"])
            else:
                self._type([self._checked(line) for line in lines
                            if without_comment(line) not in self._left_out])
            if wait or not is_last:
                self.wait()
            if is_last:
                return
        assert words is None, f"no block is left that has {words!r}"

    def wait(self):
        """Waits for the block that is running to succeed."""
        has_ended = select.select([self._shell.stdout], [], [], PATIENCE)[0]
        assert has_ended and self._shell.stdout.readline(), f"a command failed:\n{self.output()}"

    def assert_running(self):
        assert self._shell.poll() is None, f"a command failed:\n{self.output()}"

    def output(self):
        return self._log.read_text(errors="replace")

    def close(self):
        """Also ends what the shell has left running. SIGTERM lets ./run stop its own children."""
        self._shell.stdin.close()
        try:
            os.killpg(self._shell.pid, signal.SIGTERM)
        except ProcessLookupError:
            pass
        self._shell.wait()
        self._shell.stdout.close()

    def _type(self, lines):
        self._shell.stdin.write("\n".join(["{ :", *lines, "} </dev/null >&2; echo\n"]))

    @staticmethod
    def _checked(line):
        command = without_comment(line)
        assert not UNSAFE.search(command), f"test this elsewhere, and list it as left out: {line}"
        assert "&&" not in command, f"`set -e` overlooks a failure before &&: {line}"
        return line
