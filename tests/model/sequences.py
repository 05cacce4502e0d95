"""Plays seeded sequences, and cuts down the trace of any that fails.

As a program, it goes on from the seed $SCANSTAGE_SEED for $SCANSTAGE_MODEL_SECONDS.
"""

import itertools
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from dice import roll
from player import Player

LENGTH = 80
PATIENCE = 40  # a restart tries for a missing file every 30 s
SHRINKING_SECONDS = 30


def attempt(files, actions, **options):
    with tempfile.TemporaryDirectory(prefix="scanstage-") as folder:
        return Player(Path(folder), files, **options).play(actions)


def shrink(files, actions, fault):
    """Leaves out each output, each kind and ever shorter runs, while the last action fails."""
    def groups():
        for output in "main", "side":
            yield [action for action in actions if action[1].get("output") == output]
        for kind in sorted({action[0] for action in actions}):
            yield [action for action in actions if action[0] == kind]
        for size in 8, 4, 2, 1:
            yield from [actions[i:i + size] for i in range(0, len(actions), size)]

    deadline = time.monotonic() + SHRINKING_SECONDS
    for group in itertools.takewhile(lambda _: time.monotonic() < deadline, groups()):
        fewer = [action for action in actions[:-1] if not any(action is gone for gone in group)]
        if len(fewer) < len(actions) - 1:
            done, found = attempt(files, [*fewer, actions[-1]], patience=1)
            if found and done[-1:] == actions[-1:]:
                actions, fault = done, found
    return actions, fault


def report(seed, files, actions, fault):
    text = json.dumps(actions)
    return "\n".join([
        f"seed {seed}: {fault}", f"  with {' '.join(name for name in files if '/' in name)}",
        *([f"  with list.json {json.dumps(files['list.json'])}"] if "list.json" in text else []),
        *(f"  {action} {json.dumps(params)}" for action, params in actions)])


def play(seed):
    """Returns how many actions were done, and a report if the daemon and the model differed."""
    files, actions = roll(seed, LENGTH)
    done, fault = attempt(files, actions, patience=PATIENCE)
    return len(done), fault and report(seed, files, *shrink(files, done, fault))


def main():
    first = int(os.environ.get("SCANSTAGE_SEED", 1000))
    deadline = time.monotonic() + float(os.environ.get("SCANSTAGE_MODEL_SECONDS", 60))
    actions, failed = 0, []
    for seed in itertools.count(first):
        done, fault = play(seed)
        actions += done
        if fault:
            failed.append(seed)
            print(fault, flush=True)
        if time.monotonic() >= deadline:
            break
    print(f"seeds {first} to {seed}: {seed - first + 1} sequences, {actions} actions, "
          f"failed: {failed or 'none'}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
