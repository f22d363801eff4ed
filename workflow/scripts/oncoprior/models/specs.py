"""The types of model that a config may name: those built in, and those that installed packages register."""

from dataclasses import replace
from functools import cache, partial
from importlib.metadata import entry_points
from typing import Any

from oncoprior.config.names import suggest
from oncoprior.errors import InputError
from oncoprior.models.spec import Context, ModelSpec

ENTRY_POINTS = "oncoprior.models"


def _fused_tables(context: Context) -> dict[str, Any]:
    differ = any(tables != list(context.kinds) for tables in context.member_tables.values())
    return {"tables": context.member_tables} if differ else {}


def _table_kinds(context: Context) -> dict[str, Any]:
    return {"tables": {table: kind.name for table, kind in context.kinds.items()}}


_tuned = partial(ModelSpec, weighs_classes=True, searched=True)
_linear = partial(_tuned, attribution="weight times value for linear models")
_BUILT_IN = [
    _tuned(
        name="x2graph",
        model="oncoprior.models.x2graph.model:X2Graph",
        description="X2Graph: a graph neural network on each sample's genes, linked by {prior}",
        prior="network",
        several_networks=True,
        reads_graphs=True,
        implied=lambda context: {"prune": context.kind.zero_is_normal},
        gpu=True,
        attribution="GNNExplainer for X2Graph",
        nulls=("no edges", "rewired"),
        slow_nulls=True,
        null_advice="Running the target “verdict” tests each X2Graph model that has a single network.",
    ),
    _tuned(
        name="gincco",
        model="oncoprior.models.gincco.model:GINCCo",
        description="GINCCo: a neural network whose first layer joins genes into the complexes of {prior}",
        prior="complexes",
        gpu=True,
        attribution="Integrated Gradients for GINCCo",
        nulls=("no complexes", "random complexes"),
        random_controls=True,
        null_advice="The task's “nulls” lists the GINCCo models to test.",
    ),
    _tuned(
        name="mlp",
        model="oncoprior.models.mlp:MLP",
        description="a fully connected neural network",
        gpu=True,
        attribution="Integrated Gradients for the MLP",
    ),
    _tuned(
        name="graphreg",
        model="oncoprior.models.graphreg:GraphReg",
        description="a neural network that draws together the first-layer weights of neighbours in {prior}",
        prior="network",
        gpu=True,
        attribution="Integrated Gradients for GraphReg",
        null_advice="GraphReg has no such test.",
    ),
    ModelSpec(
        name="tabpfn",
        model="oncoprior.models.tabpfn:TabPFN",
        description="TabPFN: a pretrained model for small tables",
        gpu=True,
    ),
    ModelSpec(
        name="majority", model="oncoprior.models.majority:Majority", description="always calls the largest class"
    ),
    ModelSpec(
        name="burden",
        model="oncoprior.models.mutations.linear:Burden",
        description="a logistic regression that knows how many genes are mutated, and not which",
        implied=_table_kinds,
        weighs_classes=True,
        attribution="weight times value for linear models",
    ),
    _linear(name="logistic", model="oncoprior.models.linear:Logistic", description="logistic regression"),
    _linear(name="lasso", model="oncoprior.models.linear:Lasso", description="a linear model that keeps few features"),
    _linear(
        name="ridge", model="oncoprior.models.linear:Ridge", description="a linear model that shrinks all its weights"
    ),
    _tuned(name="svm", model="oncoprior.models.svm:SVM", description="a support vector machine"),
    _tuned(
        name="xgboost",
        model="oncoprior.models.boosting:XGBoost",
        description="boosted decision trees",
        implied=lambda context: {"max_features": context.kind.max_features} if context.kind.max_features else {},
        attribution="TreeSHAP for XGBoost",
    ),
    ModelSpec(
        name="fusion",
        model="oncoprior.models.fusion:LateFusion",
        description="a weighted combination of {prior}, fitted on validation samples",
        prior="members",
        implied=_fused_tables,
        weighs_classes=True,
        fits_validation_rows=True,
        attribution="the weighted sum of its members' attributions",
    ),
    ModelSpec(
        name="ensemble",
        model="oncoprior.models.ensemble.model:Ensemble",
        description="a calibrated combination of logistic regressions and boosted trees",
        reads_positions=True,
        implied=lambda context: _table_kinds(context) | {"metric": context.metric},
        fits_validation_rows=True,
        calibrated=True,
        attribution="TreeSHAP and weight times value for the ensemble",
    ),
    ModelSpec(
        name="sklearn",
        model="oncoprior.models.scikit:ScikitLearn",
        description="the scikit-learn estimator {prior}",
        prior="estimator",
        weighs_classes=True,
        storable=False,
    ),
]
BUILT_IN = {spec.name: spec for spec in _BUILT_IN}
# The ensemble's members for mutations are saved within it, and are no types for a config.
_SAVED = _BUILT_IN + [
    ModelSpec(name=model, model=f"oncoprior.models.mutations.{model}", description="", attribution="as the ensemble")
    for model in ("linear:Drivers", "rates:Rates", "trees:DriverTrees")
]


def model_types() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]))


@cache
def model_spec(model_type: str) -> ModelSpec:
    """A package is imported only when its type is asked for, so a broken one stops no other study."""
    if model_type in BUILT_IN:
        return BUILT_IN[model_type]
    found = list(entry_points(group=ENTRY_POINTS, name=model_type))
    if not found:
        raise InputError(f"Unknown model type {model_type!r}; {suggest(model_type, model_types())}.")
    package, *others = (entry.dist.name if entry.dist else entry.module for entry in found)
    if others:
        raise InputError(f"Both {package} and {others[0]} register the model type {model_type!r}; uninstall one.")
    try:
        spec = found[0].load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"Cannot load the model type {model_type!r} ({error}); reinstall {package}.") from error
    if not (isinstance(spec, ModelSpec) and spec.name == model_type):
        raise InputError(f"{package} registers {found[0].value}; make that a ModelSpec named {model_type!r}.")
    if spec.module.partition(".")[0] != found[0].module.partition(".")[0]:
        raise InputError(f"{package} registers {spec.model} from another package; keep it beside its ModelSpec.")
    return replace(spec, package=package, version=found[0].dist.version if found[0].dist else None)


def spec_of(cls: type) -> ModelSpec:
    """The spec of a model's class, or else that of its nearest parent, under the class's own name."""
    own = f"{cls.__module__}:{cls.__name__}"
    if spec := next((spec for spec in _SAVED if spec.model == own), None):
        return spec
    for entry in entry_points(group=ENTRY_POINTS):
        # Only the class's own package is asked, which is imported already.
        if entry.module.partition(".")[0] == cls.__module__.partition(".")[0] and model_spec(entry.name).model == own:
            return model_spec(entry.name)
    parents = (f"{parent.__module__}:{parent.__name__}" for parent in cls.__mro__)
    inherited = (spec for parent in parents for spec in BUILT_IN.values() if spec.model == parent)
    return replace(next(inherited, ModelSpec(name=cls.__name__, model=own, description=cls.__name__)), model=own)


def saved_spec(saved_as: str) -> ModelSpec:
    """The spec that a model's file names. Only what is built in or registered is found, so a file imports nothing."""
    package, _, name = saved_as.rpartition(":")
    if package and name not in model_types():
        raise InputError(f"The model is of type {name!r}, which the package {package!r} provides; install it.")
    spec = model_spec(name) if package else next((s for s in _SAVED if s.class_name == name), None)
    if spec is None:
        raise InputError(f"The model is a {name!r}, which is no registered type; register its class, and save it anew.")
    if spec.saved_as != saved_as:
        raise InputError(f"The model's type {name!r} is that of the package {package!r}; install that one instead.")
    if not spec.storable:
        raise InputError(f"A model of type {spec.name} is only scored, and its file holds no fit; open another model.")
    return spec
