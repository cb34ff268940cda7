"""Server addresses, such as `searxng+http://localhost:8888?budget=500`."""

import math
import os
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from plainsay.errors import InputError

_OPTIONS = {"opensearch": ("ca",), "searxng": ("engines", "pages", "budget", "pause", "days")}
_FORMS = "opensearch+https://HOST:9200/INDEX or searxng+http://HOST:8888"


@dataclass(frozen=True)
class Address:
    """`url` is safe to print: the login and the options are kept apart from it."""

    service: str
    url: str
    login: tuple[str, str] | None = field(repr=False)
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "Address":
        try:
            parts = urlsplit(text)
            parts.port  # noqa: B018 (reading it checks it)
        except ValueError:
            raise InputError(f"The server's address is malformed. Write {_FORMS}.") from None
        service, _, scheme = parts.scheme.partition("+")
        if service not in _OPTIONS or scheme not in ("http", "https") or not parts.hostname:
            raise InputError(f"Say which kind of server the corpus is on: {_FORMS}.")
        options = dict(parse_qsl(parts.query))
        if unknown := options.keys() - _OPTIONS[service]:
            raise InputError(
                f"'{min(unknown)}' is no option of a {service} address. "
                f"Use {', '.join(_OPTIONS[service])}."
            )
        prefix = f"PLAINSAY_{service.upper()}"
        user = unquote(parts.username or "") or os.environ.get(f"{prefix}_USER")
        password = unquote(parts.password or "") or os.environ.get(f"{prefix}_PASSWORD", "")
        url = f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        return cls(service, url, (user, password) if user else None, options)

    def number(self, option: str, default: float, least: float = 0) -> float:
        try:
            value = float(self.options.get(option, default))
        except ValueError:
            value = math.nan
        if not least <= value < math.inf:
            raise InputError(
                f"{option}={self.options[option]} in the address must be a number from {least} up."
            )
        return value
