"""Random sequences of all that decides what two outputs show, against model.py."""

import pytest

import sequences
from dice import roll
from model import Model

SEEDS = range(8)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_daemon_shows_what_the_model_does(seed):
    if fault := sequences.play(seed)[1]:
        pytest.fail(fault, pytrace=False)


def kinds(model, action, params):
    """Does an action, and says for each kind of thing whether that happened."""
    outputs = model.outputs.values()
    file, rule, loan = params.get("file", ""), model.rule, model.loan
    existed = file in model.files
    is_watched = file and any(model.watchers(file))
    folders = [item.get("folder") for output in outputs if output.playlist
               for item in output.playlist.items]
    owners = [stage.owner for output in outputs for stage in output.seen()]
    model.events.clear()
    did = None if model.attempt(action, **params) else action
    outputs = model.outputs.values()
    events = [event[1] for event in model.events]
    moved_on = [model.outputs[name].playlist for name, event, _ in model.events
                if event == "playlist_item" and did == "step"]
    return {
        "a refusal": not did,
        **{f"show {key}": did == "show" and key in params
           for key in ("image", "stage", "file", "text", "transition")},
        "a cut": did == "show" and "transition" not in params,
        "a list goes on": any(playlist and not playlist.name for playlist in moved_on),
        "a folder goes on": any(playlist and playlist.name for playlist in moved_on),
        "an opaque push": any(len(output.seen()) < len(output.stack) for output in outputs),
        "a see-through push": any(len(output.seen()) > 1 for output in outputs),
        "a push runs out": did == "step" and "push_done" in events,
        "a push overtakes": any(first.id > second.id for output in outputs
                                for first, second in zip(output.queue, output.queue[1:])),
        **{event: event in events for event in ("push_started", "push_expired", "push_dropped")},
        "an overlay": any(output.overlays for output in outputs),
        "a switch": did == "step" and model.rule != rule,
        "a video": did == "step" and any(content.clip is not None for output in outputs
                                         for content in output.playing()),
        "power off": any(output.state() == "off" for output in outputs),
        **{name: did == name for name in ("run", "release", "pop", "delete")},
        "acquire": did == "acquire" and loan,
        "a file is replaced": did == "save" and existed and not is_watched,
        "a file is reloaded": did == "save" and is_watched,
        "a folder gains a file": did == "save" and not existed and file.split("/")[0] in folders,
        "an owner dies": did == "die" and params["client"] in owners,
        "a holder dies": did == "die" and loan and not model.loan,
        "a restart": did == "restart" and "kill" not in params,
        "a kill": did == "restart" and "kill" in params,
    }


def missed_by(seeds):
    seen = []
    for seed in seeds:
        files, actions = roll(seed, sequences.LENGTH)
        model = Model(files)
        seen += [kinds(model, action, params) for action, params in actions]
    return [kind for kind in seen[0] if not any(happened[kind] for happened in seen)]


def test_the_seeds_reach_every_kind():
    assert missed_by(SEEDS) == []
