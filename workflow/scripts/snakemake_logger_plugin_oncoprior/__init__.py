"""`snakemake --logger oncoprior`: one line for each finished job, with an estimate of the time left.

Snakemake imports every plugin when it starts, so this one imports nothing from the package.
The full account stays in .snakemake/log.
"""

import logging
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

_SHOWN_BEFORE_JOBS = ("Nothing to be done", "Creating conda environment", "Report created", "Unlocked")
# A failed job has said why, and the run repeats it at the end.
_ECHOES = ("CalledProcessError", "At least one job did not complete", "Exiting because a job", "Removing output files")


class Estimate:
    """Time left, from each rule's mean time so far and the number of jobs that have run side by side."""

    def __init__(self, jobs: dict[str, int], now: float) -> None:
        self.left, self.started = Counter(jobs), now
        self.done: Counter[str] = Counter()
        self.spent: dict[str, float] = dict.fromkeys(jobs, 0.0)

    def finish(self, rule: str, seconds: float) -> None:
        self.left[rule] -= 1
        self.done[rule] += 1
        self.spent[rule] += seconds

    def seconds_left(self, now: float) -> float:
        means = {rule: self.spent[rule] / count for rule, count in self.done.items()}
        # Rules that have not run yet come later in the workflow, and those are seldom the quick ones.
        work = sum(count * means.get(rule, max(means.values())) for rule, count in self.left.items())
        return work * (now - self.started) / max(sum(self.spent.values()), 1e-6)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self.estimate: Estimate | None = None
        self.running: dict[int, tuple[str, str, float]] = {}
        self.reports: list[Path] = []
        self.line_is_open = False

    def emit(self, record: Any) -> None:
        event, text = getattr(record, "event", None), record.getMessage()
        if self.common_settings.dryrun or self.common_settings.verbose or event == LogEvent.SHELLCMD:
            self._print(self.format(record))
        elif event == LogEvent.RUN_INFO:
            self.estimate = Estimate({rule: n for rule, n in record.stats.items() if rule != "total"}, record.created)
            self._print(f"{self.estimate.left.total()} jobs to run.")
        elif event == LogEvent.JOB_INFO:
            name = " ".join(filter(None, [record.rule_name, *record.wildcards.values()]))
            if record.rule_name == "report":
                self.reports.append(Path(record.output[0]).absolute())
            self.running[record.jobid] = record.rule_name, name, record.created
        elif event == LogEvent.JOB_FINISHED and self.estimate and record.job_id in self.running:
            self._advance(self.estimate, record.job_id, record.created)
        elif event == LogEvent.JOB_ERROR:
            self._print(f"{record.rule_name} failed; see {', '.join(record.log)}")
        elif event == LogEvent.GROUP_ERROR:
            self._print(f"The group {record.groupid} failed; see {', '.join(record.aux_logs)}")
        elif record.levelno >= logging.WARNING:
            if not any(echo in text for echo in _ECHOES):
                self._print(self.format(record))
            if "No rule to produce" in text:
                self._print("If that is meant to be a study's folder, it holds no config.yaml; check the path.")
        elif text.startswith(_SHOWN_BEFORE_JOBS):
            self._print(text)

    def _advance(self, estimate: Estimate, job: int, now: float) -> None:
        rule, name, started = self.running.pop(job)
        estimate.finish(rule, now - started)
        done, left, elapsed = estimate.done.total(), estimate.left.total(), duration(now - estimate.started)
        if left:
            line = f"[{done}/{done + left}] {elapsed} gone, about {duration(estimate.seconds_left(now))} left: {name}"
            self._print(line, replaceable=sys.stderr.isatty())
        else:
            self._print(f"Finished {done} jobs in {elapsed}.")
            for report in self.reports:
                self._print(f"The report is {report}")

    def _print(self, text: str, replaceable: bool = False) -> None:
        if text and text != "None":
            erase = "\r\x1b[K" if self.line_is_open else ""
            shown = text[: shutil.get_terminal_size().columns - 1] + "\r" if replaceable else text + "\n"
            print(erase + shown, end="", file=sys.stderr, flush=True)
            self.line_is_open = replaceable
