"""The saved form of a model: one safetensors file with a JSON header, and no pickle."""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from oncoprior import __version__
from oncoprior.errors import InputError
from oncoprior.storage import FORMAT_VERSION, PathLike, atomic, check_version

State = dict[str, Any]


@dataclass(frozen=True)
class Archive:
    kind: str
    settings: dict[str, Any]
    classes: list[Any]
    features: list[str]
    state: State
    members: dict[str, "Archive"]

    def write(self, path: PathLike, details: dict[str, Any]) -> None:
        arrays: dict[str, np.ndarray] = {}
        header = {
            "format_version": FORMAT_VERSION,
            "written_by": __version__,
            "details": details,
            "model": self._flatten(arrays),
        }
        with atomic(path) as scratch:
            scratch.write_bytes(save(arrays, {"oncoprior": json.dumps(header)}))

    @classmethod
    def read(cls, path: PathLike) -> tuple[Self, dict[str, Any]]:
        """The model, and the details that were saved with it."""
        try:
            with safe_open(path, "numpy") as file:
                header = json.loads((file.metadata() or {})["oncoprior"])
                check_version(header["format_version"], path)
                return cls._unflatten(header["model"], file), header["details"]
        except (SafetensorError, OSError, KeyError) as error:
            raise InputError(f"Cannot open {path} as a model ({error}); give a study's model.safetensors.") from error

    def _flatten(self, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
        """The JSON part. Arrays move to `arrays`, and leave their keys there behind."""
        values, keys = {}, {}
        for name, value in self.state.items():
            if isinstance(value, np.ndarray):
                keys[name] = f"{len(arrays)}.{name}"
                arrays[keys[name]] = np.asarray(value, order="C")
            else:
                values[name] = value
        return {
            "kind": self.kind,
            "settings": self.settings,
            "classes": self.classes,
            "features": self.features,
            "values": values,
            "arrays": keys,
            "members": {name: member._flatten(arrays) for name, member in self.members.items()},
        }

    @classmethod
    def _unflatten(cls, node: dict[str, Any], file: Any) -> Self:
        state = node["values"] | {name: file.get_tensor(key) for name, key in node["arrays"].items()}
        members = {name: cls._unflatten(member, file) for name, member in node["members"].items()}
        return cls(node["kind"], node["settings"], node["classes"], node["features"], state, dict(members))
