"""What a job asks of a scheduler. Memory and time follow the size of its input, and grow when it is tried again."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from oncoprior.cohort.kinds import table_kind
from oncoprior.sources.formats.files import folder_files
from oncoprior.study.study import Study

# How many times larger a file's content is than the file.
_EXPANSION = {".parquet": 2, ".gz": 3, ".zip": 8, ".xlsx": 8, ".bz2": 8, ".xz": 8}
# The input size at which a job is given twice its usual time.
_USUAL_MB = 200


class JobResources:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._packing = {
            f"/cohorts/{task.cohort}/{table}/": packing
            for task in study.tasks.values()
            for table, kind in task.kinds.items()
            if (packing := table_kind(kind).parquet_packing) > 1
        }

    def of(self, per_input_mb: float, base_mb: int = 1500, minutes: int = 20) -> dict[str, Callable[..., int]]:
        """A rule's `mem_mb` and `runtime`."""

        def memory(wildcards: Any, input: Iterable[str], attempt: int) -> int:
            return int(attempt * (base_mb + per_input_mb * sum(map(self.content_mb, input))))

        def runtime(wildcards: Any, input: Iterable[str], attempt: int) -> int:
            return int(attempt * minutes * (1 + sum(map(self.content_mb, input)) / _USUAL_MB))

        return {"mem_mb": memory, "runtime": runtime}

    def content_mb(self, file: str) -> float:
        """A file's size once unpacked. A file that is not made yet counts as empty; Snakemake asks again later."""
        path = Path(str(file))
        if path.is_dir():
            return sum(self.content_mb(str(inner)) for inner in folder_files(path))
        if not path.is_file():
            return 0
        size = path.stat().st_size
        for folder, packing in self._packing.items() if path.name in ("table.parquet", "nodes.parquet") else ():
            if folder in str(path):
                return size * packing / 1e6
        stated = 0
        if path.suffix == ".gz" and size > 4:
            # gzip ends with the length of its last member, modulo 4 GB. Deflate packs at most 1,032 to 1.
            with path.open("rb") as packed:
                packed.seek(-4, 2)
                stated = min(int.from_bytes(packed.read(), "little"), size * 1032)
        return max(stated, size * _EXPANSION.get(path.suffix, 1)) / 1e6

    def gpus(self, wildcards: Any) -> int:
        return int(self.study.config["gpu"] and self._uses_torch(wildcards.model))

    def jobs_per_gpu(self, wildcards: Any) -> int:
        """0 keeps the job off every GPU."""
        return self.study.config["jobs_per_gpu"] * self.gpus(wildcards)

    def _uses_torch(self, model: str) -> bool:
        return any(self.study.spec(part).gpu for part in self.study.parts_of(model))
