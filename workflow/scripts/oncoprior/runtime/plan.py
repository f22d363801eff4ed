"""The jobs that some files rest on, read from the workflow's rules before Snakemake decides which to run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from oncoprior.runtime.job import arguments_of


@dataclass(eq=False)
class Job:
    rule: str  # its own name, even where another workflow has renamed it
    script: str
    wildcards: dict[str, str]
    inputs: list[str]  # without the ancient ones, which only order jobs
    outputs: list[str]
    logs: list[str]
    settings: list[Any]  # the params that Snakemake itself would watch
    arguments: dict[str, Any]  # what its script gets from `start_job`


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
        job = Job(
            rule.run_func.__qualname__.removeprefix("__rule_"),
            str(rule.script),
            wildcards,
            [str(path) for path in inputs if not path.is_ancient],
            list(map(str, outputs)),
            list(map(str, rule.expand_log(wildcards))),
            settings,
            arguments_of(inputs, outputs, params),
        )
        self.maker |= dict.fromkeys([*job.outputs, *job.logs], job)
        for path in inputs:
            self._add(str(path))
        self.jobs.append(job)
