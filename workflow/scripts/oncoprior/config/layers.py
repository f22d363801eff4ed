"""A user's settings, merged over the defaults and checked."""

from pathlib import Path
from typing import Any

import yaml

from oncoprior.config.names import lookup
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
    # Jobs import this package for its paths and suggestions, and need not pay for building the types.
    from oncoprior.config.validation import validate

    own = folder / "config.yaml"
    if own.exists() and not own.samefile(ROOT / "config.yaml"):
        overrides = merge(read_yaml(own), overrides)
    config = _defaults(overrides)
    own_sources = overrides.get("sources")
    for name, source in own_sources.items() if isinstance(own_sources, dict) else ():
        # A mirror keeps the listed hash and release. Another file must not inherit them.
        known = config["sources"].get(name)
        if isinstance(source, dict) and isinstance(known, dict) and source.get("file") not in (None, known.get("file")):
            del config["sources"][name]
    config = merge(config, overrides)
    validate(config)
    return config


def changes(config: Config) -> Config:
    """What a resolved config has that the defaults and its preset have not, which is what its user chose."""
    return _difference(config, _defaults(config))


def _difference(config: Config, base: Config) -> Config:
    return {
        key: _difference(value, base[key]) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in config.items()
        if key not in base or value != base[key]
    }


def _defaults(overrides: Config) -> Config:
    config = merge(read_yaml(ROOT / "resources/sources.yaml"), read_yaml(ROOT / "config.yaml"))
    if "run" in overrides:
        config["run_external"] = []
    if preset := overrides.get("preset", config["preset"]):
        presets = {path.stem: path for path in (ROOT / "resources/presets").glob("*.yaml")}
        config = merge(config, read_yaml(lookup(presets, str(preset), "preset")))
    return config
