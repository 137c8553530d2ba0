import io
import json
from datetime import UTC, datetime

import jsonschema
import pytest

from specsift import Failure, Product, Spec, Variant, to_dict, to_json
from specsift.publish.json import record_schema, write_array

SPEC = Spec(key="Maße", value="12 cm\n14 cm")
PRODUCT = Product(
    source="a",
    fetched_at=datetime(2026, 5, 1, tzinfo=UTC),
    specs=(SPEC,),
    variants=(Variant(name="Mini", specs=(SPEC,)),),
)
FAILURE = Failure(source="b", error="b: empty", code="empty")


def test_a_record_is_one_line_in_the_pages_own_letters():
    assert '"key":"Maße","value":"12 cm\\n14 cm"' in to_json(PRODUCT)
    assert to_dict(PRODUCT)["fetched_at"] == "2026-05-01T00:00:00Z"


def test_lone_surrogates_become_replacement_characters():
    record = to_dict(Product(source="caf\udce9.html", name="Kettle \ud83d"))
    assert (record["source"], record["name"]) == ("caf\ufffd.html", "Kettle \ufffd")


@pytest.mark.parametrize("records", [[], [PRODUCT], [PRODUCT, FAILURE]])
def test_an_array_holds_the_records(records):
    write_array(records, stream := io.BytesIO())
    assert json.loads(stream.getvalue()) == [to_dict(record) for record in records]


def test_an_interrupted_array_is_still_json():
    def records():
        yield FAILURE
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_array(records(), stream := io.BytesIO())
    assert json.loads(stream.getvalue()) == [to_dict(FAILURE)]


def test_the_schema_tells_records_from_other_things():
    validator = jsonschema.Draft202012Validator(record_schema())
    validator.check_schema(record_schema())
    assert validator.is_valid(to_dict(PRODUCT))
    assert validator.is_valid(to_dict(FAILURE))
    assert not validator.is_valid(to_dict(PRODUCT) | {"price": 39.9})
    assert not validator.is_valid({"source": "a"})
