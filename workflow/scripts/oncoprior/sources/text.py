"""Any text file or workbook, compressed or not, as a stream of UTF-8 lines."""

import bz2
import csv
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import pyarrow as pa

from oncoprior.errors import InputError
from oncoprior.sources.workbook import sheet_text, split_sheet
from oncoprior.storage import PathLike

_SAMPLE_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference
_NOT_DATA = {
    "version https://git-lfs": "a Git LFS pointer",
    "<!doctype html": "a web page",
    "<html": "a web page",
    "<?xml": "an XML document",
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, csv.Error, pa.ArrowException)


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Turn the ways in which a file can be absent or damaged into one line for the user."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder; name a file in it.")
    if not split_sheet(path)[0].is_file():
        raise InputError(f"There is no file {path}; check the path.")
    try:
        yield
    except (UnicodeError, *_DAMAGE) as error:
        cause = " ".join(str(error).split())[:160]
        raise InputError(f"{path} cannot be read ({cause}); fetch it again, or save it as UTF-8 CSV.") from error


def magic(path: PathLike) -> bytes:
    with reading(path), split_sheet(path)[0].open("rb") as file:
        return file.read(8)


@contextmanager
def open_utf8(path: PathLike) -> Iterator[io.BufferedReader]:
    with reading(path), ExitStack() as stack:
        raw: Any = stack.enter_context(_unpack(Path(path), stack))
        stream = io.BufferedReader(raw, _SAMPLE_BYTES)
        sample = stream.peek(_SAMPLE_BYTES)
        # A full sample may end inside a character.
        whole = sample if len(sample) < _SAMPLE_BYTES or b"\0" in sample else sample.rstrip(bytes(range(128, 256)))
        readings = charset_normalizer.from_bytes(whole, cp_isolation=_ENCODINGS, threshold=1.0)
        text = min(readings, key=lambda text: _ENCODINGS.index(text.encoding), default=None)
        if text is None or "\0" in str(text):
            raise InputError(f"{path} is not a text file, workbook or Parquet table; save it as CSV or TSV.")
        opening = str(text).lstrip()[:30].lower()
        for start, what in _NOT_DATA.items():
            if opening.startswith(start):
                raise InputError(f"{path} is {what}, not the data; download the file itself.")
        if text.encoding == "utf_8":
            stream.read(3 * text.bom)
            yield stream
        else:
            yield io.BufferedReader(pa.transcoding_input_stream(pa.PythonFile(stream, "r"), text.encoding, "utf8"))


@contextmanager
def open_lines(path: PathLike) -> Iterator[IO[str]]:
    with open_utf8(path) as stream:
        yield io.TextIOWrapper(stream, "utf-8")


def sheet_names(path: PathLike) -> tuple[str, ...]:
    """Of a workbook, the sheet that is read and then the others. Any other file has none."""
    file, sheet = split_sheet(path)
    if magic(file).startswith(b"PK\x03\x04"):
        with reading(file), zipfile.ZipFile(file) as archive:
            is_workbook = not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    else:
        is_workbook = magic(file).startswith(b"\xd0\xcf\x11\xe0")
    if sheet and not is_workbook:
        raise InputError(f"{file} is not a workbook, so it has no sheet {sheet!r}; leave out #{sheet}.")
    return sheet_text(file.read_bytes(), file, sheet)[1] if is_workbook else ()


def _unpack(path: Path, stack: ExitStack) -> IO[bytes]:
    if sheet_names(path):
        file, sheet = split_sheet(path)
        return io.BytesIO(sheet_text(file.read_bytes(), file, sheet)[0])
    start = magic(path)
    if start.startswith(b"\x1f\x8b"):
        return pa.input_stream(path, compression="gzip")
    if start.startswith(b"BZh"):
        return bz2.open(path)
    if start.startswith(b"\xfd7zXZ"):
        return lzma.open(path)
    if not start.startswith(b"PK\x03\x04"):
        return path.open("rb")
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
    if len(members) != 1:
        raise InputError(f"{path} holds {len(members)} files ({', '.join(members[:3])}); unpack it and give one.")
    try:
        return archive.open(members[0])
    except RuntimeError as error:  # a password, or a compression method that zipfile lacks
        raise InputError(f"{path} cannot be unpacked ({error}); unpack it yourself and give the file.") from error
