"""From whatever a file calls a gene to its approved symbol."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Self
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncoprior.errors import InputError
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike, read_arrow, write_parquet

ENSEMBL = re.compile(r"(ENS[A-Z]*G\d{6,})(\.\d+)?")
# Between the names in TP53|7157, TP53 (7157), R's TP53..7157. and ENSG00000141510_TP53.
_JOINT = re.compile(r"\||\s*\((?=[^()]+\)$)|\)$|\.\.(?=\d+\.$)|(?<=\d)\.$|(?<=G\d{11})[ _:;-]+|[ _:;-]+(?=ENS\w+$)")
_UNIPROT = re.compile(r"([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(-\d+)?")
_ENTREZ = re.compile(r"X?(\d+)([.,]0+)?")
_BAND = re.compile(r"(\d+|X|Y)(?:([pq])(\d+(?:\.\d+)?|ter)?|cen|\b)")
_MONTH = "(JAN|FEB|MAR|MÄR|MRZ|APR|SEP|OCT|OKT|NOV|DEC|DEZ)[A-Z]{0,6}"
_DATE = re.compile(
    rf"\d\d?[-/. ]+{_MONTH}\.?([-/ ]\d+)?|(MAR|MRZ|SEP|DEC|DEZ)[-/ ]\d\d"
    r"|(\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{2,4})([ T][\d:]+)?"
)


def tidy(name: object) -> str:
    """A name in capitals, without padding or an Ensembl version. A missing name is empty."""
    text = normalize("NFKC", name).strip().upper() if isinstance(name, str) else "" if pd.isna(name) else str(name)
    return ENSEMBL.sub(r"\1", text) if "ENS" in text else text


def is_date(name: str) -> bool:
    """Whether a tidy name is what a spreadsheet makes of MARCH1 or SEPT2."""
    return bool(_DATE.fullmatch(name))


@dataclass(frozen=True, eq=False)
class GeneNames:
    """Look-ups from tidy names to approved symbols. Names that could mean two genes are in none of them."""

    known: dict[str, str] = field(default_factory=dict)  # ids, approved symbols and previous symbols
    aliases: dict[str, str] = field(default_factory=dict)
    locations: dict[str, str] = field(default_factory=dict)
    # A subset must not fall back on a row's symbol when its Entrez id belongs to a gene that was left out.
    other_entrez: frozenset[str] = frozenset()

    @classmethod
    def empty(cls) -> Self:
        return cls()

    @property
    def is_empty(self) -> bool:
        return not self.known and not self.other_entrez

    @property
    def is_complete(self) -> bool:
        """Whether this is a whole genome's table, so that a name which it lacks is probably no gene's."""
        return len(self.locations) > 10_000 and not self.other_entrez

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read HGNC's complete set or cBioPortal's gene table."""
        table = TableFile.open(path)
        positions = {
            "symbol": table.require("symbol", "approved symbol"),
            "entrez": table.require("entrez_id", "NCBI gene ID"),
            "ensembl": table.find("ensembl_gene_id", "ensembl_id"),
            "hgnc": table.find("hgnc_id"),
            "uniprot": table.find("uniprot_ids", "UniProt ID(supplied by UniProt)", "UniProt accession"),
            "previous": table.find("prev_symbol", "previous symbols"),
            "alias": table.find("alias_symbol", "synonyms", "alias symbols"),
            "location": table.find("location", "cytoband", "chromosome"),
            "status": table.find("status"),
        }
        genes = table.frame(positions).reindex(columns=list(positions), fill_value="")
        genes = genes[(genes["symbol"] != "") & ~genes["status"].str.contains("Withdrawn")]
        if not (symbols := genes["symbol"].tolist()):
            raise InputError(f"{path} lists no genes; give HGNC's complete set.")

        def owners(*columns: str) -> dict[str, str]:
            """The gene that each name means, or nothing where it means several."""
            found: dict[str, str] = {}
            for column in columns:
                for symbol, cell in zip(symbols, genes[column].str.upper().tolist(), strict=True):
                    for part in cell.replace(", ", "|").split("|") if cell else ():
                        name = part.strip().removesuffix(".0") if column == "entrez" else part.strip()
                        if found.setdefault(name, symbol) != symbol:
                            found[name] = ""
            return found

        # A bare number is always an Entrez id, even where some gene has it as an alias.
        previous = {name: meant for name, meant in owners("previous").items() if not name.isdigit()}
        claimed = owners("uniprot") | previous | owners("symbol", "entrez", "ensembl", "hgnc")
        known = {name: meant for name, meant in claimed.items() if meant}
        aliases = {name: s for name, s in owners("alias").items() if s and name not in claimed and not name.isdigit()}
        return cls(known, aliases, dict(zip(symbols, genes["location"].tolist(), strict=True)))

    def resolve(self, names: Iterable[Any], entrez: Iterable[Any] | None = None, aliases: bool = True) -> np.ndarray:
        """The approved symbol for each name, or None. Without a gene table, each name is only tidied."""
        tidied = [tidy(name) for name in names]
        if self.is_empty:
            return np.array([name or None for name in tidied], object)
        numbers = [""] * len(tidied) if entrez is None else [tidy(number) for number in entrez]
        found = [self.known.get(number or name) for name, number in zip(tidied, numbers, strict=True)]
        if None in found:
            uses = Counter(chain.from_iterable(_JOINT.split(name) if "ENS" in name else [name] for name in set(tidied)))
            rows = zip(found, tidied, numbers, strict=True)
            found = [symbol or self._search(name, number, uses, aliases) for symbol, name, number in rows]
        return np.array(found, object)

    def harmonise(self, names: Iterable[Any]) -> np.ndarray:
        """As `resolve`, but a gene that the table lacks keeps its own tidied name."""
        names = list(names)
        return np.array([symbol or tidy(name) for symbol, name in zip(self.resolve(names), names, strict=True)], object)

    def _search(self, name: str, entrez: str, uses: Counter[str], aliases: bool) -> str | None:
        parts = [name] if name.isalnum() else _JOINT.split(name)
        # The number in TP53 (2) or CLONE_7157 is no id, and the one in TP53_7157 is.
        if "|" not in name:
            parts = [part for part in parts if len(part) > 2 or not part.isdigit() or part == name]
        head, _, tail = name.rpartition("_")
        if head in self.known and self.known[head] == self.known.get(tail):
            return self.known[head]
        numbers = [match[1] for part in (entrez, *parts) if (match := _ENTREZ.fullmatch(part)) and part[0] != "X"]
        ensembl = [part for part in parts if ENSEMBL.fullmatch(part)]
        proteins = [match[1] for part in parts if (match := _UNIPROT.fullmatch(part))]
        for identifier in numbers + ensembl + proteins:
            if identifier in self.known or identifier in self.other_entrez:
                return self.known.get(identifier)
        # The first part of sp|P04637|P53_HUMAN is no symbol.
        for part in () if proteins and len(parts) == 3 else parts:
            # GISTIC's U6|ENSG... rows are distinct loci that share the name of their family.
            if ensembl and uses[part] > 1:
                continue
            # R writes HLA-A as HLA.A, and 7157 as X7157.
            mangled = part[1:] if _ENTREZ.fullmatch(part) and part[0] == "X" else part.replace(".", "-")
            for spelling in (part, mangled):
                if symbol := self.known.get(spelling) or (self.aliases.get(spelling) if aliases else None):
                    return symbol
        return None

    def subset(self, symbols: Iterable[str]) -> Self:
        """Names for these genes alone, each resolved as the whole table resolves it."""
        kept = set(symbols)
        others = {name for name, symbol in self.known.items() if symbol not in kept and name.isdigit()}
        return type(self)(
            {name: symbol for name, symbol in self.known.items() if symbol in kept},
            {name: symbol for name, symbol in self.aliases.items() if symbol in kept and name not in kept},
            {symbol: location for symbol, location in self.locations.items() if symbol in kept},
            self.other_entrez | others,
        )

    def positions(self) -> pd.DataFrame:
        """Chromosome, arm and band of each gene with a known arm. Bands on the short arm are negative."""
        rows = {}
        for symbol, location in self.locations.items():
            if (match := _BAND.match(location)) and match[2]:
                band = 99.0 if match[3] == "ter" else float(match[3] or 0)
                rows[symbol] = (match[1], match[2], -band if match[2] == "p" else band)
        frame = pd.DataFrame(list(rows.values()), list(rows), ["chromosome", "arm", "band"])
        return frame.rename_axis("symbol")

    def to_json(self) -> dict[str, Any]:
        lookups = {"known": self.known, "aliases": self.aliases, "locations": self.locations}
        return {**lookups, "other_entrez": " ".join(sorted(self.other_entrez))}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        return cls(value["known"], value["aliases"], value["locations"], frozenset(value["other_entrez"].split()))

    def save(self, path: PathLike) -> None:
        lookups = self.to_json()
        others = lookups.pop("other_entrez")
        columns = {
            "lookup": [title for title, lookup in lookups.items() for _ in lookup],
            "key": [name for lookup in lookups.values() for name in lookup],
            "value": [value for lookup in lookups.values() for value in lookup.values()],
        }
        write_parquet(pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))), path, other_entrez=others)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        table, details = read_arrow(path)
        lookups = {}
        for title in ("known", "aliases", "locations"):
            rows = table.filter(pc.equal(table["lookup"], title))
            lookups[title] = dict(zip(rows["key"].to_pylist(), rows["value"].to_pylist(), strict=True))
        return cls.from_json(lookups | details)
