#!/usr/bin/python3
"""Fills the marked parts of the manual pages from the programs' own --help.

The pages are committed, since a cross build cannot run the programs.
"""

import argparse
import re
import subprocess
import sys
import textwrap
from pathlib import Path

MARKED = re.compile(r'^(\.\\" begin (\w+)[^\n]*\n).*?^(?=\.\\" end)', re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"^  --(\S+) ?(.*)\n((?: {6}.*\n)+)", re.MULTILINE)


def read_help(program: Path) -> str:
    text = subprocess.run([program, "--help"], check=True, text=True, capture_output=True).stdout
    return re.sub(r"/\S*/scanstage/scanstage\.ini", "/etc/scanstage/scanstage.ini", text)


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace('"', r"\(dq")
    text = re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text)
    return re.sub(r"^(?=[.'])", r"\\&", text, flags=re.MULTILINE)


def entries(text: str, prefix: str, separator: str) -> str:
    """Each option of the daemon's help as a tagged paragraph."""
    result = ""
    for name, values, about in OPTION.findall(text):
        tag = rf"\fB{roff(prefix + name)}\fR" + (rf"{separator}\fI{roff(values)}\fR" * bool(values))
        result += f".TP\n{tag}\n{roff(textwrap.dedent(about))}"
    if not result:
        sys.exit("update.py: scanstaged --help no longer has the layout that OPTION matches")
    return result


def paragraphs(text: str) -> str:
    """The command's help, with its indented lines left as they are."""
    result = ""
    for paragraph in text.strip().split("\n\n"):
        title, _, rest = paragraph.partition("\n")
        if rest.startswith(" "):
            result += f'.SS "{roff(title.rstrip(":"))}"\n.EX\n{roff(textwrap.dedent(rest))}\n.EE\n'
        elif not title.startswith("Exit status"):  # the page has a section for that
            result += f".PP\n{roff(paragraph)}\n"
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that has the programs")
    parser.add_argument("--check", action="store_true", help="only fail if a page is stale")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    _, actions, _, settings = (
        part + "\n" for part in read_help(build / "scanstaged").split("\n\n", 3))
    parts = {
        "actions": entries(actions, "--", " "),
        "flags": entries(settings, "--", " "),
        "keys": entries(settings, "", " = "),
        "usage": paragraphs(read_help(build / "scanstage").split("\n\n", 1)[1]),
    }
    for page in sorted(Path(__file__).parent.glob("*.[158]")):
        old = page.read_text()
        new = MARKED.sub(lambda found: found[1] + parts[found[2]], old)
        if not arguments.check:
            page.write_text(new)
        elif new != old:
            sys.exit(f"man/{page.name} differs from --help; run `make update-docs`")


if __name__ == "__main__":
    main()
