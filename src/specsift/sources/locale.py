"""The user's language and country."""

import re
from typing import NamedTuple, Self

from specsift.errors import UsageError

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?:\.[\w-]+)?")
# The country that a language given alone stands for, where the two have different codes.
_MAIN_COUNTRY = {
    tag[:2]: tag[3:]
    for tag in "ar-sa cs-cz da-dk el-gr en-us et-ee he-il hi-in ja-jp ko-kr ms-my nb- "
    "no sl-si sr-rs sv-se uk-ua vi-vn zh-cn".split()
}


class Locale(NamedTuple):
    """Lower-case codes. `country` is None where only a language was given."""

    language: str
    country: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `de`, `de-AT` or `de_AT.UTF-8`. Raises `UsageError` for anything else."""
        if not (match := _TAG.fullmatch(text.strip().lower())):
            raise UsageError(f"locale {text!r} is malformed; write it as de or de-AT")
        return cls(match[1], match[2])

    @property
    def tag(self) -> str:
        """The locale as HTTP writes it."""
        return f"{self.language}-{self.country.upper()}" if self.country else self.language

    @property
    def home(self) -> str:
        """The country, or else the one that the language stands for."""
        return self.country or _MAIN_COUNTRY.get(self.language, self.language)

    def suits(self, marker: str) -> int:
        """How well a site's mark, such as `de`, `at` or `de-at`, suits: from 0 to 2."""
        codes = set(re.split("[-_]", marker.lower()))
        if "uk" in codes and self.language != "uk":  # Britain, as domains write it
            codes.add("gb")
        return (self.language in codes) + (self.home in codes)
