from specsift.knowledge.domain import load_domain
from specsift.normalize.products import typed
from specsift.records import Product, Quantity, Spec, Variant


def specs(*pairs):
    return tuple(Spec(key=key, value=value) for key, value in pairs)


def read(*pairs, **fields):
    product = typed(Product(source="page", specs=specs(*pairs), **fields), load_domain())
    return [(spec.attribute, spec.parsed) for spec in product.specs]


def test_specs_and_variants_are_typed_and_keep_their_text():
    variant = Variant(name="Large", specs=specs(("Capacity", "2 l"), ("Colour", "red")))
    product = Product(source="page", specs=specs(("Weight", "1.4 kg")), variants=(variant,))
    result = typed(product, load_domain())
    weight = Spec(key="Weight", value="1.4 kg", attribute="weight", parsed=Quantity(1.4, "kg"))
    assert result.specs == (weight,)
    found = [(spec.attribute, spec.parsed) for spec in result.variants[0].specs]
    assert found == [("capacity", Quantity(2, "l")), ("color", None)]
    assert typed(result, load_domain()) == result


def test_an_identifier_is_no_number():
    assert read(("Catalogue no.", "4417"), ("Pages", "417")) == [
        ("sku", None),
        ("page_count", Quantity(417)),
    ]


def test_the_value_settles_a_vague_key():
    found = read(("Battery", "5000 mAh"), ("Size", "55 x 30 x 20 cm"), ("HDMI", "yes"))
    assert [name for name, _ in found] == ["battery_capacity", "dimensions", "has_hdmi"]


def test_the_product_settles_a_vague_key():
    pair = ("Resolution", "1920 x 1080")
    assert read(pair, name="Orla 24 monitor")[0][0] == "screen_resolution"
    assert read(pair, name="Orla 24", category="Cameras")[0][0] == "image_resolution"
    assert read(pair, name="Orla 24")[0][0] == "resolution"


def test_only_the_products_own_noun_is_left_out_of_a_key():
    found = read(("Soundbar weight", "2 kg"), ("Subwoofer weight", "5 kg"), name="Orla soundbar")
    assert [name for name, _ in found] == ["weight", "subwoofer_weight"]


def test_a_product_with_a_bare_name_is_told_by_its_attributes():
    keys = ("Resolution", "Response time", "Brightness", "Contrast", "Aspect ratio")
    assert read(*((key, "see below") for key in keys), name="Orla 24")[0][0] == "screen_resolution"
