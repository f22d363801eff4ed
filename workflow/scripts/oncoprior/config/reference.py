"""Writes the JSON schema and the manual's tables from the typed settings: `python -m oncoprior.config.reference`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic.json_schema import GenerateJsonSchema

from oncoprior.config.layers import ROOT
from oncoprior.config.settings import Settings

Schema = dict[str, Any]

_NOTE = "Made from the typed settings by `python -m oncoprior.config.reference`."
_MARK = f"<!-- {_NOTE} Edit only above this line. -->\n"
_WORDS = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "`true` or `false`",
    "array": "list",
    "object": "mapping",
    "null": "`null`",
}


class _Plain(GenerateJsonSchema):
    """In the settings' own order, without titles that repeat a key, or a default that means "left out"."""

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Any:
        return self.generate_inner(schema["schema"]) if schema["default"] is None else super().default_schema(schema)


def generated() -> dict[Path, str]:
    """Each generated file, and the text that it should have."""
    schema = {"$schema": _Plain.schema_dialect} | Settings.model_json_schema(schema_generator=_Plain)
    manual = ROOT / "docs/configuration.md"
    listing = yaml.safe_dump(schema, sort_keys=False, default_flow_style=None, width=120)
    return {
        ROOT / "workflow/schemas/config.schema.yaml": f"# {_NOTE}\n{listing}",
        manual: manual.read_text().partition(_MARK)[0] + _MARK + "".join(_sections(schema)),
    }


def _sections(schema: Schema) -> Iterator[str]:
    sections = {name: key for name, key in schema["properties"].items() if _section(key, schema)[1]}
    del sections["task_defaults"]  # Its keys are a task's.
    rows = [_row(name, key) for name, key in schema["properties"].items() if name not in sections]
    yield f"\n## Top level\n\n{_table('key', rows)}"
    for name, key in sections.items():
        placeholder, section = _section(key, schema)
        table = _table(f"key in `{name}{placeholder}`", _rows("", section, schema))
        yield f"\n## {name}\n\n{key['description']}\n\n{table}"


def _table(title: str, rows: Iterable[str]) -> str:
    return f"| {title} | takes | default | meaning |\n| --- | --- | --- | --- |\n" + "".join(rows)


def _section(key: Schema, schema: Schema) -> tuple[str, Schema]:
    """The section under `key`, if any, and ".NAME" if users name several of them."""
    for named in key.get("patternProperties", {}).values():
        return ".NAME", _section(named, schema)[1]
    for option in key.get("anyOf", [key]):
        if "$ref" in option:
            return "", schema["$defs"][option["$ref"].rpartition("/")[2]]
    return "", {}


def _rows(prefix: str, section: Schema, schema: Schema) -> Iterator[str]:
    # Where there is one group of needed keys, each of them is required.
    groups = section.get("anyOf", [])
    required = [*section.get("required", []), *(groups[0]["required"] if len(groups) == 1 else [])]
    for name, key in section["properties"].items():
        yield _row(prefix + name, key, name in required)
        placeholder, inner = _section(key, schema)
        if inner:
            yield from _rows(f"{prefix}{name}{placeholder}.", inner, schema)


def _row(name: str, key: Schema, required: bool = False) -> str:
    default = "required" if required else ""
    if key.get("default", []) not in ([], {}):
        default = f"`{yaml.safe_dump([key['default']], default_flow_style=True, sort_keys=False).strip()[1:-1]}`"
    return f"| `{name}` | {_takes(key)} | {default} | {key['description']} |\n"


def _takes(key: Schema) -> str:
    if "anyOf" in key:
        return " or ".join(map(_takes, key["anyOf"]))
    if "enum" in key:
        return ", ".join(f"`{choice}`" for choice in key["enum"])
    if "minimum" in key:
        return f"{key['minimum']:,} to {key['maximum']:,}" if "maximum" in key else f"{key['minimum']} or more"
    return _WORDS[key.get("type", "object")]


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
