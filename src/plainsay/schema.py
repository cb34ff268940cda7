"""Reading the declarations in `results.py`: which fields a command shows, and their JSON form."""

from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from plainsay.errors import InputError
from plainsay.results import Command, Explanation, Grade, Metaphor, Paraphrase, Paraphrases, Shown

T = TypeVar("T")
Row = dict[str, Any]
Answer = list[Metaphor] | list[Paraphrase] | Grade | Explanation

# The class whose fields a command adds to a row.
_ROW_CLASSES: dict[Command, type] = {"paraphrase": Metaphor, "grade": Grade}
_DIGITS = 4


@dataclass(frozen=True)
class Field:
    """A declared field.

    Args:
        name: Its name, in Python and in every format.
        annotation: Its whole type.
        item: Its type without None and, if it is a tuple, that of one of its items.
        is_list: Whether it is a tuple.
        shown: Its description, and which output has it.
    """

    name: str
    annotation: Any
    item: Any
    is_list: bool
    shown: Shown

    @property
    def is_nested(self) -> bool:
        return is_dataclass(self.item)


@cache
def declared_fields(result_class: type) -> tuple[Field, ...]:
    """Every field of a result class that any output has."""
    declared = []
    for name, hint in result_class.__annotations__.items():
        if hasattr(hint, "__metadata__"):
            annotation, shown = get_args(hint)
            item = annotation
            if get_origin(item) in (Union, UnionType):
                [item] = set(get_args(item)) - {NoneType}
            is_list = get_origin(item) is tuple
            item = get_args(item)[0] if is_list else item
            declared.append(Field(name, annotation, item, is_list, shown))
    return tuple(declared)


@dataclass(frozen=True)
class Schema:
    """What one command writes.

    Args:
        command: The command.
        switched_on: The names of the `Interpreter`'s options that are on.
    """

    command: Command
    switched_on: frozenset[str] = frozenset()

    def row_fields(self) -> tuple[Field, ...]:
        """The fields that the command adds to a row."""
        return _shown_fields(self, _ROW_CLASSES.get(self.command, Explanation), is_row=True)

    def fields_of(self, result_class: type) -> tuple[Field, ...]:
        """The fields of an object that lies inside a row, such as one metaphor."""
        return _shown_fields(self, result_class, is_row=False)

    def dump(self, answer: Answer | InputError) -> Row:
        """An answer as the JSON fields that the command adds to a row."""
        if isinstance(answer, InputError):
            return {"error": str(answer)}
        return self._dump(self._holder(answer), self.row_fields())

    def _holder(self, answer: Any) -> object:
        """The object that has the row's fields. A bare list stands for one with no others."""
        if isinstance(answer, Paraphrases):
            return answer.metaphor
        if not isinstance(answer, list):
            return answer
        if self.command == "paraphrase":
            return Metaphor(0, 0, "", 0, 0, "word", paraphrases=tuple(answer))
        return Explanation("", tuple(answer), "", ())

    def _dump(self, result: object, fields: tuple[Field, ...]) -> Row:
        row = {}
        for field in fields:
            value = getattr(result, field.name)
            if field.shown.optional and value in (None, ()):
                continue
            if field.is_list and value is not None:
                row[field.name] = [self._value(each) for each in value]
            else:
                row[field.name] = self._value(value)
        return row

    def _value(self, value: Any) -> Any:
        if isinstance(value, float):
            return round(value, _DIGITS)
        return self._dump(value, self.fields_of(type(value))) if is_dataclass(value) else value


@cache
def _shown_fields(schema: Schema, result_class: type, is_row: bool) -> tuple[Field, ...]:
    # The user marked the span of `paraphrase`, so its row has only the fields that ask to be there.
    by_default = () if is_row and result_class is Metaphor else (schema.command,)
    fields = [
        field
        for field in declared_fields(result_class)
        if schema.command in (field.shown.by or by_default)
        and field.shown.option in (None, *schema.switched_on)
    ]
    # Inside a row, long lists read best at the end.
    return tuple(fields if is_row else sorted(fields, key=lambda field: field.is_list))


def load(result_class: type[T], stored: Mapping[str, Any]) -> T:
    """A result back from its JSON form. A field that `stored` lacks takes its default."""
    values = {}
    for field in declared_fields(result_class):  # type: ignore[arg-type]
        if field.name in stored:
            values[field.name] = _loaded(field, stored[field.name])
    return result_class(**values)


def _loaded(field: Field, value: Any) -> Any:
    if value is None:
        return None
    items = value if field.is_list else [value]
    loaded = tuple(load(field.item, each) if field.is_nested else each for each in items)
    return loaded if field.is_list else loaded[0]
