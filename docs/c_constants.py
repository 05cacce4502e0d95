"""Reads numbers from the #defines of src/, for the table of limits and for the tests of them."""

import functools
import re
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
DEFINE = re.compile(r"^#define (\w+) +(.*?) *(?:/\*.*)?$", re.MULTILINE)
TYPES = re.compile(r"\((?:size_t|u?int\d+_t)\)|\bU?INT\d+_C")
NAME = re.compile(r"\b[A-Z][A-Z0-9_]*")


@functools.cache
def definitions() -> list[tuple[str, str, str]]:
    """Each as its file, its name and its expression."""
    return [(str(file.relative_to(SOURCE)), name, expression)
            for file in SOURCE.rglob("*.[ch]")
            for name, expression in DEFINE.findall(file.read_text())]


def constant(key: str) -> int:
    """The value of NAME. If files disagree on it, NAME@WORD picks the one with WORD in its path."""
    wanted, _, word = key.partition("@")
    values = {evaluate(expression) for file, name, expression in definitions()
              if name == wanted and word in file}
    if len(values) != 1:
        raise LookupError(f"src/ defines {len(values)} values for {key}, not one")
    return values.pop()


def evaluate(expression: str) -> int:
    arithmetic = NAME.sub(lambda name: str(constant(name[0])), TYPES.sub("", expression))
    if not re.fullmatch(r"[\d.e ()<*+-]+", arithmetic):
        raise ValueError(f"not plain arithmetic: {expression}")
    return int(eval(arithmetic))
