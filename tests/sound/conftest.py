import os

import pytest

from speaker import Speaker, write_wav


@pytest.fixture
def start_speaker(start_daemon, tmp_path):
    return lambda *flags, **options: Speaker(start_daemon, tmp_path / "out.raw", *flags, **options)


@pytest.fixture
def speaker(start_speaker):
    """On the manual clock."""
    return start_speaker()


@pytest.fixture
def wav(tmp_path):
    """Saves samples as a new WAV file, and returns its path."""
    return lambda samples, **options: write_wav(
        tmp_path / f"sound{len(os.listdir(tmp_path))}.wav", samples, **options)
