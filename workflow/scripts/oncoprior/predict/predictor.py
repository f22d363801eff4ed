"""A task's final model, with all that it needs in order to read and call new patients."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from oncoprior.cohort.columns import join_tables
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.cohort.samples import match_samples
from oncoprior.cohort.tables import Table, read_table
from oncoprior.cohort.targets.classes.predictions import probability_columns
from oncoprior.config import lookup
from oncoprior.errors import InputError
from oncoprior.explain.importance import strongest
from oncoprior.models import MIN_COVERAGE
from oncoprior.models.base import Model
from oncoprior.models.registry import read_model
from oncoprior.models.stacking import Stacker
from oncoprior.predict import MIN_CONFIDENCE
from oncoprior.predict.frames import conform
from oncoprior.predict.gaps import favoured_by_gaps
from oncoprior.predict.input_checks import check_table
from oncoprior.predict.reading import file_options, read_as_trained
from oncoprior.record import require_current
from oncoprior.sources.gene_names import GeneNames
from oncoprior.storage import PathLike

Source: TypeAlias = pd.DataFrame | PathLike

UNCERTAIN, REFUSED = "uncertain", "refused"
_FROM_GAPS = "The genes without a value are ones that tell this patient's likeliest class from another."
# Models make several copies of what they are given, so they get this many values at a time.
_BATCH_VALUES = 8_000_000


@dataclass(frozen=True)
class Predictor:
    """`details` holds `tables` (how each was read, its features and profile), `calibration` and `provenance`."""

    model: Model
    details: dict[str, Any]

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """`path` is a task's model file, or the folder of a study that has only one."""
        model, details = read_model(model_file(path))
        if "provenance" not in details:
            raise InputError(
                f"{path} is one fold's model; give the task's own, results/STUDY/tasks/TASK/model.safetensors."
            )
        return cls(model, details)

    @cached_property
    def _gene_names(self) -> GeneNames:
        return GeneNames.from_json(self.details["gene_names"])

    def read(self, name: str, path: PathLike, adapt: bool = False, **options: Any) -> Table:
        """A file as table `name`. `options` are the barcodes, and a gene table's other options of `read_table`."""
        known = lookup(self.details["tables"], name, "table")
        names, kind, trained = self._gene_names, table_kind(known["kind"]), known["inferred"]
        if kind.has_fields:
            barcodes = options.get("barcodes", trained["barcodes"])
            return read_table(path, names, kind.name, barcodes=barcodes, features=known["features"])
        if not kind.has_scale:
            # The values do not show their scale, so the one that was set for training holds.
            options.setdefault("scale", trained["scale"])
        table = read_as_trained(path, names, known, options)
        scales = table.inferred["scale"], trained["scale"]
        # Counts and TPM differ by each gene's length, which no check of one patient would be sure to see.
        if scales.count("counts") == 1 and not adapt and "scale" not in options:
            raise InputError(
                f"{path} reads as {scales[0]}, but the model was trained on {scales[1]} values; process it alike, "
                "set scale (--scale) to confirm a like measure, or adapt (--adapt) a whole, unselected cohort."
            )
        return table

    def predict(
        self,
        tables: Mapping[str, Source] | Source,
        adapt: bool = False,
        min_coverage: float = MIN_COVERAGE,
        min_confidence: float = MIN_CONFIDENCE,
        top: int = 5,
        **reading: Any,
    ) -> pd.DataFrame:
        """A row per patient: call, best_class, confidence, probabilities, coverage, top features and a note.

        A table is a file, or a data frame of samples x genes that is already logged. A model's only one needs no name.
        `reading` takes the command's other options, each as one value or as a value by table.
        `result.attrs["reading"]` says how each file was read, and what was left out of it.
        """
        if not isinstance(tables, Mapping):
            if len(names := list(self.details["tables"])) > 1:
                raise InputError(f"The model reads the tables {', '.join(names)}; name each, as in {names[0]}=FILE.")
            tables = {names[0]: tables}
        absent = [name for name in self.details["tables"] if name not in tables]
        if absent and not (tables and self.details["optional_tables"]):
            raise InputError(f"The model needs table {absent[0]!r}; give it as {absent[0]}=FILE.")
        files = {
            name: table_kind(lookup(self.details["tables"], name, "table")["kind"])
            for name, given in tables.items()
            if not isinstance(given, pd.DataFrame)
        }
        options = file_options(reading, files)
        checked, remarks, samples = {}, [], pd.Index([], dtype=str)
        for name, given in tables.items():
            known = lookup(self.details["tables"], name, "table")
            if isinstance(given, pd.DataFrame):
                given = conform(name, given, known, self._gene_names)
            else:
                given, how = _with_remarks(self.read(name, given, adapt, **options[name]))
                remarks += [f"{name}: {remark}" for remark in how]
            if len(samples):
                given = given.rename(index=match_samples(given.index, samples))
                if not given.index.isin(samples).any():
                    raise InputError(
                        "The tables share no sample; spell the ids alike, or predict from each file alone."
                    )
            samples = samples.union(given.index, sort=False)
            checked[name] = check_table(name, given, known, adapt, min_coverage)
            if (counts := checked[name].placeholders).any():
                remarks.append(
                    f"{name}: {counts.sum():,} values of {np.count_nonzero(counts)} patients are a constant in place "
                    "of a measurement, and count as missing"
                )
        samples = samples.rename("sample")
        frames = {
            name: checked[name].values if name in checked else pd.DataFrame(columns=known["features"], dtype=np.float32)
            for name, known in self.details["tables"].items()
        }
        size = max(1, _BATCH_VALUES // sum(len(known["features"]) for known in self.details["tables"].values()))
        batches = (join_tables(frames, samples[start : start + size]) for start in range(0, len(samples), size))
        result = pd.concat(self._call(batch, min_confidence, top) for batch in batches)

        coverage = pd.DataFrame({name: part.coverage for name, part in checked.items()}, samples).fillna(0)
        rejections = pd.DataFrame({name: part.rejections for name, part in checked.items()}, samples)
        lacking = "" if self.details["optional_tables"] else "A table that the model needs lacks this patient."
        note = rejections.fillna(lacking).agg(" ".join, axis=1).str.strip()
        note[(note == "") & result.pop("from_gaps")] = _FROM_GAPS
        result = result.mask(note != "", axis=0).fillna({"call": REFUSED})
        result = result.join(coverage.add_prefix("coverage:")).assign(note=note).reset_index()
        result.attrs["reading"] = remarks
        return result

    def _call(self, table: pd.DataFrame, min_confidence: float, top: int) -> pd.DataFrame:
        own = self.model.predict_proba(table, check_coverage=False)
        probabilities = self._calibrated(own)
        # Calibration restores the class shares, which would undo the model's care for rare classes. Files from
        # 0.1.0 lack the key, and keep their calls.
        calls = self.model.decide(own if self.details.get("own_calls") else probabilities)
        best, confidence = self.model.classes_[calls], probabilities[np.arange(len(calls)), calls]
        call = np.where(confidence >= min_confidence, best.astype(object), UNCERTAIN)
        result = pd.DataFrame({"call": call, "best_class": best, "confidence": confidence})
        result = result.join(probability_columns(probabilities, self.model.classes_)).set_axis(table.index)
        result["from_gaps"] = self._favoured_by_gaps(table)[np.arange(len(calls)), calls]
        if top and self.model.can_explain:
            result["top"] = ["; ".join(units) for units in strongest(self.model.attribute(table, best), top)]
        return result

    def _calibrated(self, probabilities: np.ndarray) -> np.ndarray:
        calibration = self.details["calibration"]
        return Stacker(*map(np.array, calibration)).combine(probabilities[None]) if calibration else probabilities

    def _favoured_by_gaps(self, table: pd.DataFrame) -> np.ndarray:
        tables = list(self.details["tables"].values())
        if "centroids" not in tables[0]:  # format 1
            return np.zeros((len(table), len(self.model.classes_)), bool)
        gaps = table.isna().to_numpy()
        parts = np.split(gaps, np.cumsum([len(known["features"]) for known in tables])[:-1], axis=1)
        # Models learn from clinical records with gaps, and from patients who lack a whole table.
        usual = [
            part if table_kind(known["kind"]).has_fields else part & part.all(1, keepdims=True)
            for part, known in zip(parts, tables, strict=True)
        ]
        return favoured_by_gaps(
            lambda rows: self._calibrated(self.model.predict_proba(rows, check_coverage=False)),
            pd.DataFrame(np.hstack([known["centroids"] for known in tables]), columns=table.columns),
            gaps,
            np.hstack(usual),
        )


def model_file(path: PathLike) -> Path:
    if not Path(path).is_dir():
        return Path(path)
    found = sorted(Path(path).glob("results/*/tasks/*/model.safetensors"))
    if len(found) != 1:
        advice = f"name one, such as {found[0]}" if found else "run the study first, or name a model's file"
        raise InputError(f"{path} holds {len(found)} final models; {advice}.")
    require_current(found[0], found[0].parents[2], Path(path))
    return found[0]


def _with_remarks(table: Table) -> tuple[pd.DataFrame, list[str]]:
    losses = [step for step in table.steps if step.dropped > 0 and step.unit != "features"]
    how = ", ".join(f"{key}: {value}" for key, value in table.inferred.items())
    kept = [f"kept {step.kept} of {step.before} {step.unit} ({step.detail})" for step in losses]
    return table.values, [f"read as {how}", *kept]
