"""A user's settings, merged over the defaults and checked."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from oncoprior.errors import InputError

Config = dict[str, Any]

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; in a checkout the package lies inside the workflow.
ROOT = _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parents[2]


def read_yaml(path: Path) -> Config:
    try:
        content = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read {path}: {' '.join(str(error).split())}; mend that file.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} holds no settings; write a config with oncoprior init.")
    return content


def merge(base: Config, override: Config) -> Config:
    """Mappings merge key by key. Lists and single values are replaced whole."""
    merged = dict(base)
    for key, value in override.items():
        both_mappings = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = merge(base[key], value) if both_mappings else value
    return merged


def resolve(overrides: Config, folder: Path) -> Config:
    """In rising priority: the defaults, the preset, `config.yaml` in `folder`, and `overrides`."""
    own = folder / "config.yaml"
    if own.exists() and not own.samefile(ROOT / "config.yaml"):
        overrides = merge(read_yaml(own), overrides)
    config = merge(read_yaml(ROOT / "resources/sources.yaml"), read_yaml(ROOT / "config.yaml"))
    if "run" in overrides:
        config["run_external"] = []
    if preset := overrides.get("preset", config["preset"]):
        presets = {path.stem: path for path in (ROOT / "resources/presets").glob("*.yaml")}
        config = merge(config, read_yaml(lookup(presets, str(preset), "preset")))
    own_sources = overrides.get("sources")
    for name, source in own_sources.items() if isinstance(own_sources, dict) else ():
        # A mirror keeps the listed hash and release. Another file must not inherit them.
        known = config["sources"].get(name)
        if isinstance(source, dict) and isinstance(known, dict) and source.get("file") not in (None, known.get("file")):
            del config["sources"][name]
    config = merge(config, overrides)
    _validate(config)
    return config


def lookup(entries: dict[str, Any], name: str, what: str) -> Any:
    if name not in entries:
        raise InputError(f"Unknown {what} {name!r}; {suggest(name, entries)}.")
    return entries[name]


def suggest(name: str, choices: Iterable[str], shown: int = 20) -> str:
    known = list(choices)
    by_lower_case = {choice.lower(): choice for choice in known}
    if close := get_close_matches(name.lower(), by_lower_case, 1, 0.75):
        return f"did you mean {by_lower_case[close[0]]!r}"
    return f"choose from {', '.join(known[:shown])}{', ...' if len(known) > shown else ''}"


def _validate(config: Config) -> None:
    validator = jsonschema.Draft202012Validator(read_yaml(ROOT / "workflow/schemas/config.schema.yaml"))
    # A misspelt key also makes a required one absent; the misspelling is the cause.
    errors = sorted(validator.iter_errors(config), key=lambda error: error.validator != "additionalProperties")
    if not errors:
        return
    error = errors[0]
    place = ".".join(map(str, error.absolute_path)) or "the top level"
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        key = next(str(key) for key in error.instance if key not in known)
        raise InputError(f"Unknown config key {key!r} in {place}; {suggest(key, known)}.")
    problem, fix = error.message, "see docs/configuration.md"
    if error.validator == "anyOf":
        problem = "it needs " + ", or ".join(" and ".join(option["required"]) for option in error.validator_value)
    elif error.validator == "pattern":
        fix = "names take letters, digits, _ and - only"
    elif isinstance(error.instance, bool | int) and "string" in str(error.validator_value):
        fix = "put it in quotes, as YAML reads yes, no and digits as other types"
    raise InputError(f"Bad config value in {place}: {problem}; {fix}.")
