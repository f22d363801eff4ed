"""Refuses what a config asks of a model that its type cannot do, before any job starts."""

from oncoprior.cohort.kinds import KINDS
from oncoprior.config import Config, lookup
from oncoprior.errors import InputError
from oncoprior.models.spec import ModelSpec, refuse_renamed
from oncoprior.models.specs import BUILT_IN, model_spec

_PRIOR_KEYS = ("network", "complexes", "members", "estimator")


def check_entry(name: str, entry: Config) -> None:
    spec = model_spec(entry["type"])
    if {key for key in _PRIOR_KEYS if key in entry} != {spec.prior} - {None}:
        raise InputError(f"Model {name!r} is of type {spec.name}; give it {spec.prior or 'no prior'}, and no other.")
    if isinstance(networks := entry.get("network"), list) and len(networks) > 1 and not spec.several_networks:
        raise InputError(f"Model {name!r} is of type {spec.name}, which reads one network; name only one.")
    if spec.fuses and "table" in entry:
        raise InputError(f"The fusion {name!r} reads its members' tables; give table to each member instead.")
    refuse_renamed(name, entry.get("settings", {}))
    for kind, settings in entry.get("by_kind", {}).items():
        refuse_renamed(name, settings)
        lookup(KINDS, kind, f"kind under by_kind of model {name}:")


def check_member(fusion: str, member: str, spec: ModelSpec) -> None:
    if spec.fits_validation_rows:
        raise InputError(f"{fusion!r} cannot fuse {member!r}, which is fitted on validation rows; remove it.")


def check_tables(task: str, kinds: dict[str, str], model: str, spec: ModelSpec, tables: list[str]) -> None:
    for table in tables:
        if table not in kinds:
            raise InputError(
                f"Model {model!r} reads the table {table!r}, which task {task!r} lacks; add it to the task's tables, "
                f"or name one of {', '.join(kinds)}."
            )
        if spec.kinds is not None and kinds[table] not in spec.kinds:
            raise InputError(
                f"Model {model!r} cannot read {table!r}, which is of kind {kinds[table]}; give it a table of kind "
                f"{' or '.join(spec.kinds)}."
            )


def check_uses(task: str, options: Config, parts: dict[str, dict[str, ModelSpec]]) -> None:
    """`parts` has, for each model that the task explains, tests or saves, its own spec and its members'."""
    for use, models in {"final_model": [options["final_model"]], "explain": options["explain"]}.items():
        for model in models:
            if unsafe := [part for part, spec in parts[model].items() if not spec.storable]:
                raise InputError(
                    f"Task {task!r} has {model!r} under {use}, but {unsafe[0]!r} cannot be stored without pickle, "
                    "and so can only be scored; name another model there."
                )
    for model in options["explain"]:
        specs = [spec for spec in parts[model].values() if not spec.fuses]
        # Complexes of different models cannot be ranked together.
        mixed = len(specs) > 1 and any(spec.explains_complexes for spec in specs)
        if mixed or not all(spec.explains for spec in specs):
            raise InputError(f"Task {task!r} lists {model!r} under explain, but it has no explanation; remove it.")
    for model in options["nulls"]:
        if not parts[model][model].nulls:
            tested = " and ".join(sorted(name for name, spec in BUILT_IN.items() if spec.nulls))
            raise InputError(f"Task {task!r} lists {model!r} under nulls; only {tested} models have any.")
