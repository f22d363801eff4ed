"""Get the wanted file out of what a server sent, and refuse what is not data."""

import gzip
import shutil
import tarfile
import zipfile
import zlib
from codecs import BOM_UTF8
from pathlib import Path, PurePosixPath

HEAD_BYTES = 512
_CHUNK_BYTES = 1 << 20
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_LISTED_MEMBERS = 30


class BadContent(Exception):
    """Why one URL's answer cannot be used, in a few words."""


def read_head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def check_head(head: bytes) -> None:
    start = head.removeprefix(BOM_UTF8).lstrip()
    if not start:
        raise BadContent("an empty file")
    if start.startswith((b"<", b"{")):
        raise BadContent("an HTML page or error message in place of the data")
    if start.startswith(b"version https://git-lfs"):
        raise BadContent("a Git LFS pointer in place of the data")


def unpack(served: Path, into: Path, member: str | None, keep_gzip: bool) -> None:
    """Leave the wanted bytes at `into`: an archive's member, or the file itself, compressed only if `keep_gzip`."""
    head = read_head(served)
    try:
        if member and head.startswith(_ZIP):
            with zipfile.ZipFile(served) as archive, into.open("wb") as out:
                shutil.copyfileobj(archive.open(_find(member, archive.namelist())), out, _CHUNK_BYTES)
        elif member and tarfile.is_tarfile(served):
            _untar(served, member, into)
        elif head.startswith(_GZIP) and not keep_gzip:
            with gzip.open(served) as plain, into.open("wb") as out:
                shutil.copyfileobj(plain, out, _CHUNK_BYTES)
        else:
            served.replace(into)
        check_head(read_head(into))
        if keep_gzip:
            with gzip.open(into) as plain:
                check_head(plain.read(HEAD_BYTES))
                while plain.read(_CHUNK_BYTES):  # gzip checks its length and CRC at the end.
                    pass
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile) as error:
        raise BadContent("a damaged or incomplete compressed file") from error


def _untar(served: Path, member: str, into: Path) -> None:
    with tarfile.open(served) as archive, into.open("wb") as out:
        content = archive.extractfile(_find(member, [entry.name for entry in archive if entry.isfile()]))
        assert content is not None
        shutil.copyfileobj(content, out, _CHUNK_BYTES)


def _find(member: str, paths: list[str]) -> str:
    matches = [path for path in paths if PurePosixPath(path).name == member]
    if len(matches) == 1:
        return matches[0]
    names = sorted(matches or (PurePosixPath(path).name for path in paths))
    more = f" and {len(names) - _LISTED_MEMBERS} more" if len(names) > _LISTED_MEMBERS else ""
    found = "several files" if matches else "no file"
    raise BadContent(f"an archive with {found} named {member}; it holds {names[:_LISTED_MEMBERS]}{more}")
