"""Cancer subtype prediction with gene networks as priors."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Loaded on first use, so that `oncoprior --help` and a bare Snakemake install need no numerical library.
_EXPORTS = {
    "InputError": "errors",
    "Model": "models.base",
    "ModelSpec": "models.spec",
    "Network": "knowledge.network",
    "Predictor": "predict.predictor",
    "GeneNames": "sources.gene_names",
    "check_study": "cli.check",
    "find_complexes": "complexes.cluster",
    "init_study": "cli.init",
    "load_model": "models.registry",
    "make_model": "models.registry",
    "read_network": "knowledge.build",
    "read_table": "cohort.tables",
    "Burden": "models.mutations.linear",
    "Ensemble": "models.ensemble.model",
    "GINCCo": "models.gincco.model",
    "GraphReg": "models.graphreg",
    "Lasso": "models.linear",
    "LateFusion": "models.fusion",
    "Logistic": "models.linear",
    "MLP": "models.mlp",
    "Majority": "models.majority",
    "Ridge": "models.linear",
    "SVM": "models.svm",
    "ScikitLearn": "models.scikit",
    "TabPFN": "models.tabpfn",
    "X2Graph": "models.x2graph.model",
    "XGBoost": "models.boosting",
}
__all__ = list(_EXPORTS)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'oncoprior' has no attribute {name!r}")
    return getattr(import_module(f"oncoprior.{_EXPORTS[name]}"), name)
