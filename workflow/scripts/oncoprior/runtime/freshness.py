"""Leaves only current results in place, so that Snakemake has just the missing ones to make.

A job's key is a digest of its settings, its code, the content of its sources and the keys of the jobs before it. A
result with another key goes to `outdated/`, and comes back when its key is wanted again. Keys are recorded before the
jobs run, so a run that is killed loses none.
"""

import os
import shutil
import time
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path

from oncoprior.record import Record, digest
from oncoprior.runtime.figures import unlisted_figures, withdraw_figures
from oncoprior.runtime.plan import Job, Plan

OUTDATED = "outdated"
_ONLY_JOBS_WRITE = ("tasks/**/*.parquet", "logs/**/*.log", "**/figures/.snakemake_timestamp")


class Freshness:
    """`links` gives the cached download that each link among the results stands for."""

    def __init__(self, results: str, plan: Plan, links: Mapping[str, str]) -> None:
        self.results, self.plan, self.links = Path(results), plan, links
        self.record = Record(results)
        # By result, its place under outdated/.
        self.leaving: dict[str, Path] = {}
        self.returning: dict[str, Path] = {}
        self.sources: dict[str, str] = {}  # the SHA-256 of each that exists
        # In place of a key, so that the result never comes back.
        self.unknown = time.strftime("unknown-%Y%m%d-%H%M%S")
        if self.record.is_new:
            self._note_unrecorded()

    def judge(self, trusted: Container[Job] = ()) -> None:
        """Find what has to move. The results of `trusted` jobs are current whatever the record says."""
        self.leaving, self.returning = {}, {}
        for file in self.record.keys.keys() - self.plan.maker.keys():
            self._dismiss(file)
        versions: dict[str, object] = {}
        for job in self.plan.jobs:
            for file in job.inputs:
                if file not in versions:
                    # A reader may go by the file's name, but not by its folder.
                    versions[file] = Path(file).name, self._source(file, file)
            key = digest([job.settings, [versions[file] for file in job.inputs]])
            self._place(job, key, job in trusted)
            versions |= {file: (key, Path(file).name, self._alteration(job, file, key)) for file in job.outputs}

    def move(self) -> None:
        """In this order, a kill leaves no file in place under another's key."""
        for file, aside in self.leaving.items():
            if Path(file).is_dir() and Path(file).name.startswith("."):
                shutil.rmtree(file)  # A job's own folder, which Snakemake would delete too.
            else:
                _move(Path(file), aside)
        self.record.save()
        for file, aside in self.returning.items():
            _move(aside, Path(file))
        withdraw_figures(self.results)
        self.leaving, self.returning = {}, {}

    def mend_dates(self) -> None:
        """Snakemake reruns a job whose link dangles or whose input is newer, which a move, touch or copy causes."""
        for file in self.links.keys() & self.plan.maker.keys():
            link, cached = Path(file), Path(self.links[file]).absolute()
            if os.path.lexists(link) and cached.exists() and link.resolve() != cached.resolve():
                link.unlink()
                link.symlink_to(cached)
        dates: dict[str, int] = {}
        for job in self.plan.jobs:
            newest = max((dates.get(file) or _date(file) for file in job.inputs), default=0)
            for file in job.outputs:
                dated = f"{file}/.snakemake_timestamp" if Path(file).is_dir() else file
                if 0 < _date(dated) < newest and file not in self.leaving:
                    with suppress(OSError):
                        self.record.redate(dated, newest)
                dates[file] = _date(dated) or newest

    def sources_behind(self, file: str) -> dict[str, str]:
        files = sorted(self.plan.behind([file]) & self.sources.keys())
        return {self.links.get(file, file): self.sources[file] for file in files}

    def reserve(self, files: list[str]) -> None:
        """Clear these places for stand-ins, which the next run replaces."""
        for file in files:
            self._dismiss(file)
        self.record.keys |= dict.fromkeys(files, "incomplete")
        self.move()

    def _place(self, job: Job, key: str, is_trusted: bool) -> None:
        files = [*job.outputs, *job.logs]
        for file in files:
            if self.record.keys.get(file) != key and not is_trusted:
                self._dismiss(file)
        self.record.keys |= dict.fromkeys(files, key)
        if all(file in self.leaving or not os.path.lexists(file) for file in job.outputs):
            kept = {file: aside for file in files if os.path.lexists(aside := self._aside(file, key))}
            if kept.keys() >= set(job.outputs):
                self.returning |= kept

    def _dismiss(self, file: str) -> None:
        key = self.record.keys.pop(file, self.unknown)
        if os.path.lexists(file):
            self.leaving[file] = self._aside(file, key)

    def _aside(self, file: str, key: str) -> Path:
        path = Path(file).relative_to(self.results)
        return self.results / OUTDATED / path.with_name(f"{path.stem}.{key}{path.suffix}")

    def _source(self, file: str, place: str) -> str | None:
        if sha := self.record.source_sha256(place):
            self.sources[file] = sha
        return sha

    def _alteration(self, job: Job, file: str, key: str) -> str | None:
        """A result's SHA-256, if it is no longer what its job first wrote: a download was replaced, for example."""
        place = self.links.get(file) or self.returning.get(file) or (None if file in self.leaving else file)
        if not place:
            return None
        # Jobs without inputs fetch or simulate the study's sources.
        sha = self.record.sha256(str(place)) if job.inputs else self._source(file, str(place))
        return sha if sha and sha != self.record.first.setdefault(digest([key, Path(file).name]), sha) else None

    def _note_unrecorded(self) -> None:
        """Without a record, a file is a result if a rule would write it or only jobs write its like."""
        paths = (f"{folder}/{name}" for folder, _, names in os.walk(self.results) for name in names)
        found = [*filter(self.plan.rule_for, paths), *unlisted_figures(self.results)]
        found += [str(path) for pattern in _ONLY_JOBS_WRITE for path in self.results.glob(pattern)]
        aside = self.results / OUTDATED
        self.record.keys |= {file: self.unknown for file in found if not Path(file).is_relative_to(aside)}


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
    with suppress(OSError):
        os.removedirs(source.parent)  # Only those that are now empty.


def _date(file: str) -> int:
    """Snakemake dates a link by the later of its own time and its target's. 0 if there is no such file."""
    with suppress(OSError):
        return max(os.lstat(file).st_mtime_ns, Path(file).stat().st_mtime_ns)
    return 0
