"""The limits on input, and the checks that hold texts, spans and pairs to them."""

from numbers import Integral

from plainsay.errors import InputError

MOST_CHARACTERS = 20_000_000
MOST_SPAN_CHARACTERS = 500
MOST_GRADED_CHARACTERS = 4_000


def check_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"Expected text, not {type(text).__name__}.")
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The text is over {MOST_CHARACTERS:,} characters. Pass it in parts.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"The text has a broken character at offset {error.start}.") from error
    return text


def check_span(span: tuple[object, object, object]) -> tuple[str, int, int]:
    text, start, end = check_text(span[0]), *span[1:]
    if not (isinstance(start, Integral) and isinstance(end, Integral)):
        raise InputError(f"Start and end must be whole numbers, not {start!r} and {end!r}.")
    first, last = int(start), int(end)
    if not 0 <= first < last <= len(text):
        raise InputError(f"{first}:{last} is not a span in a text of {len(text)} characters.")
    if last - first > MOST_SPAN_CHARACTERS:
        raise InputError(
            f"The span is over {MOST_SPAN_CHARACTERS} characters. Mark only the figure."
        )
    if not any(map(str.isalpha, text[first:last])):
        raise InputError(f"The span {text[first:last]!r} holds no word.")
    return text, first, last


def check_pair(pair: tuple[str, str]) -> tuple[str, str]:
    for name, text in zip(("metaphor", "candidate"), pair, strict=True):
        if not check_text(text).strip():
            raise InputError(f"The {name} is empty.")
        if len(text) > MOST_GRADED_CHARACTERS:
            raise InputError(
                f"The {name} is over {MOST_GRADED_CHARACTERS:,} characters. Grade one sentence."
            )
    return pair
