"""The soak in short. It sees any descriptor or GL object that a cycle leaks, or a picture."""

import soak


def test_nothing_grows():
    samples = list(soak.take_samples(480, count=6, effects=("invert", "blur")))
    assert not soak.find_growth(samples), samples
