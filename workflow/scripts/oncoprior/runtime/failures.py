"""The causes of a failed run, repeated after Snakemake's own long account of it."""

import sys
from pathlib import Path

PREFIX = "Error: "
RUNNING = "Running.\n"


def print_failures(logs: Path, since: float) -> None:
    causes = {_cause(log) for log in logs.rglob("*.log") if log.stat().st_mtime >= since}
    for cause in sorted(filter(None, causes)):
        print(cause, file=sys.stderr)


def _cause(log: Path) -> str | None:
    text = log.read_text(encoding="utf-8")
    if text == RUNNING:
        return (
            f"{PREFIX}The job of {log} was killed, most often for lack of memory or time; give it more and run again."
        )
    return next((line for line in reversed(text.splitlines()) if line.startswith(PREFIX)), None)
