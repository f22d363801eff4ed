"""What a study must know of a type of model before it loads the model's code. Needs no numerical library."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from oncoprior.cohort.kinds import TableKind
from oncoprior.cohort.targets import DEFAULT_TARGET
from oncoprior.errors import InputError

RENAMED_SETTINGS = {"balance_classes": "class_balance"}


def refuse_renamed(owner: str, settings: Iterable[str]) -> None:
    for old in RENAMED_SETTINGS.keys() & settings:
        new = RENAMED_SETTINGS[old]
        raise InputError(f"{owner}'s setting {old} is now {new}; rename it, with 1 for true and 0 for false.")


class Context(NamedTuple):
    """What a task tells a model."""

    kinds: dict[str, TableKind]  # of the tables that the model reads, by name
    metric: str
    member_tables: dict[str, list[str]]  # for a fusion, the tables that each member reads

    @property
    def kind(self) -> TableKind:
        """That of the model's first table."""
        return next(iter(self.kinds.values()))


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """A type of model. Its class is loaded on demand, since torch takes seconds to import."""

    name: str  # the `type` in a config
    model: str  # its class, as `package.module:Class`
    description: str  # for the report's methods; {prior} stands for the prior's name
    # Filled in for a type that a package registers.
    package: str | None = None
    version: str | None = None

    # The key of a model's entry that names what the model is built on.
    prior: Literal["network", "complexes", "members", "estimator"] | None = None
    several_networks: bool = False
    reads_graphs: bool = False  # its rows and networks come from the stored graphs
    reads_positions: bool = False  # its `prior` is the genes' positions, if a table runs along the genome
    targets: tuple[str, ...] = (DEFAULT_TARGET,)
    kinds: tuple[str, ...] | None = None  # None takes every kind of table
    implied: Callable[[Context], dict[str, Any]] = lambda context: {}  # settings, below the user's own

    weighs_classes: bool = False  # it has the setting `class_balance`
    searched: bool = False  # it has a `search_space`
    gpu: bool = False
    fits_validation_rows: bool = False  # so its predictions for those rows are in-sample
    calibrated: bool = False  # it calibrates its own probabilities
    storable: bool = True  # what it learns can be saved without pickle

    attribution: str | None = None  # how it explains a call, for the report's methods
    nulls: tuple[str, ...] = ()  # its prior without any structure, then the priors drawn at random
    slow_nulls: bool = False  # only the target `verdict` fits them unasked, with the settings `verdict: {TYPE: ...}`
    random_controls: bool = False  # RC MLP-R and RC MLP-M can be matched to it
    null_advice: str = ""  # for the report, where its prior was not tested

    @property
    def module(self) -> str:
        return self.model.partition(":")[0]

    @property
    def class_name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def saved_as(self) -> str:
        """What a model's file calls it."""
        return f"{self.package}:{self.name}" if self.package else self.class_name

    @property
    def explains(self) -> bool:
        """A fusion does if all of its members do."""
        return self.attribution is not None

    @property
    def explains_complexes(self) -> bool:
        return self.prior == "complexes"

    @property
    def fuses(self) -> bool:
        return self.prior == "members"

    @property
    def one_table(self) -> bool:
        """A network's node holds one value."""
        return self.prior == "network"
