"""Runs the scanstage command as a shell would."""

import os
import subprocess

from harness import BUILD, PATIENCE

COMMAND = BUILD / "scanstage"


class Shell:
    def __init__(self, socket_path, folder):
        self.options = {"cwd": folder, "env": {**os.environ, "SCANSTAGE_SOCKET": str(socket_path)}}

    def run(self, *words, stdin=b"", **options):
        return subprocess.run([COMMAND, *words], input=stdin, capture_output=True,
                              timeout=PATIENCE, **self.options, **options)

    def __call__(self, *words, **options):
        """The output of a command that must succeed."""
        done = self.run(*words, **options)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    def fails(self, status, *words, **options):
        """The message of a command that must fail."""
        done = self.run(*words, **options)
        assert (done.returncode, done.stdout) == (status, b""), done.stderr
        assert b"Sanitizer" not in done.stderr
        return done.stderr.decode(errors="replace")
