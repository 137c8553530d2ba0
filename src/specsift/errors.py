"""The one family of exceptions that specsift raises."""


class SpecsiftError(Exception):
    """The base of every error that specsift raises on purpose."""


class InputError(SpecsiftError):
    """One input could not be read. A batch records it and goes on."""

    def __init__(self, source: str, code: str, cause: str) -> None:
        super().__init__(source, code, cause)
        self.source = source
        self.code = code
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
