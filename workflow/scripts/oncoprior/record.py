"""What a study's results were made from. It lies among them, so that it goes wherever they are copied."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from oncoprior.config import read_yaml
from oncoprior.errors import InputError
from oncoprior.sources.formats.files import case_list, folder_files, gdc_sheets, matrices_beside, meta_file

# A file written twice within one tick of the file system's clock keeps its times.
_TICK_SECONDS = 2


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def signature(path: str | Path) -> list[int] | None:
    """What changes whenever a file is written or replaced, even by an older one of the same size."""
    with suppress(OSError):
        status = Path(path).stat()
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
    return None


def settings_digest(path: Path) -> str | None:
    """Comments and layout aside."""
    return digest(read_yaml(path)) if path.is_file() else None


class Record:
    def __init__(self, results: str | Path) -> None:
        self._prefix = f"{results}/"
        self._file, self._memory = Path(results, ".record.json"), Path(results, ".hashes.json")
        stored = _read(self._file)
        self.is_new = not stored
        # By result: a digest of the settings, code and inputs of the job that made it, or that is about to.
        self.keys: dict[str, str] = {self._prefix + name: key for name, key in stored.get("keys", {}).items()}
        # By key and result: its SHA-256 when first seen, which shows that it was changed later.
        self.first: dict[str, str] = stored.get("first", {})
        # By target: the SHA-256 of each source behind it.
        self.sources: dict[str, dict[str, str]] = stored.get("sources", {})
        self.configs: dict[str, str | None] = stored.get("configs", {})
        self._hashes: dict[str, list[Any]] = _read(self._memory)

    def sha256(self, file: str, folder: Path = Path()) -> str | None:
        """None unless it is a file. It is read only if its signature has changed."""
        path, known = folder / file, self._hashes.get(file)
        if not (found := signature(path)) or not path.is_file():
            return None
        if known and known[0] == found:
            return known[1]
        with path.open("rb") as content:
            sha = hashlib.file_digest(content, "sha256").hexdigest()
        if time.time() - found[2] / 1e9 > _TICK_SECONDS:
            self._hashes[file] = [found, sha]
        return sha

    def source_sha256(self, source: str, folder: Path = Path()) -> str | None:
        """As `sha256`, for a file or a folder, with the files that its reader finds beside it."""
        path = folder / source
        if path.is_dir():
            files = [*folder_files(path), *gdc_sheets(path)]
        elif beside := [*case_list(path), *meta_file(path), *(matrices_beside(path) if path.suffix == ".cls" else ())]:
            files = [path, *beside]
        else:
            return self.sha256(source, folder)
        hashes = {os.path.relpath(file, path): self.sha256(os.path.relpath(file, folder), folder) for file in files}
        return hashlib.sha256(json.dumps(hashes).encode()).hexdigest() if path.exists() else None

    def redate(self, file: str, moment: int) -> None:
        known = self._hashes.get(file)
        is_known = known and known[0] == signature(file)
        os.utime(file, ns=(moment, moment))
        if known and is_known:
            known[0] = signature(file)

    def save(self) -> None:
        keys = {file.removeprefix(self._prefix): key for file, key in self.keys.items()}
        _write(self._file, {"keys": keys, "first": self.first, "sources": self.sources, "configs": self.configs})
        self.save_hashes()

    def save_hashes(self) -> None:
        with suppress(OSError):
            _write(self._memory, {file: known for file, known in self._hashes.items() if Path(file).exists()})


def require_current(result: Path, results: Path, folder: Path) -> None:
    """Refuse a result of the study in `folder` if its config or sources have changed since the last run.

    A file that is gone has not changed: studies are copied to machines that lack the cohort.
    """
    record, name = Record(results), result.relative_to(folder).as_posix()
    if record.is_new and not (folder / "config.yaml").exists():
        return  # There is nothing for it to be behind.
    if name not in record.sources:
        cause = "there is no record of what it was made from"
    elif changed := [
        *(file for file, was in record.configs.items() if settings_digest(folder / file) not in (was, None)),
        *(file for file, was in record.sources[name].items() if record.source_sha256(file, folder) not in (was, None)),
    ]:
        cause = f"{folder / changed[0]} has changed since the study last ran"
    else:
        return
    raise InputError(f"{result} may be outdated: {cause}; run the study again, or name that file to use it as it is.")


def _read(path: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):
        return json.loads(path.read_bytes())
    return {}


def _write(path: Path, content: object) -> None:
    text = json.dumps(content).encode()
    if not path.exists() or path.read_bytes() != text:
        scratch = path.with_suffix(f".{os.getpid()}")
        try:
            scratch.write_bytes(text)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
