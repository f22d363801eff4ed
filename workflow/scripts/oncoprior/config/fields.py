"""What the settings are built from."""

from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic_core import PydanticCustomError

from oncoprior.config.names import suggest

T = TypeVar("T")

NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"
FILE_NAME = r"^\w[\w.+-]*$"
SHA256 = r"^[0-9a-f]{64}$"


def _once_each(names: list[str]) -> list[str]:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"list {name!r} only once")
    return names


# Names become folders.
Name = Annotated[str, Field(pattern=NAME, max_length=80)]
Names = Annotated[list[Name], AfterValidator(_once_each), Field(json_schema_extra={"uniqueItems": True})]
SomeNames = Annotated[
    list[Name], Field(min_length=1), AfterValidator(_once_each), Field(json_schema_extra={"uniqueItems": True})
]
Named = Annotated[dict[Name, T], Field(json_schema_extra={"additionalProperties": False})]
References = Annotated[list[str], Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=10_000)]
# None where the key is left out. Unlike an optional key, it may not be set to null.
Omittable = Annotated[T | None, GetPydanticSchema(lambda source, handler: handler(source)["schema"])]


def key(meaning: str, default: Any = ..., **limits: Any) -> Any:
    """A setting, with its line in the manual. One without a default is required."""
    return Field(default, description=meaning, **limits)


class Section(BaseModel):
    # Nothing is converted: YAML has already chosen each value's type, and callers read the value as it was written.
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    # Groups of keys, of which at least one must be given in full.
    needs: ClassVar[tuple[tuple[str, ...], ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _knows_every_key(cls, given: Any) -> Any:
        """Before all else, since a misspelt key also makes a required one absent."""
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                details = {"key": str(name), "fix": suggest(str(name), cls.model_fields)}
                raise PydanticCustomError("unknown_key", "Unknown key {key}; {fix}", details)
        return given

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.needs and not any(self.model_fields_set.issuperset(group) for group in self.needs):
            raise ValueError("it needs " + ", or ".join(" and ".join(group) for group in self.needs))
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: Any) -> Any:
        schema = handler(core_schema)
        if cls.needs:
            handler.resolve_ref_schema(schema)["anyOf"] = [{"required": list(group)} for group in cls.needs]
        return schema
