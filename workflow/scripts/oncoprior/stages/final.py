"""A task's final model, packed for `oncoprior predict`."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from oncoprior import __version__
from oncoprior.cohort.splits import FINAL
from oncoprior.models.fusing import Fusing
from oncoprior.predict.input_checks import describe
from oncoprior.predict.reading import pack_platform
from oncoprior.stages.fitted import read_fitted
from oncoprior.stages.gene_names import load_names
from oncoprior.stages.model_inputs import load_dataset
from oncoprior.storage import read_details


def package_model(
    splits: str,
    tables: list[str],
    models: dict[str, str],
    about: dict[str, Any],
    target: str,
    weights: str | None = None,
    gene_names: str | None = None,
    graphs: Sequence[str] = (),
    probes: Sequence[str] = (),
    probed: Sequence[str] = (),
) -> None:
    """`probes` are the platforms of the `probed` tables."""
    model, data = read_fitted(list(models), list(models.values()), weights, load_dataset(splits, tables, graphs))
    table, labels, validation, _ = data.fitting_rows(FINAL)
    strata, calibration = data.outcome.strata(labels), None
    if not model.spec().calibrated:
        calibration = Fusing.of(data.target).calibrate(model, table[validation], labels[validation])

    described, origins = {}, {}
    files, read = dict(zip(read_details(splits)["kinds"], tables, strict=True)), data.features.loc[model.features_]
    for name in data.kinds:
        details, columns = read_details(files[name]), read["name"][read["table"] == name].to_dict()
        origins[name] = details["origin"]
        own = table[list(columns)].rename(columns=columns).dropna(how="all")
        described[name] = describe(own, details["kind"], strata) | {"inferred": details["inferred"]}
    for name, platform in zip(probed, probes, strict=True):
        if name in described:
            described[name]["platform"] = pack_platform(platform)
    genes = {gene for entry in described.values() for gene in entry["features"]}
    versions = {"oncoprior": __version__} | {package: version(package) for package in ("numpy", "scikit-learn")}
    provenance = about | {"inputs": origins, "patients": strata.value_counts().to_dict(), "versions": versions}
    model.save(
        target,
        tables=described,
        optional_tables=model.optional_tables,
        gene_names=load_names(gene_names).subset(genes).to_json(),
        calibration=calibration,
        own_calls=True,
        provenance=provenance,
    )
