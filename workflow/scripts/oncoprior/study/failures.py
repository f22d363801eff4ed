"""The causes of a failed run, repeated after Snakemake's own long account of it."""

import sys
from pathlib import Path

PREFIX = "Error: "


def print_failures(logs: str, since: float) -> None:
    recent = [log for log in Path(logs).rglob("*.log") if log.stat().st_mtime >= since]
    lines = {line for log in recent for line in log.read_text().splitlines() if line.startswith(PREFIX)}
    for line in sorted(lines):
        print(line, file=sys.stderr)
