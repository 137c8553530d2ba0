import dataclasses
import enum
from typing import Literal

import pandas
import polars
import pydantic
import pytest

import specsift


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_frame_comes_back_filled_and_typed(library, kettle):
    cells = {"source": [str(kettle)] * 2, "Weight (g)": [5.5, None], "Timer (yes/no)": [None] * 2}
    frame = library.DataFrame(cells)
    result = specsift.fill(frame)
    assert type(result) is type(frame) and list(result.columns) == list(cells)
    assert (
        list(result["Weight (g)"]) == [5.5, 1400] and list(result["Timer (yes/no)"]) == [False] * 2
    )
    assert list(frame["Timer (yes/no)"]) == [None] * 2


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_frame_without_rows_gets_one_for_each_product(library, kettle):
    result = specsift.fill(library.DataFrame({"model": [], "Power (kW)": []}), kettle)
    assert (list(result["model"]), list(result["Power (kW)"])) == (["Orla K2 Kettle"], [0.9])


class Colour(enum.Enum):
    BLACK, WHITE = "black", "white"


@dataclasses.dataclass
class Plain:
    weight_g: float | None
    colour: Literal["black", "white"]
    timer: bool


class Checked(pydantic.BaseModel):
    weight_g: float | None
    colour: Colour | None = None
    timer: bool


SCHEMA = {
    "properties": {
        "weight_g": {"type": ["number", "null"], "title": "Mass", "description": "Weight in g."},
        "colour": {"enum": ["black", "white"]},
        "timer": {"type": "boolean"},
    }
}


@pytest.mark.parametrize("schema", [Plain, Checked, SCHEMA])
def test_a_schema_gives_values_under_its_own_names(schema, kettle):
    (row,) = specsift.fill(schema, kettle)
    assert row.values == {"weight_g": 1400, "colour": "black", "timer": False}


@pytest.mark.parametrize("sheet", [7, {"properties": {"tags": {"type": "array"}}}, object, [1]])
def test_what_is_no_sheet_is_refused(sheet, kettle):
    with pytest.raises(specsift.UsageError):
        specsift.fill(sheet, kettle)
