"""The saved form of a model: one safetensors file with a JSON header and a checksum, and no pickle."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from oncoprior import __version__
from oncoprior.errors import InputError
from oncoprior.storage import PathLike, atomic, check_version

State = dict[str, Any]

MODEL_FORMAT = 2

# safetensors allows 100 MB, with quotes escaped. The header of a very wide table's model is stored as an array.
_LONGEST_HEADER, _HEADER_KEY = 50_000_000, "header"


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
            "format_version": MODEL_FORMAT,
            "written_by": __version__,
            "details": details,
            "model": self._flatten(arrays),
        }
        # Inside the one entry, since safetensors writes several in no fixed order.
        text = json.dumps(header | {"sha256": _checksum(header, arrays)}, default=_plain)
        if len(text) > _LONGEST_HEADER:
            arrays[_HEADER_KEY] = np.frombuffer(text.encode(), np.uint8)
            text = json.dumps({"format_version": MODEL_FORMAT})
        with atomic(path) as scratch:
            scratch.write_bytes(save(arrays, {"oncoprior": text}))

    @classmethod
    def read(cls, path: PathLike) -> tuple[Self, dict[str, Any], int]:
        """The model as it was written, the details that were saved with it, and the version of its format."""
        try:
            with safe_open(path, "numpy") as file:
                header = json.loads((file.metadata() or {})["oncoprior"])
                arrays = {key: file.get_tensor(key) for key in file.offset_keys()}
            if _HEADER_KEY in arrays:
                header = json.loads(arrays.pop(_HEADER_KEY).tobytes())
            version, written = header["format_version"], header.pop("sha256", None)
            intact = written == _checksum(header, arrays) or (version == 1 and written is None)
            if version > MODEL_FORMAT and not intact:
                raise damaged(path, f"or else from a newer oncoprior, of format version {version}")
            if not intact:
                raise damaged(path, "its content does not match its checksum")
            check_version(version, path, MODEL_FORMAT)
            return cls._unflatten(header["model"], arrays), header["details"], version
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Cannot open {path} as a model ({error}); give a study's model.safetensors.") from error
        except (SafetensorError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"Cannot open {path} as a model: it is damaged, or another kind of file; "
                "give a whole copy of a study's model.safetensors."
            ) from error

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
    def _unflatten(cls, node: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        state = node["values"] | {name: arrays[key] for name, key in node["arrays"].items()}
        members = {name: cls._unflatten(member, arrays) for name, member in node["members"].items()}
        return cls(node["kind"], node["settings"], node["classes"], node["features"], state, dict(members))


def damaged(path: PathLike, sign: str) -> InputError:
    return InputError(f"{path} is damaged ({sign}); copy it again from where it was made, or train the model anew.")


def _checksum(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> str:
    layout = [(key, array.dtype.str, array.shape) for key, array in sorted(arrays.items())]
    digest = hashlib.sha256(json.dumps([header, layout], default=_plain).encode())
    for key, *_ in layout:
        digest.update(arrays[key].reshape(-1).data)
    return digest.hexdigest()


def _plain(value: np.generic) -> Any:
    """A grid search over a NumPy array leaves NumPy's numbers among the settings."""
    return value.item()
