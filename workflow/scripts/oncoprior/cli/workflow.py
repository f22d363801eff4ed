"""Starts Snakemake on the workflow that came with this package."""

import os
import re
import sys
from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path

from oncoprior.config import ROOT, read_yaml
from oncoprior.errors import InputError
from oncoprior.runtime.interrupts import hold_interrupts

_TAKES_FOLDER = re.compile(r"-d|--[\w-]*(profile|dir|directory|prefix)")
_LONG = {"-c": "--cores", "-d": "--directory", "-j": "--jobs", "-O": "--omit-from", "-R": "--forcerun", "-U": "--until"}


def run_workflow(arguments: list[str], study: str | None = None) -> None:
    words = snakemake_words(arguments, study)
    hold_interrupts()
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *words])


def snakemake_words(arguments: list[str], study: str | None = None) -> list[str]:
    """Snakemake's command line. The user's flags come last, and so override the ones set here."""
    # Snakemake keeps only the last --config and --configfile, which would silently drop the demo's or a Makefile's.
    parser = ArgumentParser("oncoprior", add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend")
    files = [str(ROOT / f"resources/studies/{study}.yaml")] if study else []
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=files)
    parser.add_argument("--profile", type=_profile, action="append", default=[])
    directory, arguments = split_folder(arguments)
    own, others = parser.parse_known_args(arguments)
    _refuse_repeats([*directory, *others])

    words = ["--config", *own.config] if own.config else []
    words += ["--configfile", *own.configfile] if own.configfile else []
    words += ["--logger", "oncoprior", *_default_flags()]
    words += [f"--profile={profile}" for profile in own.profile] or ["--cores", "all"]
    # The last option takes one value, so that a target after it is not read as another.
    return [*words, "--snakefile", str(ROOT / "Snakefile"), *directory, *others]


def _refuse_repeats(words: list[str]) -> None:
    """Of a flag that is given values twice, Snakemake keeps the last."""
    with_values = [word for word, after in pairwise([*words, "-"]) if "=" in word or not after.startswith("-")]
    flags = [_LONG.get(flag := word.partition("=")[0], flag) for word in with_values if word.startswith("-")]
    if repeated := [flag for flag in flags if flags.count(flag) > 1]:
        raise InputError(f"{repeated[0]} is given more than once; give it once, with any further values after it.")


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


def _default_flags() -> list[str]:
    """The workflow's default profile as flags, which Snakemake takes without announcing them."""
    flags = ["--workflow-profile", "none"]
    for key, value in read_yaml(ROOT / "profiles/default/config.yaml").items():
        flags += [f"--{key}", *([] if value is True else value if isinstance(value, list) else [value])]
    return flags


def _profile(name: str) -> str:
    """`slurm` and `cluster` name the profiles that came with the workflow, unless the user has one of that name."""
    own = os.path.expanduser(f"~/.config/snakemake/{name}")  # noqa: PTH111 (pathlib's raises where there is no home)
    bundled = ROOT / "profiles" / name
    return str(bundled) if bundled.is_dir() and not Path(name).is_dir() and not os.access(own, os.F_OK) else name
