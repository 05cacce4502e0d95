"""Runs the scanstage command as a shell would."""

import os
import subprocess

from harness import BUILD, PATIENCE

COMMAND = BUILD / "scanstage"


class Shell:
    def __init__(self, socket_path, folder):
        # Under `scanstage run`, a library comes before the sanitizer's.
        asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.options = {"cwd": folder, "env": {**os.environ, "ASAN_OPTIONS": asan,
                                               "SCANSTAGE_SOCKET": str(socket_path)}}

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
