"""Bad files, processes that die or hang, limits, and the way back from a hardware decoder."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from clips import ffmpeg, make_clip, make_sound, number_in
from harness import BUILD, preloading, wait_until
from media_driver import DRIVER, HELPER, SECOND, Driver, MediaError, decoders_of
from process import children

SMALL = (64, 48)
FRAME = SECOND / 30


@pytest.fixture
def start_driver(tmp_path):
    started = []

    def start(**options):
        started.append(Driver(tmp_path, **options))
        return started[0]

    yield start
    started[0].finish()


@pytest.fixture
def driver(start_driver):
    return start_driver()


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", frames=30, size=SMALL,
                     options=["-g", 10])


def play(video, start, end):
    return [video.number(i * FRAME) for i in range(start, end)]


def wait_for_decoders(driver, count):
    wait_until(lambda: len(decoders_of(driver.pid)) == count, f"{count} decoders")


def packets_of(path):
    """The offset and size of each."""
    listing = subprocess.check_output(["ffprobe", "-v", "error", "-show_entries", "packet=pos,size",
                                       "-of", "csv=p=0", path], text=True)
    return [tuple(map(int, line.split(",")[1::-1])) for line in listing.split()]


def zero_packets(path, first, count):
    data = bytearray(path.read_bytes())
    for offset, size in packets_of(path)[first:first + count]:
        data[offset:offset + size] = bytes(size)
    path.write_bytes(data)


def test_without_the_helper_the_error_names_the_package(tmp_path, clip):
    program = tmp_path / "driver"
    # A helper that is installed on this machine must not be found either.
    program.write_bytes(DRIVER.read_bytes().replace(b"/" + HELPER.encode(), b"/scanstage-other"))
    program.chmod(0o755)
    answer = subprocess.check_output([program], input=f"video 0 {clip}\n", text=True)
    assert "need the package scanstage-media" in answer


def test_a_helper_that_cannot_start(start_driver, clip):
    with pytest.raises(MediaError, match="did not start"):
        start_driver(helper="/bin/false").open(clip)


def test_only_the_helper_links_ffmpeg():
    assert "libavcodec" in subprocess.check_output(["ldd", BUILD / HELPER], text=True)
    assert "libav" not in subprocess.check_output(["ldd", BUILD / "scanstaged"], text=True)


def test_truncated_files(driver, clip, tmp_path):
    for name, options in (("a.mp4", []), ("b.mp4", ["-movflags", "faststart"]), ("a.mkv", []),
                          ("a.avi", [])):
        path = tmp_path / name
        ffmpeg("-i", clip, "-c", "copy", *options, path)
        os.truncate(path, path.stat().st_size * 3 // 4)
        with pytest.raises(MediaError, match="truncated"):
            driver.open(path)


def test_a_file_that_is_truncated_while_it_plays(driver, tmp_path):
    path = make_clip(tmp_path / "clip.mov", frames=60, size=SMALL, codec="rawvideo",
                     pixel_format="uyvy422")
    video = driver.open(path)
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(MediaError, match="truncated"):
        play(video, 0, 60)


@pytest.mark.parametrize("codec", ["h264", "mjpeg"])
def test_many_bad_packets_end_a_video_and_a_few_do_not(driver, tmp_path, codec):
    path = make_clip(tmp_path / "clip.mov", frames=60, size=SMALL, codec=codec, options=["-g", 10])
    zero_packets(path, 13, 3)
    shown = play(driver.open(path), 0, 60)
    assert (shown[:10], shown[20:]) == (list(range(10)), list(range(20, 60)))
    zero_packets(path, 20, 30)
    video = driver.open(path)
    with pytest.raises(MediaError, match="damaged"):
        play(video, 0, 60)


@pytest.mark.parametrize("name", ["a.mkv", "a.avi"])
def test_damage_does_not_pass_for_the_end(driver, tmp_path, name):
    path = make_clip(tmp_path / name, frames=60, size=SMALL)
    data, start = path.read_bytes(), packets_of(path)[20][0]
    path.write_bytes(data[:start].ljust(len(data), b"\0"))
    with pytest.raises(MediaError, match="damaged"):
        driver.open(path)


def test_files_that_name_others_are_refused(driver, clip, tmp_path):
    ffmpeg("-i", clip, "-c", "copy", tmp_path / "part.ts")
    hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{tmp_path}/part.ts\n#EXT-X-ENDLIST\n"
    for text in (f"ffconcat version 1.0\nfile {clip}\n", hls, "", "words " * 1000):
        (tmp_path / "list.mp4").write_text(text)
        for kind in ("video", "sound"):
            with pytest.raises(MediaError, match=f"is not an? .* {kind}"):
                driver.open(tmp_path / "list.mp4", kind)


def test_frames_that_are_too_large(driver, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=4112x4096:d=0.04", "-c:v", "mjpeg", tmp_path / "a.avi")
    with pytest.raises(MediaError, match="more pixels than"):
        driver.open(tmp_path / "a.avi")


def test_a_decoder_is_confined_and_is_the_one_that_probed(driver, clip):
    video = driver.open(clip)
    decoder, = decoders_of(driver.pid)
    assert play(video, 0, 40) == [*range(30), *range(10)]
    assert decoders_of(driver.pid) == [decoder]
    assert re.search(r"NoNewPrivs:\t1\nSeccomp:\t2", Path(f"/proc/{decoder}/status").read_text())
    files = {os.readlink(link) for link in Path(f"/proc/{decoder}/fd").iterdir()}
    files = {name for name in files if not name.startswith(("socket:", "/memfd:"))}
    # Standard error is the second of these under a sanitizer.
    assert files - {"/dev/null", str(driver.log)} == {str(clip)}


@pytest.mark.parametrize("how, words", [
    (signal.SIGKILL, "was killed by SIGKILL"), (signal.SIGILL, "crashed with SIGILL"),
    (signal.SIGSTOP, "hung"),
])
def test_a_lost_decoder_costs_one_video(driver, clip, how, words):
    lost = driver.open(clip)
    decoder, = decoders_of(driver.pid)
    other = driver.open(clip)
    assert play(lost, 0, 3) == play(other, 0, 3) == [0, 1, 2]
    os.kill(decoder, how)
    for _ in range(2):
        with pytest.raises(MediaError, match=words):
            play(lost, 3, 30)
    assert play(other, 3, 30) == list(range(3, 30))
    wait_until(lambda: not os.path.exists(f"/proc/{decoder}"), "it to be reaped")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_losing_their_parent_costs_none(driver, clip, how):
    video = driver.open(clip)
    helper, = children(driver.pid)
    os.kill(helper, how)
    assert play(driver.open(clip), 0, 30) == play(video, 0, 30) == list(range(30))
    assert len(children(driver.pid)) == 1


def test_nothing_outlives_the_daemon(tmp_path, clip):
    def has_ended(pid):
        try:
            return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return True

    driver = Driver(tmp_path)
    driver.open(clip)
    processes = children(driver.pid) + decoders_of(driver.pid)
    os.kill(processes[1], signal.SIGSTOP)
    driver.process.kill()
    driver.process.communicate()
    wait_until(lambda: all(map(has_ended, processes)), "the helper to end")


def test_resting_videos_give_their_decoders_up(driver, clip):
    videos = [driver.open(clip) for _ in range(8)]
    wait_for_decoders(driver, 3)
    for start in (0, 13, 26):
        for video in videos:
            assert play(video, start, start + 13) == [i % 30 for i in range(start, start + 13)]
            video.rest()
        wait_for_decoders(driver, 3)


def test_the_limit_of_decoders(driver, clip):
    videos = [driver.open(clip) for _ in range(34)]
    assert {video.number(FRAME) for video in videos[:32]} == {1}
    with pytest.raises(MediaError, match="at most 32 videos"):
        videos[32].number(FRAME)
    videos[0].rest()
    assert videos[33].number(FRAME) == 1


def test_nothing_is_left_behind(driver, clip, tmp_path):
    def cycle():
        video, sound = driver.open(clip), driver.open(tone, "sound")
        assert play(video, 0, 3) == [0, 1, 2] and sound.samples(loops=True, most=99).any()
        video.close()
        sound.close()
        wait_for_decoders(driver, 0)
        return [len(os.listdir(f"/proc/{driver.pid}/fd")),
                Path(f"/proc/{driver.pid}/maps").read_text().count("memfd")]

    tone = make_sound(tmp_path / "a.wav")
    assert [cycle() for _ in range(5)] == [[cycle()[0], 0]] * 5


@pytest.fixture(scope="module")
def fake_codec(tmp_path_factory):
    return {**os.environ, **preloading("fake_codec.c", tmp_path_factory.mktemp("fake"))}


@pytest.mark.parametrize("packets, in_hardware", [
    (None, [0]), (0, [0]), (45, range(35, 46)), (10000, [92]),
], ids=["does not open", "fails at once", "fails later", "works"])
def test_hardware_is_preferred_and_software_takes_over(start_driver, fake_codec, clip, packets,
                                                       in_hardware):
    env = fake_codec if packets is None else {**fake_codec, "FAKE_CODEC_PACKETS": str(packets)}
    video = start_driver(env=env).open(clip)
    order = [*range(90), 17, 1000]
    pictures = [video.luma(i * FRAME) for i in order]
    negatives = [number_in(~picture) == i % 30 for i, picture in zip(order, pictures)]
    count = sum(negatives)
    assert count in in_hardware and all(negatives[:count])
    assert [number_in(picture) for picture in pictures[count:]] == [i % 30 for i in order[count:]]
