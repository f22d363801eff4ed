"""A task's final model, with all that it needs in order to read and call new patients."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oncoprior.cohort.columns import join_tables
from oncoprior.cohort.tables import read_table
from oncoprior.errors import InputError
from oncoprior.evaluate.predictions import probability_columns
from oncoprior.explain.importance import strongest
from oncoprior.models.archive import Archive
from oncoprior.models.base import Model
from oncoprior.models.pooling import Pool
from oncoprior.models.registry import from_archive
from oncoprior.predict.profile import Profile
from oncoprior.sources.gene_names import GeneNames
from oncoprior.storage import PathLike
from oncoprior.study.config import lookup

UNCERTAIN, REFUSED = "uncertain", "refused"
MIN_COVERAGE, MIN_CONFIDENCE = 0.8, 0.6


@dataclass(frozen=True)
class Predictor:
    """`details` holds `tables` (how each was read, its features and profile), `calibration` and `provenance`."""

    model: Model
    details: dict[str, Any]

    @classmethod
    def load(cls, path: PathLike) -> Self:
        archive, details = Archive.read(path)
        if "provenance" not in details:
            raise InputError(
                f"{path} is one fold's model; give the task's own, results/STUDY/tasks/TASK/model.safetensors."
            )
        return cls(from_archive(archive), details)

    def read(self, name: str, path: PathLike, **options: str) -> tuple[pd.DataFrame, dict[str, str]]:
        """A file as table `name`, and what was inferred about it. `options` override orientation, scale or ids."""
        known = lookup(self.details["tables"], name, "table")
        names = GeneNames.from_json(self.details["gene_names"])
        as_trained: dict[str, Any] = {"features": known["features"]} if known["kind"] == "features" else {}
        as_trained |= {
            key: known["inferred"][key] for key in ("ids", "scale") if known["inferred"][key] in ("as_is", "none")
        }
        table = read_table(path, names, known["kind"], **as_trained | options)
        return table.values, table.inferred

    def predict(
        self,
        tables: dict[str, pd.DataFrame | PathLike],
        adapt: bool = False,
        min_coverage: float = MIN_COVERAGE,
        min_confidence: float = MIN_CONFIDENCE,
        top: int = 5,
        **reading: str,
    ) -> pd.DataFrame:
        """A row per patient: call, best_class, confidence, probabilities, coverage, top features and a note.

        A table is a file, or a data frame of samples x genes that is already logged and uses approved symbols.
        `result.attrs["inferred"]` says how each file was read.
        """
        first, *others = self.details["tables"]
        if first not in tables and (not others or not self.details["optional_tables"] or not tables):
            raise InputError(f"The model needs table {first!r}; give it as {first}=FILE.")
        frames, inferred, coverage, notes = {}, {}, {}, {}
        for name, given in tables.items():
            if not isinstance(given, pd.DataFrame):
                given, inferred[name] = self.read(name, given, **reading)
            scale = inferred.get(name, {}).get("scale")
            frames[name], coverage[name], notes[name] = self._admit(name, given, scale, adapt, min_coverage)
        samples = pd.Index(dict.fromkeys(sample for frame in frames.values() for sample in frame.index), name="sample")
        if len(frames) > 1 and len(samples) == sum(map(len, frames.values())):
            raise InputError("The tables share no sample; spell the ids alike, or predict from each file alone.")
        empty = pd.DataFrame(index=samples)
        joined = join_tables({name: frames.get(name, empty) for name in self.details["tables"]}, samples)

        probabilities = self.model.predict_proba(joined)
        if calibration := self.details["calibration"]:
            probabilities = Pool(*map(np.array, calibration)).combine(probabilities[None])
        calls = self.model.decide(probabilities)
        best, confidence = self.model.classes_[calls], probabilities[np.arange(len(calls)), calls]
        call = np.where(confidence >= min_confidence, best.astype(object), UNCERTAIN)
        result = pd.DataFrame({"call": call, "best_class": best, "confidence": confidence})
        result = result.join(probability_columns(probabilities, self.model.classes_)).set_axis(samples)
        if top and self.model.can_explain:
            result["top"] = ["; ".join(units) for units in strongest(self.model.attribute(joined, best), top)]
        note = pd.DataFrame(notes, samples).fillna("").agg(" ".join, axis=1).str.strip()
        result = result.mask(note != "", axis=0).fillna({"call": REFUSED})
        result = result.join(pd.DataFrame(coverage).add_prefix("coverage:")).assign(note=note).reset_index()
        result.attrs["inferred"] = inferred
        return result

    def _admit(
        self, name: str, table: pd.DataFrame, scale: str | None, adapt: bool, min_coverage: float
    ) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
        """The model's columns, each patient's coverage, and why a patient is refused. A bad table is refused whole."""
        known = lookup(self.details["tables"], name, "table")
        features = known["features"]
        present = pd.Index(features).isin(table.columns)
        if present.mean() < min_coverage:
            raise InputError(
                f"Table {name!r} has {present.sum()} of the model's {len(features)} features ({present.mean():.0%}; "
                f"{features[present.argmin()]!r} is absent), below {min_coverage:.0%}; train on the shared genes."
            )
        table = table.reindex(columns=features)
        coverage, notes = table.notna().mean(axis=1), pd.Series("", table.index)
        if known["kind"] != "features":
            profile = Profile.from_json(known["profile"])
            table = profile.adapt(table) if adapt else table
            unlike = profile.unlike(table)
            scales = {scale, known["inferred"]["scale"]}
            # Counts and TPM differ by each gene's length, which no check of one patient would be sure to see.
            if (scales == {"counts", "linear"} and not adapt) or unlike.mean() > 0.5 or profile.shifted(table[~unlike]):
                raise InputError(
                    f"Table {name!r} is on another scale or platform than the training data "
                    f"(read as {scale or 'given'}, trained on {known['inferred']['scale']}); "
                    "process it alike, or use --adapt on a whole, unselected cohort."
                )
            notes[unlike] = f"The {name} values are unlike any training patient's."
        notes[coverage < min_coverage] = f"Under {min_coverage:.0%} of the {name} features have values."
        return table, coverage, notes
