"""The pi-gen stage's scripts, on a folder that stands in for the image's root."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

STAGE = Path(__file__).resolve().parents[2] / "data/pi-gen/stage-scanstage"
CMDLINE = "console=serial0,115200 console=tty1 root=ROOTDEV rootwait quiet init=/first/boot"
QUIET = "quiet splash loglevel=3 logo.nologo vt.global_cursor_default=0"
CONFIG = "dtoverlay=vc4-kms-v3d\n[cm4]\notg_mode=1"

# pi-gen exports these functions, and runs each script from its own folder.
PI_GEN = """
on_chroot() { cat >>"$ROOTFS_DIR/ran-in-chroot"; }
copy_previous() { mkdir "$ROOTFS_DIR"; }
export -f on_chroot copy_previous
cd "${0%/*}" && "./${0##*/}"
"""


def run(script, root, stage=STAGE):
    return subprocess.run(["bash", "-c", PI_GEN, stage / script], text=True, capture_output=True,
                          env={**os.environ, "ROOTFS_DIR": str(root)})


def make_boot(root, cmdline):
    boot = root / "boot/firmware"
    boot.mkdir(parents=True)
    (boot / "cmdline.txt").write_bytes(cmdline.encode())
    (boot / "config.txt").write_text(CONFIG)
    return boot


def test_the_previous_root_is_copied_once(tmp_path):
    for _ in range(2):
        assert run("prerun.sh", tmp_path / "root").returncode == 0
        assert (tmp_path / "root").is_dir()


@pytest.mark.parametrize("ending", ["", "\n", "\r\n", " loglevel=7 \n"],
                         ids=["bare", "lf", "crlf", "loud"])
def test_a_quiet_boot_is_set_once(tmp_path, ending):
    boot = make_boot(tmp_path, CMDLINE + ending)
    for _ in range(2):
        assert run("01-quiet-boot/00-run.sh", tmp_path).returncode == 0
        assert (boot / "cmdline.txt").read_bytes().decode() == (
            f"console=serial0,115200 console=tty3 root=ROOTDEV rootwait init=/first/boot {QUIET}\n")
        lines = (boot / "config.txt").read_text().splitlines()
        assert [line for line in lines if not line.startswith("#")] == [
            *CONFIG.splitlines(), "[all]", "disable_splash=1"]
    assert "disable getty@tty1" in (tmp_path / "ran-in-chroot").read_text()


def test_an_image_without_boot_files_is_left_alone(tmp_path):
    boot = make_boot(tmp_path, CMDLINE)
    (boot / "config.txt").unlink()
    result = run("01-quiet-boot/00-run.sh", tmp_path)
    assert result.returncode == 1 and "config.txt" in result.stderr
    assert (boot / "cmdline.txt").read_text() == CMDLINE


def test_all_that_the_makefile_includes_is_copied(tmp_path):
    copy = tmp_path / "usr/src/scanstage/source"
    copy.mkdir(parents=True)
    (copy / "stale").touch()
    assert run("00-install/00-run.sh", tmp_path).returncode == 0
    included = [line.split()[1] for line in (copy / "Makefile.am").read_text().splitlines()
                if line.startswith("include ")]
    assert included and [name for name in included if not (copy / name).exists()] == []
    assert os.access(copy / "debian/rules", os.X_OK)
    assert not (copy / "stale").exists() and not (copy / "build").exists()


def test_a_stage_taken_out_of_the_source_says_so(tmp_path):
    moved = shutil.copytree(STAGE, tmp_path / "a/b/stage")
    result = run("00-install/00-run.sh", tmp_path / "root", moved)
    assert result.returncode == 1 and "STAGE_LIST" in result.stderr
    assert not (tmp_path / "root").exists()


def test_cloud_init_leaves_the_first_boot_alone(tmp_path):
    for _ in range(2):
        assert run("02-first-boot/00-run.sh", tmp_path).returncode == 0
        assert (tmp_path / "etc/cloud/cloud-init.disabled").exists()


def test_an_image_that_would_ask_for_a_user_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("DISABLE_FIRST_BOOT_USER_RENAME", "0")
    result = run("prerun.sh", tmp_path / "root")
    assert result.returncode == 1 and "DISABLE_FIRST_BOOT_USER_RENAME=1" in result.stderr
    assert not (tmp_path / "root").exists()
