"""A fingerprint of the code behind a stage. Snakemake watches scripts, but not the modules that they import."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from oncoprior.config import ROOT

SCRIPTS = ROOT / "workflow/scripts"
_PACKAGE = Path(__file__).resolve().parents[1]
# Adding a model type, rewording a config error or running jobs another way changes no result.
_IGNORED = ("oncoprior.study", "oncoprior.runtime", "oncoprior.models.spec")
_ASSET_SUFFIXES = (".html", ".j2", ".jinja", ".css", ".js", ".mplstyle", ".tsv", ".yaml", ".txt")


@cache
def fingerprint(script: str, *modules: str) -> str:
    """A hash of a script, of `modules` and of all that they import from this package, comments and layout aside.

    Templates and other files in those modules' subpackages count too.
    A name that ends in `.*` stands for a whole subpackage, whose modules are loaded by name.
    """
    own, imported = _inspect(SCRIPTS / script)
    waiting = [module for name in [*imported, *modules] for module in _expand(name)]
    digests: dict[str, str] = {}
    while waiting:
        if (module := waiting.pop()) not in digests and not module.startswith(_IGNORED) and _file(module).exists():
            digests[module], imported = _inspect(_file(module))
            waiting += imported
    for folder in {_file(module).parent for module in digests} - {_PACKAGE}:
        digests |= _assets(folder)
    return hashlib.sha256(repr([own, *sorted(digests.items())]).encode()).hexdigest()[:12]


def _file(module: str) -> Path:
    return _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


def _expand(name: str) -> list[str]:
    if not name.endswith(".*"):
        return [name]
    return [name[:-1] + path.stem for path in _file(name[:-2]).with_suffix("").glob("*.py")]


@cache
def _assets(folder: Path) -> dict[str, str]:
    files = (path for path in folder.rglob("*") if path.suffix in _ASSET_SUFFIXES and not path.name.startswith("."))
    return {path.relative_to(_PACKAGE).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


@cache
def _inspect(file: Path) -> tuple[str, list[str]]:
    tree = ast.parse(file.read_bytes())
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            imported += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
    digest = hashlib.sha256(ast.unparse(tree).encode()).hexdigest()
    return digest, [name for name in imported if name.startswith("oncoprior.")]
