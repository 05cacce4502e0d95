"""Runs pytest and reports each test in TAP, so that Automake counts them one by one."""

import contextlib
import functools
import io
import re
import signal
import sys

import pytest


class TapReport:
    def __init__(self):
        self.print = functools.partial(print, file=sys.stdout, flush=True)
        self.count = 0
        self.reports = []

    def pytest_collectreport(self, report):
        if not report.passed:
            self.write(report.nodeid, [report])

    def pytest_runtest_logreport(self, report):
        self.reports.append(report)
        if report.when == "teardown":
            self.write(report.nodeid.split("::", 1)[-1], self.reports)
            self.reports = []

    def pytest_sessionfinish(self):
        self.print(f"1..{self.count}")

    def write(self, name, reports):
        self.count += 1
        title = f"{self.count} - " + name.replace("#", r"\#")
        failed = [report for report in reports if report.failed]
        skipped = [report for report in reports if report.skipped]
        if failed:
            text = "\n".join([report.longreprtext for report in failed] + [failed[-1].capstderr])
            # A summary repeats only this line, so it carries the cause.
            cause = re.search(r"^E +(.{1,200})|\Z", text, re.MULTILINE)[1] or "no message"
            self.print(f"not ok {title}: " + cause.replace("#", r"\#"))
            for line in text.splitlines():
                self.print(f"# {line}")
        elif skipped:
            self.print(f"ok {title} # SKIP {skipped[0].longrepr[2].removeprefix('Skipped: ')}")
        else:
            self.print(f"ok {title}")


def main():
    # A background job ignores SIGINT, and so would the programs that tests send Ctrl+C to.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    report = TapReport()
    with contextlib.redirect_stdout(io.StringIO()) as usual_output:
        status = pytest.main(["--tb=short", "-p", "no:cacheprovider", *sys.argv[1:]], [report])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        print(usual_output.getvalue(), file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
