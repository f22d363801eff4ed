"""Fetch a source into the cache. Only a whole, checked file ever has the target's name."""

import logging
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from filelock import FileLock
from tqdm import tqdm

from oncoprior.errors import InputError
from oncoprior.sources.download_content import HEAD_BYTES, BadContent, check_head, read_head, unpack
from oncoprior.sources.http import Session, describe, host
from oncoprior.storage import sha256

Source = dict[str, Any]

_CUT_ATTEMPTS = 3
_CHUNK_BYTES = 1 << 18
_LFS_PATH = "/objects/batch"
_LFS_TYPE = "application/vnd.git-lfs+json"
_log = logging.getLogger(__name__)


def fetch(name: str, source: Source, target: Path) -> None:
    """Download `source` (an entry of resources/sources.yaml) to `target`, or check the file that is already there."""
    target = Path(target)
    try:
        # A file that is already there needs no lock, so a cache may be read-only.
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(_beside(target, "lock")):
                if not target.exists():
                    _download(name, source, target)
                    return
        check_head(read_head(target))
        _check_hash(source, target, sha256(target))
    except BadContent as problem:
        raise InputError(f"{target} is not the source {name}: {problem}. Delete it to download it again.") from None
    except OSError as error:
        raise InputError(
            f"Cannot cache {name} at {target}: {error.strerror}. Use a folder with room and access."
        ) from None


def probe(source: Source) -> list[tuple[str, str]]:
    """Each URL with "ok" or what is wrong with it, judged from its first bytes."""
    verdicts = []
    with Session(retries=0) as session:
        for url in source["urls"]:
            try:
                with _open(session, url, source) as response:
                    check_head(next(response.iter_content(HEAD_BYTES), b""))
                verdicts.append((url, "ok"))
            except (BadContent, requests.RequestException) as problem:
                verdicts.append((url, _reason(problem)))
    return verdicts


def _download(name: str, source: Source, target: Path) -> None:
    # Under the lock these names are ours alone, and a rerun overwrites what a killed run left.
    served, unpacked = _beside(target, "served"), _beside(target, "unpacked")
    failures = []
    with Session() as session:
        for url in source["urls"]:
            try:
                _stream(session, url, source, served, name)
                unpack(served, unpacked, source.get("member"), keep_gzip=target.suffix == ".gz")
                digest = sha256(unpacked)
                _check_hash(source, target, digest)
                served.write_text(f"{digest}  {target.name}\n", encoding="utf-8")
                served.replace(_record(target))
                unpacked.replace(target)
                _log.info("%s: %s from %s, SHA-256 %s", name, target.name, host(url), digest)
                return
            except (BadContent, requests.RequestException) as problem:
                failures.append(f"{host(url)}: {_reason(problem)}")
                _log.info("%s: %s", name, failures[-1])
            finally:
                served.unlink(missing_ok=True)
                unpacked.unlink(missing_ok=True)
    message = (
        f"Could not download {name} ({'; '.join(failures)}). Get {target.name} on another machine and put it at "
        f"{target.absolute()}, or run `make demo`, which needs no network. {source.get('advice', '')}"
    )
    raise InputError(message.strip())


def _stream(session: Session, url: str, source: Source, path: Path, name: str) -> None:
    # urllib3's retries end once the headers have come, so a body that breaks off is retried here.
    for _ in range(_CUT_ATTEMPTS):
        with _open(session, url, source) as response:
            size = int(response.headers.get("Content-Length", 0)) or None
            chunks = response.raw.stream(_CHUNK_BYTES, decode_content=not _is_gzip(url))
            last = b""
            try:
                with path.open("wb") as file, tqdm(desc=name, total=size, unit="B", unit_scale=True, delay=2) as bar:
                    for last in chunks:
                        file.write(last)
                        bar.update(response.raw.tell() - bar.n if size else len(last))
            except urllib3.exceptions.HTTPError:
                continue
            # With no stated length, a cut looks like the end. Archives have their own check; text ends its last line.
            framed = response.raw.chunked or "Content-Length" in response.headers
            if framed or last.endswith(b"\n") or _is_gzip(url) or "member" in source or _is_pinned(source):
                return
    raise BadContent(f"the connection was cut or stalled {_CUT_ATTEMPTS} times")


def _open(session: Session, url: str, source: Source) -> requests.Response:
    # Some servers label a .gz file as gzip-encoded in transit. Its hash is that of the compressed bytes.
    headers = {"Accept-Encoding": "identity"} if _is_gzip(url) else {}
    if url.endswith(_LFS_PATH):
        url, headers = _lfs_link(session, url, source)
    return session.ask("GET", url, headers=headers, stream=True)


def _lfs_link(session: Session, url: str, source: Source) -> tuple[str, dict[str, str]]:
    """Trade a hash and a size for a short-lived link, by Git LFS's batch protocol."""
    if not source.keys() >= {"sha256", "size"}:
        raise BadContent("a Git LFS address needs the source's sha256 and size")
    wanted = {"oid": source["sha256"], "size": source["size"]}
    body = {"operation": "download", "transfers": ["basic"], "objects": [wanted]}
    reply = session.ask("POST", url, json=body, headers={"Accept": _LFS_TYPE, "Content-Type": _LFS_TYPE}).json()
    try:
        action = reply["objects"][0]["actions"]["download"]
        return action["href"], action.get("header", {})
    except (LookupError, TypeError):
        raise BadContent("Git LFS gave no link for the file") from None


def _check_hash(source: Source, target: Path, digest: str) -> None:
    listed, record = source.get("sha256", "").lower(), _record(target)
    if digest == listed:
        return
    if _is_pinned(source):
        raise BadContent(f"SHA-256 {digest} differs from the listed {listed}; to accept it, change the source's sha256")
    if record.exists() and not record.read_text(encoding="utf-8").startswith(digest):
        raise BadContent(f"its SHA-256 differs from that of the first download; to accept it, delete {record}")
    if listed:
        _log.warning("%s has SHA-256 %s, not the listed %s; it may be another release.", target.name, digest, listed)


def _is_pinned(source: Source) -> bool:
    return "sha256" in source and source.get("strict", True)


def _record(target: Path) -> Path:
    return target.with_name(f"{target.name}.sha256")


def _beside(target: Path, role: str) -> Path:
    return target.with_name(f".{target.name}.{role}")


def _is_gzip(url: str) -> bool:
    return urlsplit(url).path.endswith(".gz")


def _reason(problem: BadContent | requests.RequestException) -> str:
    return str(problem) if isinstance(problem, BadContent) else describe(problem)
