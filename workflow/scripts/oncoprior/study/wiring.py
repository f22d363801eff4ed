"""The settings of the preparation steps, for `check`."""

from typing import Any

from oncoprior.study.study import Study, Task


class Wiring:
    def __init__(self, study: Study) -> None:
        self.study, self.config = study, study.config

    def table_options(self, cohort: str, name: str) -> dict[str, Any]:
        options = {key: value for key, value in self.study.table(cohort, name).items() if key != "source"}
        return options | {"barcodes": self.study.cohort(cohort).get("barcodes", "auto")}

    def sheet_options(self, cohort: str) -> dict[str, Any]:
        return {key: value for key, value in self.study.cohort(cohort).items() if key in ("id_column", "barcodes")}

    def task_options(self, task: Task) -> dict[str, Any]:
        keys = ("label", "keep", "drop", "merge", "event_by", "group", "exclude_genes", "trusted_features", "splits")
        return {key: task.options[key] for key in keys if task.options.get(key)} | {"seed": self.config["seed"]}

    def network_options(self, name: str) -> dict[str, Any]:
        options = {key: value for key, value in self.study.network(name).items() if key not in ("sources", "genes")}
        return {"format": "auto"} | options
