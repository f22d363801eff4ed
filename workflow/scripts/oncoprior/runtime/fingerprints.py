"""A fingerprint of the code behind a job. Snakemake watches scripts, but not the modules that they import."""

import ast
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from oncoprior.cohort.targets import TARGETS
from oncoprior.config import ROOT
from oncoprior.models.spec import ModelSpec

SCRIPTS = ROOT / "workflow/scripts"
_PACKAGE = Path(__file__).resolve().parents[1]
_ASSET_SUFFIXES = (".html", ".j2", ".jinja", ".css", ".js", ".mplstyle", ".tsv", ".yaml", ".txt")
# No fit reads a specification's prose, and what it implies reaches a job among its settings.
_NOT_IN_FITS = ("description", "attribution", "null_advice", "implied")


@cache
def fingerprint(
    script: str,
    *modules: str,
    specs: tuple[ModelSpec, ...] = (),
    targets: tuple[str, ...] = (),
    unused: tuple[str, ...] = (),
) -> str:
    """A hash of a script and all that it imports from this package, comments and layout aside.

    What a job loads by name counts too: `modules`, the models of `specs`, and the parts of `targets` that it asks for.
    `unused` has the prefixes of modules that the script imports for other jobs only.
    """
    if specs:
        # Of all the types of model, only the job's own count.
        modules, unused = (*modules, *(spec.module for spec in specs)), (*unused, "oncoprior.models.specs")
    found = modules_behind(script, modules, targets, unused)
    digests = {module: _read(_file(module)).digest for module in found} | {script: _read(SCRIPTS / script).digest}
    for folder in {_file(module).parent for module in found} - {_PACKAGE}:
        digests |= _assets(folder)
    facts = [[getattr(spec, field.name) for field in fields(spec) if field.name not in _NOT_IN_FITS] for spec in specs]
    return hashlib.sha256(repr([sorted(digests.items()), facts]).encode()).hexdigest()[:12]


def modules_behind(
    script: str, modules: tuple[str, ...], targets: tuple[str, ...], unused: tuple[str, ...]
) -> set[str]:
    # How a job is run changes no result.
    skipped, found = ("oncoprior.runtime.job", *unused), set()
    waiting = [*_read(SCRIPTS / script).imports, *modules]
    while waiting:
        if (module := _defining_module(waiting.pop())) and module not in found and not module.startswith(skipped):
            found.add(module)
            code = _read(_file(module))
            waiting += [*code.imports, *(part for target in targets for part in TARGETS[target].modules(*code.slots))]
    return found


@cache
def _defining_module(name: str) -> str | None:
    """For the dotted name of a module or of something in one. None for other packages, and for our version number."""
    if not name.startswith("oncoprior."):
        return None
    if _file(name).exists():
        return name
    module, _, attribute = name.rpartition(".")
    # A module that only hands a name on brings in nothing of its own.
    origin = _read(_file(module)).borrowed.get(attribute) if _file(module).exists() else None
    return _defining_module(origin or module)


def _file(module: str) -> Path:
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if (path / "__init__.py").exists() else path.with_suffix(".py")


@dataclass
class _Code:
    digest: str
    imports: list[str]
    borrowed: dict[str, str]  # the origin of each name that it imports at its top
    slots: list[str]  # the parts of a target that it defines


@cache
def _read(file: Path) -> _Code:
    tree = ast.parse(file.read_bytes())
    bodies = [node.body for node in tree.body if isinstance(node, ast.ClassDef)]
    return _Code(
        hashlib.sha256(ast.unparse(tree).encode()).hexdigest(),
        [origin for node in ast.walk(tree) for _, origin in _imported(node)],
        dict(pair for node in tree.body for pair in _imported(node)),
        [slot for body in bodies for node in body for slot in _slot(node)],
    )


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from ((alias.asname or alias.name, prefix + alias.name) for alias in node.names)


def _slot(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Assign(targets=[ast.Name(id="slot")], value=ast.Constant(value=str(slot))):
            yield slot


@cache
def _assets(folder: Path) -> dict[str, str]:
    """Templates and other files of a subpackage."""
    files = (path for path in folder.rglob("*") if path.suffix in _ASSET_SUFFIXES and not path.name.startswith("."))
    return {path.relative_to(_PACKAGE).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
