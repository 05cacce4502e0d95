"""A soak in a cgroup of 256 MB, where the kernel kills a daemon that takes more."""

import os

from PIL import Image

from photographs import write_photo

GROUP = "/sys/fs/cgroup/small"
ROUNDS = int(os.environ.get("SOAK_CYCLES", 6))
AT_ONCE = 3


def write_gif(path):
    """Small as a file, and 24 MB once it is decoded."""
    frames = [Image.new("P", (1000, 750), i) for i in range(8)]
    for frame in frames:
        frame.putpalette(range(256))
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=50, loop=0)


def stage(index):
    return [
        {"name": "photo", "type": "sprite", "image": "/run/baseline.jpg", "width": 160,
         "effects": [{"type": ("glow", "sepia")[index % 2]}]},
        {"name": "gif", "type": "sprite", "image": "/run/a.gif", "x": 160, "width": 160},
        {"name": "text", "type": "text", "text": f"Round {index}", "size": 40 + index % 60,
         "y": 150},
    ]


class TestCgroup:
    gpu = "virtio"

    def test_mixed_work_ends_with_no_kill_and_no_refusal(self, machine, start_in_guest):
        write_photo(machine.exchange / "baseline.jpg", (2400, 1800))
        write_photo(machine.exchange / "progressive.jpg", (4000, 3000), progressive=True)
        write_gif(machine.exchange / "a.gif")
        machine.check(f"""
            cp /exchange/*.jpg /exchange/a.gif /run
            for i in $(seq {AT_ONCE}); do cp /run/progressive.jpg /run/$i.jpg; done
            mount -t cgroup2 cgroup2 /sys/fs/cgroup
            echo +memory >/sys/fs/cgroup/cgroup.subtree_control
            mkdir {GROUP}
            echo 256M >{GROUP}/memory.max""")
        daemon = start_in_guest("--mode", "640x480", "--clock", "manual", cgroup=GROUP)

        for index in range(ROUNDS):
            # A file with a new date is decoded anew, and its last pixels stay in the cache.
            machine.check("touch /run/*.jpg /run/a.gif")
            name = f"s{index}"
            photos = [{"name": f"p{i}", "type": "sprite", "image": f"/run/{i}.jpg", "width": 160,
                       "x": 160 * i, "y": 240} for i in range(1, AT_ONCE + 1) if index % 3 == 2]
            daemon.call("add", path=name, type="stage", children=stage(index) + photos)
            daemon.call("show", stage=name, transition={"type": "crossfade", "ms": 30})
            daemon.call("step", ms=60)
            if index:
                daemon.call("remove", path=f"s{index - 1}")
            daemon.call("set", path=f"{name}/photo", width=400)
            daemon.call("step", ms=60)
            assert daemon.screenshot()[:240, :400].any(axis=2).all()

        assert "oom_kill 0" in machine.check(f"cat {GROUP}/memory.events")
        assert "out of memory" not in daemon.log()
