"""What a snippet says, whatever its syntax."""

from typing import NamedTuple

from specsift.publish.rdf.terms import TEXT, TYPE, Statement


class Scope(NamedTuple):
    """One item: its class, its plain properties, the items that it holds, and an IRI to link to."""

    kind: str
    said: list[Statement]
    held: list[tuple[str, "Scope"]]
    iri: str | None = None

    @classmethod
    def of(cls, said: list[Statement]) -> "Scope":
        """The item of some statements, one of which gives its class."""
        kind = next(text for verb, text, _ in said if verb == TYPE)
        return cls(kind, [statement for statement in said if statement[0] != TYPE], [])


def texts(values: dict[str, str | None], kind: str = TEXT) -> list[Statement]:
    """A statement for each property that has a value."""
    return [(term, text, kind) for term, text in values.items() if text]
