"""Refuses a key of the user's that would change nothing. The defaults serve many studies, and may hold such keys."""

from collections.abc import Iterator
from typing import NamedTuple

from oncoprior.config import Config
from oncoprior.config.layers import changes
from oncoprior.errors import InputError
from oncoprior.models.specs import model_spec

# A key's place in the config, why it does nothing, and what else would give it an effect.
Idle = tuple[str, str, str]

# In each section, the keys that make the others idle, the strongest first.
_RIVALS = {
    "complexes": [("source",), ("network", "method", "settings")],
    "sources": [("bundled",), ("file", "urls", "member", "sha256", "size", "strict", "advice")],
    "evidence": [("uniprot",), ("genes",), ("library", "term")],
}
# By key of a network, the formats that read it.
_NETWORK_KEYS = {"min_score": ("edges", "string"), "directed": ("edges",)}


class Use(NamedTuple):
    """What a task that runs makes of its settings."""

    options: Config
    trials: dict[str, int]  # of each model that it trains


def refuse_idle_keys(config: Config, tasks: dict[str, Use]) -> None:
    own = changes(config)
    found = list(_of_definitions(config, own))
    for name, use in tasks.items():
        found += _of_task(config, f"tasks.{name}", own.get("tasks", {}).get(name, {}), use)
    if own.get("trials") and not any(any(use.trials.values()) for use in tasks.values()):
        found.append(("trials", "no model that runs takes its search from there", ""))
    for place, cause, remedy in found:
        raise InputError(f"{place} has no effect, as {cause}; remove it{remedy and ', or '}{remedy}.")


def _of_definitions(config: Config, own: Config) -> Iterator[Idle]:
    for name, entry in own.get("networks", {}).items():
        layout = config["networks"][name].get("format", "auto")
        for key, formats in _NETWORK_KEYS.items():
            if entry.get(key) is not None and entry[key] is not False and layout not in ("auto", *formats):
                yield f"networks.{name}.{key}", f"the format {layout} has no such column", ""
    for name, entry in own.get("models", {}).items():
        if entry.get("trials") and not (spec := model_spec(config["models"][name]["type"])).searched:
            remedy = "set it on each member" if spec.fuses else ""
            yield f"models.{name}.trials", f"the type {spec.name} has no search", remedy
    for section in ("complexes", "sources"):
        for name, entry in own.get(section, {}).items():
            yield from _outranked(f"{section}.{name}", _RIVALS[section], entry, config[section][name])
    for name, entry in own.get("cohorts", {}).items():
        evidence = entry.get("evidence"), config["cohorts"][name].get("evidence")
        yield from _outranked(f"cohorts.{name}.evidence", _RIVALS["evidence"], *evidence)


def _outranked(place: str, ranks: list[tuple[str, ...]], own: object, merged: object) -> Iterator[Idle]:
    if isinstance(own, dict) and isinstance(merged, dict):
        given = [keys for keys in ranks if merged.keys() & keys]
        for key in (key for keys in given[1:] for key in keys if own.get(key)):
            yield f"{place}.{key}", f"{given[0][0]} is set too", ""


def _of_task(config: Config, place: str, entry: Config, use: Use) -> Iterator[Idle]:
    for key in ("explain", "nulls"):
        for model in (model for model in entry.get(key, []) if model not in use.trials):
            yield f"{model!r} under {place}.{key}", "the task does not run it", "add it to the task's models"
    if entry.get("trials") and not any(use.trials.values()):
        yield f"{place}.trials", "none of the task's models takes its search from there", ""
    tested = (model_spec(config["models"][model]["type"]) for model in use.options["nulls"] if model in use.trials)
    if entry.get("random_controls") and not any(spec.random_controls for spec in tested):
        yield f"{place}.random_controls", "the task tests no GINCCo model", "list one under models and nulls"
    if use.options.get("folds") and "scheme" in entry.get("splits", {}):
        yield f"{place}.splits.scheme", f"the folds are those of the column {use.options['folds']!r}", ""
