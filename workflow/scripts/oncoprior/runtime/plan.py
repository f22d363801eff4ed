"""The jobs that some files rest on, read from the workflow's rules before Snakemake decides which to run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class Job:
    wildcards: dict[str, str]
    inputs: list[str]  # without the ancient ones, which only order jobs
    outputs: list[str]
    logs: list[str]
    settings: list[Any]  # the params that Snakemake itself would watch
    arguments: dict[str, Any]  # inputs, outputs and params by name


class Plan:
    """`jobs` lists each job after those that it needs."""

    def __init__(self, rules: Iterable[Any], files: Iterable[str]) -> None:
        self._rules = [rule for rule in rules if rule.output]
        self.jobs: list[Job] = []
        self.maker: dict[str, Job] = {}
        for file in files:
            self._add(file)

    def rule_for(self, file: str) -> Any:
        return next((rule for rule in self._rules if rule.is_producer(file)), None)

    def behind(self, files: Iterable[str]) -> set[str]:
        """`files`, and every file that they are made from or with."""
        found = set(files)
        for job in reversed(self.jobs):
            if not found.isdisjoint(job.outputs):
                found.update(job.outputs, job.inputs)
        return found

    def _add(self, file: str) -> None:
        if file in self.maker or not (rule := self.rule_for(file)):
            return
        wildcards = rule.get_wildcards(file)
        inputs, outputs = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
        params, settings = rule.expand_params(wildcards, inputs, outputs, None)
        named = {
            name: list(map(str, files)) if isinstance(files, list) else str(files)
            for name, files in [*inputs.items(), *outputs.items()]
        }
        job = Job(
            wildcards,
            [str(path) for path in inputs if not path.is_ancient],
            list(map(str, outputs)),
            list(map(str, rule.expand_log(wildcards))),
            settings,
            named | dict(params.items()),
        )
        self.maker |= dict.fromkeys([*job.outputs, *job.logs], job)
        for path in inputs:
            self._add(str(path))
        self.jobs.append(job)
