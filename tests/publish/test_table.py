import io
import re

from specsift import Product, Spec, Variant
from specsift.publish.table import write_tables


def rows(product):
    write_tables([product], stream := io.BytesIO())
    lines = re.findall(r"^│(.*)│(.*)│$", stream.getvalue().decode(), re.MULTILINE)
    return [(key.strip(), value.strip()) for key, value in lines]


def test_fields_groups_variants_and_notes():
    product = Product(
        source="kettle.html",
        name="Orla Kettle",
        price="39.90",
        currency="EUR",
        specs=(
            Spec(key="Height", value="24 cm", group="Size"),
            Spec(key="Width", value="16 cm", group="Size"),
            Spec(key="Modes", value="Eco\nTurbo", group="Use"),
        ),
        variants=(Variant(name="Mini", sku="OK-1", specs=(Spec(key="Volume", value="1 l"),)),),
        notes=("A note.",),
    )
    assert rows(product) == [
        ("Name", "Orla Kettle"),
        ("Price", "39.90 EUR"),
        ("Source", "kettle.html"),
        ("Size", ""),
        ("Height", "24 cm"),
        ("Width", "16 cm"),
        ("Use", ""),
        ("Modes", "Eco"),
        ("", "Turbo"),
        ("Variant: Mini", ""),
        ("SKU", "OK-1"),
        ("Volume", "1 l"),
        ("Note", "A note."),
    ]


def test_page_text_is_neither_markup_nor_an_escape():
    spec = Spec(key="[bold]Size[/mm] :smile:", value="\x1b[2J\x9bbig\udc80")
    assert rows(Product(source="a", specs=(spec,)))[-1] == (spec.key, "\ufffd[2J\ufffdbig\ufffd")


def test_a_long_description_without_spaces_is_cut_not_lost():
    (_, first_line), *more = rows(Product(source="a", description="电热水壶" * 500))
    assert first_line.startswith("电热水壶")
    assert len(more) < 12
