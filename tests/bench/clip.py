"""An upright clip takes no off-screen picture, and what it hides costs little."""

import sys

from bench import at_most, milliseconds_each, running_daemon
from nodes import group, rect

FRAMES = 100


def measure(daemon, rows, **cut):
    """Milliseconds a frame, and the last frame's counts, while a list scrolls."""
    rows = [rect(0, 12 * i, 300, 10, (255, i % 256, 0)) for i in range(rows)]
    daemon.show_stage(group(group(*rows), **cut))
    daemon.call("animate", path="s/n0/n0", to={"y": -600}, ms=6000)
    daemon.screenshot()
    cost = milliseconds_each(daemon, lambda: daemon.call("step", ms=20), FRAMES)
    return cost, daemon.call("stats")


def compare(daemon):
    results = []
    for rows in (100, 10_000):
        plain_cost, plain = measure(daemon, rows)
        cost, clipped = measure(daemon, rows, clip=[4, 4, 312, 232])
        results += [at_most(f"clip, {rows} rows, {key} over none", clipped[key], plain[key], 1, "")
                    for key in ("target_switches", "draw_calls")]
        results.append(at_most(f"clip, {rows} rows, CPU over none", cost, plain_cost, 1.2))
    return all(results)


if __name__ == "__main__":
    with running_daemon() as daemon:
        sys.exit(0 if compare(daemon) else 1)
