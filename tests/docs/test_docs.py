"""The manual: what is generated is fresh, and every link leads somewhere."""

import re
import subprocess
import sys

from harness import BUILD, PATIENCE, SOURCE, daemon_environment

DOCS = SOURCE / "docs"
PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
CURE = "run `make update-docs` in the build folder"


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Each link within the source tree, as its text, the file and the anchor."""
    for target in re.findall(r'(?:\]\(|<img src=")([^)"\s]+)[)"]',
                             re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            yield target, (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    """As GitHub makes them from headings."""
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)]


def generate(script, *arguments):
    return subprocess.run([sys.executable, "-B", SOURCE / script, *arguments], text=True,
                          capture_output=True, env=daemon_environment(), timeout=PATIENCE)


def test_the_reference_is_fresh():
    made = generate("docs/make_reference.py", BUILD)
    assert made.returncode == 0, made.stderr
    assert made.stdout.splitlines() == (DOCS / "reference.md").read_text().splitlines(), (
        f"docs/reference.md is stale: {CURE}")


def test_the_limits_are_fresh():
    made = generate("docs/make_limits.py")
    assert made.returncode == 0, made.stderr
    assert made.stdout.splitlines() == (DOCS / "limits.md").read_text().splitlines(), (
        f"docs/limits.md is stale: {CURE}")


def test_the_manual_pages_are_fresh():
    checked = generate("man/update.py", "--check", BUILD)
    assert checked.returncode == 0, checked.stderr


def test_results_are_described(daemon):
    daemon.show_stage()
    point = {"camera": "s/camera", "x": 0, "y": 0}
    requests = {"project": point, "unproject": point, "step": {"ms": 1}}
    for name in ("stats describe identify screenshot outputs devices held power debug tree "
                 "pop").split():
        requests[name] = {}
    methods = daemon.call("describe")["methods"]
    for name, params in requests.items():
        described = re.findall(r"`(\w+)`", methods[name].get("result", ""))
        assert set(daemon.call(name, **params)) <= set(described), name


def test_every_link_and_picture_resolves():
    broken = [f"{page.relative_to(SOURCE)}: {target}"
              for page in PAGES for target, file, anchor in links(page)
              if not file.exists() or (anchor and anchor not in anchors(file))]
    assert not broken, "\n".join(broken)


def test_each_name_in_the_reference_has_one_heading():
    found = anchors(DOCS / "reference.md")
    assert [anchor for anchor in found if found.count(anchor) > 1] == []


def test_the_contents_name_every_page():
    listed = {file for _, file, _ in links(DOCS / "README.md")}
    assert set(DOCS.glob("*.md")) - listed == {DOCS / "README.md"}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for _, file, _ in links(page)}
    assert set((DOCS / "images").rglob("*.*")) - shown == set()
