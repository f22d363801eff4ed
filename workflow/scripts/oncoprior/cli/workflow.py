"""Starts Snakemake on the workflow that came with this package."""

import os
import re
import sys
from itertools import chain, pairwise
from pathlib import Path

from oncoprior.config import ROOT, read_yaml
from oncoprior.runtime.interrupts import hold_interrupts

_SETTINGS = {"--config": "--config", "-C": "--config", "--configfile": "--configfile", "--configfiles": "--configfile"}
_TAKES_FOLDER = re.compile(r"-d|--[\w-]*(profile|dir|directory|prefix)")


def run_workflow(arguments: list[str], study: str | None = None) -> None:
    """Later flags override the ones set here."""
    directory, arguments = split_folder(arguments)
    options = ["--logger", "oncoprior", *_default_flags(), *directory]
    if not any(argument.startswith("--profile") for argument in arguments):
        options += ["--cores", "all"]
    if study:
        options += ["--configfile", str(ROOT / f"resources/studies/{study}.yaml")]
    # The last option takes one value, so that a target after it is not read as another.
    words = [*options, "--snakefile", str(ROOT / "Snakefile"), *arguments]
    words = [_profile(word) if flag == "--profile" else word for flag, word in pairwise(["", *words])]
    hold_interrupts()
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *join_settings(words)])


def split_folder(words: list[str]) -> tuple[list[str], list[str]]:
    """The flag for the study's folder, if a word names one, and the other words.

    Snakemake knows a result only by its path from that folder, whereas a shell completes it from the current one.
    """
    for position, (before, word) in enumerate(pairwise(["", *words])):
        # A profile's folder holds a config.yaml too.
        if not _TAKES_FOLDER.fullmatch(before) and os.access(Path(word, "config.yaml"), os.F_OK):
            others = words[:position] + words[position + 1 :]
            return ["--directory", word], [_from_folder(other, word) for other in others]
    return [], words


def _from_folder(word: str, folder: str) -> str:
    is_result = Path(word).absolute().is_relative_to(Path(folder, "results").absolute())
    return os.path.relpath(word, folder) if is_result and os.sep in word else word


def join_settings(words: list[str]) -> list[str]:
    """Join repeats of --config and of --configfile, of which Snakemake would keep only the last."""
    others: list[str] = []
    joined: dict[str, list[str]] = {}
    collecting = others
    for word in words:
        flag, _, attached = word.partition("=")
        if name := _SETTINGS.get(flag):
            collecting = joined.setdefault(name, [name])
            collecting += filter(None, [attached])
        else:
            collecting = others if word.startswith("-") else collecting
            collecting.append(word)
    return [*chain.from_iterable(joined.values()), *others]


def _default_flags() -> list[str]:
    """The workflow's default profile as flags, which Snakemake takes without announcing them."""
    flags = ["--workflow-profile", "none"]
    for key, value in read_yaml(ROOT / "profiles/default/config.yaml").items():
        flags += [f"--{key}", *([] if value is True else value if isinstance(value, list) else [value])]
    return flags


def _profile(name: str) -> str:
    """`slurm` and `cluster` name the profiles that came with the workflow, unless the user has one of that name."""
    bundled, own = ROOT / "profiles" / name, (Path(name), Path.home() / ".config/snakemake" / name)
    return str(bundled) if bundled.is_dir() and not any(folder.is_dir() for folder in own) else name
