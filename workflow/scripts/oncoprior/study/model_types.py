"""The model types that a config may name. Modules load on demand, since torch takes seconds to import."""

from typing import NamedTuple


class ModelType(NamedTuple):
    module: str
    name: str
    torch: bool = False
    explains: bool = True
    searched: bool = True
    balance: str | None = "class_balance"  # the setting that weighs classes in its loss


MODEL_TYPES = {
    "x2graph": ModelType("oncoprior.models.x2graph.model", "X2Graph", torch=True),
    "gincco": ModelType("oncoprior.models.gincco.model", "GINCCo", torch=True),
    "mlp": ModelType("oncoprior.models.mlp", "MLP", torch=True),
    "graphreg": ModelType("oncoprior.models.graphreg", "GraphReg", torch=True),
    "tabpfn": ModelType("oncoprior.models.tabpfn", "TabPFN", torch=True, explains=False, searched=False, balance=None),
    "majority": ModelType("oncoprior.models.majority", "Majority", explains=False, searched=False, balance=None),
    "logistic": ModelType("oncoprior.models.linear", "Logistic"),
    "lasso": ModelType("oncoprior.models.linear", "Lasso"),
    "ridge": ModelType("oncoprior.models.linear", "Ridge"),
    "svm": ModelType("oncoprior.models.svm", "SVM", explains=False),
    "xgboost": ModelType("oncoprior.models.boosting", "XGBoost"),
    "fusion": ModelType("oncoprior.models.fusion", "LateFusion", searched=False),
    "ensemble": ModelType("oncoprior.models.ensemble.model", "Ensemble", searched=False, balance=None),
}
