"""How records are laid out: as a table, or in the terms of a vocabulary."""

import os
import re
from collections.abc import Iterable
from typing import Literal, get_args

from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.columns import parse_columns
from specsift.publish.rdf.mapping import Choices, read_mapping

Rows = Literal["products", "specs"]
System = Literal["metric", "imperial"]
Vocabulary = Literal["goodrelations", "schema", "plain"]

BASE = "https://example.org/catalog/"
# A scheme, then what an IRI may hold, with one fragment at most.
_BASE = r"(?:https?://[\w.-]+(?::\d+)?(?![^/#])|(?!http)[a-z][a-z0-9+.-]+:){0}*(?:#{0}*)?".format(
    r"(?:[\w/?:@!$&'()*+,;=.~-]|%[0-9a-fA-F]{2})"
)


class Layout:
    """The options that shape the output, checked.

    For tables: one product or one specification a row; all attributes or the user's; in which
    units. For RDF and markup: the vocabulary, the base of IRIs, the user's mapping file, and
    whether products are models.
    """

    def __init__(
        self,
        domain: Domain,
        rows: Rows | None = None,
        columns: str | Iterable[str] | None = None,
        units: System | None = None,
        *,
        vocabulary: Vocabulary | None = None,
        base: str | None = None,
        mapping: str | os.PathLike[str] | None = None,
        models: bool = False,
    ) -> None:
        for name, value, kind in (
            ("rows", rows, Rows),
            ("units", units, System),
            ("vocabulary", vocabulary, Vocabulary),
        ):
            if value is not None and value not in get_args(kind):
                raise UsageError(f"{name} is {value!r}; give {' or '.join(get_args(kind))}")
        if rows == "specs" and (columns is not None or units):
            raise UsageError(
                "one specification a row shows values as printed; drop the other option"
            )
        self.domain = domain
        self.rows = rows
        self.columns = () if columns is None else parse_columns(columns, domain)
        self.system = units
        self.vocabulary = vocabulary
        self.base = BASE if base is None else _namespace(base)
        self.models = bool(models)
        self.mapping = Choices() if mapping is None else read_mapping(os.fspath(mapping), domain)
        chosen = {
            "rows": rows,
            "columns": columns,
            "units": units,
            "vocabulary": vocabulary,
            "base": base,
            "mapping": mapping,
            "models": models,
        }
        #: The options by which the user asked for anything in particular.
        self.given = {name: value for name, value in chosen.items() if value}


def _namespace(base: str) -> str:
    if not re.fullmatch(_BASE, base):
        raise UsageError(f"the base {base!r} is no IRI; give one such as https://shop.example/id/")
    return base if base.endswith(("/", "#", ":")) else f"{base}/"
