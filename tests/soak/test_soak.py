"""The soak in short. It sees any descriptor or GL object that a cycle leaks, or a picture."""

import soak


def test_nothing_grows():
    """Between two samples, each feature has a turn."""
    samples = list(soak.take_samples(504, count=6, effects=("invert", "blur")))
    assert not soak.find_growth(samples), samples


def test_shaders_that_are_never_drawn_do_not_pile_up(tmp_path):
    rig = soak.Soak(tmp_path, ())
    try:
        counts = []
        for number in range(12):
            rig.daemon.call("add", path="hidden", type="stage", children=[
                {"name": "a", "type": "rect", "effects": [{
                    "type": "shader", "code": f"vec4 effect(vec2 uv) {{ return vec4({number}); }}"
                }]}])
            counts.append(rig.count_gl("programs"))
        assert counts[-1] == counts[3] > 0
    finally:
        rig.daemon.finish()
