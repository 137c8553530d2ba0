import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from specsift import (
    Boolean,
    Dimensions,
    Items,
    Missing,
    Product,
    Quantity,
    Query,
    Range,
    Spec,
    Variant,
)
from specsift.publish.feeds import parquet
from specsift.publish.feeds.parquet import SCHEMA, write_parquet
from specsift.records import SourcedSpec

PAGES = Path(__file__).parents[3] / "examples/pages"


def written(records):
    stream = io.BytesIO()
    write_parquet(records, stream)
    return pq.ParquetFile(stream)


def stated(value):
    if isinstance(value, dict):
        return {name: stated(inner) for name, inner in value.items() if inner is not None}
    return list(map(stated, value)) if isinstance(value, list) else value


def test_another_reader_gets_everything_back(tmp_path):
    values = (
        Quantity(2**53 + 1, "g"),
        Range(1, 2.5, "m"),
        Dimensions((1, 2)),
        Items(("a", Boolean(False))),
        None,
    )
    specs = tuple(Spec(key="k", value="v", parsed=value) for value in values)
    stock = {"availability": "PreOrder", "backorder": True}
    variant = Variant(name="Red", gtin="0360", price="1.10", specs=specs[:1], **stock)
    records = [
        Product(source="caf\udce9", sku="007", kind="job", specs=specs, variants=(variant,)),
        Missing(source="K", error="none", code="model_not_found", query=Query("Orla", "K")),
    ]
    with open(tmp_path / "a.parquet", "wb") as stream:
        write_parquet(records, stream)
    query = "select * exclude (fetched_at) from read_parquet(?)"
    with duckdb.connect() as db:
        names = [column[0] for column in db.execute(query, [stream.name]).description]
        product, missing = (stated(dict(zip(names, row, strict=True))) for row in db.fetchall())
    assert (product["source"], product["sku"], product["kind"]) == ("caf\ufffd", "007", "job")
    assert [spec.get("parsed") for spec in product["specs"]] == [
        {"type": "quantity", "value": 2.0**53, "unit": "g"},
        {"type": "range", "min": 1, "max": 2.5, "unit": "m"},
        {"type": "dimensions", "values": [1, 2]},
        {
            "type": "list",
            "items": [{"type": "text", "text": "a"}, {"type": "boolean", "boolean": False}],
        },
        None,
    ]
    offer = {"name": "Red", "gtin": "0360", "price": "1.10", "amount": 1.1}
    assert product["variants"] == [offer | stock | {"specs": product["specs"][:1]}]
    assert json.loads(missing.pop("extra"))["query"]["producer"] == "Orla"
    assert missing == {"source": "K", "status": "model_not_found", "error": "none"}


def test_every_field_has_a_column():
    def names(column):
        return {field.name for field in SCHEMA.field(column).type.value_type}

    assert set(Product.__struct_fields__) <= set(SCHEMA.names)
    assert set(Variant.__struct_fields__) <= names("variants")
    assert set(SourcedSpec.__struct_fields__) == names("specs")


def test_the_schema_is_one_and_has_a_version():
    at = datetime(2026, 1, 2, tzinfo=UTC)
    empty, full = written([]), written([Product(source="a", fetched_at=at)])
    assert empty.schema_arrow == full.schema_arrow == SCHEMA
    assert empty.metadata.metadata[b"specsift.schema_version"] == b"2"
    assert full.read()["fetched_at"].to_pylist() == [at]


def test_row_groups_are_written_as_they_fill_and_survive_an_interruption(monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_SIZE", 2)
    stream = io.BytesIO()

    def records():
        yield from (Product(source=name) for name in "abc")
        assert stream.tell() > len("PAR1")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_parquet(records(), stream)
    metadata = pq.ParquetFile(stream).metadata
    assert (metadata.num_row_groups, metadata.num_rows) == (2, 3)


def run(prelude):
    code = f"{prelude}; import specsift.cli; specsift.cli.main()"
    command = [sys.executable, "-c", code, "extract", PAGES / "drill.html", "--format", "parquet"]
    return subprocess.run(command, capture_output=True)


def test_the_command_writes_to_a_pipe():
    assert pq.ParquetFile(io.BytesIO(run("pass").stdout)).metadata.num_rows == 1


def test_without_pyarrow_the_error_names_the_extra():
    done = run("import sys; sys.modules['pyarrow'] = None")
    assert done.returncode == 2
    assert b"pip install 'specsift[parquet]'" in done.stderr
