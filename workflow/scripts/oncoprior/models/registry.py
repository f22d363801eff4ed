"""Models by name, and from files."""

import inspect
from importlib import import_module
from typing import Any

from oncoprior.errors import InputError
from oncoprior.models import format_1
from oncoprior.models.archive import Archive, damaged
from oncoprior.models.base import Model
from oncoprior.models.spec import ModelSpec, refuse_renamed
from oncoprior.models.specs import model_spec, saved_spec
from oncoprior.storage import PathLike


def model_class(model_type: str) -> type[Model]:
    return _class_of(model_spec(model_type))


def _class_of(spec: ModelSpec) -> type[Model]:
    return getattr(import_module(spec.module), spec.class_name)


def make_model(model_type: str, **settings: Any) -> Model:
    refuse_renamed(model_type, settings)
    cls = model_class(model_type)
    known = inspect.signature(cls).parameters
    if unknown := sorted(set(settings) - set(known)):
        raise InputError(f"{model_type} has no setting {unknown[0]!r}; its settings are {', '.join(known)}.")
    model = cls(**settings)
    model.check_settings()
    return model


def from_archive(archive: Archive) -> Model:
    cls = _class_of(saved_spec(archive.kind))
    members = {name: from_archive(member) for name, member in archive.members.items()}
    return cls.from_archive(archive, members)


def read_model(path: PathLike) -> tuple[Model, dict[str, Any]]:
    """A saved model, and the details that were saved with it."""
    archive, details, version = Archive.read(path)
    if version > 1:
        return from_archive(archive), details
    try:
        return from_archive(format_1.upgrade(archive, path)), details
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RuntimeError) as error:
        raise damaged(path, "its parts do not fit together") from error


def load_model(path: PathLike) -> Model:
    return read_model(path)[0]
