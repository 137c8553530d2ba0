from pathlib import Path

import pytest

from specsift.knowledge.domain import load_domain
from specsift.normalize.products import typed
from specsift.records import Product, Spec


def cases():
    for line in Path(__file__).with_name("sheets.txt").read_text("utf-8").splitlines():
        if line.startswith(">"):
            language, name = line[2:].split(" | ")
        elif line and not line.startswith("#"):
            pair, attribute = line.split(" -> ")
            key, value = pair.split(" = ")
            specs = (Spec(key=key, value=value),)
            product = Product(source="", name=name, language=language.strip("-"), specs=specs)
            yield pytest.param(product, attribute, id=f"{language} {key}")


@pytest.mark.parametrize(("product", "attribute"), list(cases()))
def test_a_key_as_shops_word_it(product, attribute):
    assert typed(product, load_domain()).specs[0].attribute == attribute
