import pytest

from specsift import Failure


def sheets(records):
    return [(r.name, [(spec.key, spec.value) for spec in r.specs]) for r in records]


TWO = [
    ("K100", [("Weight", "1.4 kg"), ("Colour", "red")]),
    ("K200", [("Weight", "2 kg"), ("Colour", "blue")]),
]
HEAD, FIRST, SECOND = "Name,Weight,Colour\n", "K100,1.4 kg,red\n", "K200,2 kg,blue\n"


@pytest.mark.parametrize(
    "text",
    [
        HEAD + FIRST + SECOND,
        "Orla price list 2024\nSupplier,Orla\n" + HEAD + FIRST + SECOND,
        "Orla price list,,\n" + HEAD + "\n" + FIRST + ",,\n" + HEAD + SECOND,
        HEAD + "Kettles,,\n" + FIRST + SECOND + "Total,3.4,\n* as of May 2024,,\nSource: Orla",
        ",Name,Weight,Colour\n0,K100,1.4 kg,red\n1,K200,2 kg,blue\n",
        ",Weight,Colour\n" + FIRST + SECOND,
        "Name,Weight,Weight unit,Colour\nK100,1.4,kg,red\nK200,2,kg,blue\n",
        "Name,Attribute 1 name,Attribute 1 value(s),Merkmal 2,Wert 2\n"
        "K100,Weight,1.4 kg,Colour,red\nK200,Weight,2 kg,Colour,blue\n",
        HEAD + "---,---,---\n" + FIRST + SECOND,
        "Date,May\nAttribute,K100,K200,Notes\nWeight,1.4 kg,2 kg,net\nColour,red,blue,\n",
        "Name,K100,K200\nWeight,1.4 kg,2 kg\nColour,red,blue\n",
        "Kettles compared\n\n,K100,K200\nWeight,1.4 kg,2 kg\nColour,red,blue\n",
        "Attribute,K100,K200\nWeight,1.4 kg,2 kg\nColour,red,blue\n* as of May\n",
        "Product,Key,Value,Unit\nK100,Weight,1.4,kg\n,Colour,red,\nK200,Weight,2,kg\n,Colour,blue",
        "Model,Feature,Value\nK100,Weight,1.4 kg\nK200,Weight,2 kg\n"
        "K100,Colour,red\nK200,Colour,blue\nTotal,,3.4",
    ],
    ids=range(15),
)
def test_every_layout_gives_the_same_products(read, text):
    records = read(text)
    assert sheets(records) == TWO
    assert len({record.source for record in records}) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Name,K100\nWeight,1.4 kg\nColour,red\n",
        "Property,Value\nName,K100\nWeight:,1.4 kg\nColour:,red\n",
        "K100\n\nWeight,1.4 kg\nColour,red\n",
    ],
)
def test_keys_and_values_are_one_product(read, text):
    records = read(text)
    assert (sheets(records), records[0].source) == (TWO[:1], "list.csv")


def test_a_product_names_its_row_and_a_spec_its_cell(read):
    _, second = read("Prices\n\n" + HEAD + '"K\n100",1 kg,red\n' + SECOND)
    assert (second.source, second.specs[1].where) == ("list.csv#row=5", "C5")


@pytest.mark.parametrize(
    "head",
    [
        ",Battery,,Size,\nName,Voltage,Capacity,Length,Weight\n,V,Ah,[mm],kg\n",
        "Name,Battery,,Size,\n,Voltage,Capacity,Length,Weight\nUnit,V,Ah,mm,kg\n",
    ],
)
def test_groups_above_and_units_below(read, head):
    (drill,) = read(head + "D18,18,4,172,1.6\n")
    assert [(spec.group, spec.key) for spec in drill.specs] == [
        ("Battery", "Voltage (V)"),
        ("Battery", "Capacity (Ah)"),
        ("Size", "Length (mm)"),
        ("Size", "Weight (kg)"),
    ]


def test_products_across_with_groups_and_units(read):
    first, _ = read("Section,Attribute,Unit,A1,A2\nBattery,Voltage,V,18,12\n,Cells,,5,3\n")
    assert [(s.group, s.key, s.value, s.where) for s in first.specs] == [
        ("Battery", "Voltage (V)", "18", "D2"),
        ("Battery", "Cells", "5", "D3"),
    ]
    assert first.source == "list.csv#col=4"


def test_titles_within_the_keys_are_groups(read):
    first, _ = read(",X1,X2\nDisplay\nSize,15 in,14 in\nBattery\nCapacity,50 Wh,40 Wh\n")
    assert [spec.group for spec in first.specs] == ["Display", "Battery"]


def test_names_that_are_also_keys_do_not_turn_the_table(read):
    records = read("Name,Price\nMotor,9\nBattery,8\nDisplay,7\nMemory,6\n")
    assert [record.name for record in records] == ["Motor", "Battery", "Display", "Memory"]


def test_a_second_table_has_its_own_headings(read):
    _, saw = read(HEAD + FIRST + "\nSaws\nName,Power,Length\nS5,900 W,30 cm\n")
    assert sheets([saw]) == [("S5", [("Power", "900 W"), ("Length", "30 cm")])]


def test_a_brand_called_total_and_a_model_without_values_are_products(read):
    records = read("Brand,Name,Power\nTotal,TD 12,90 W\n,TD 14,\n")
    assert [record.name for record in records] == ["TD 12", "TD 14"]


@pytest.mark.parametrize("text", [FIRST + SECOND, HEAD, "just words\n"])
def test_a_table_without_headings_or_rows_is_refused(read, text):
    (failure,) = read(text)
    assert failure.code == "no_products"


def test_a_shifted_row_fails_alone(read):
    shifted, second = read(HEAD + "K100,1,4 kg,red\n" + SECOND)
    assert isinstance(shifted, Failure)
    assert (shifted.source, second.name) == ("list.csv#row=2", "K200")


@pytest.mark.parametrize(
    "text",
    [
        "Product,Key,Value\nK100,Weight,1,4 kg\nK200,Colour,blue\n",
        "Name,K200\nWeight,1,4 kg\nColour,blue\n",
    ],
)
def test_a_shifted_value_is_never_read_in_other_layouts(read, text):
    shifted, second = read(text)
    assert (shifted.code, sheets([second])) == ("bad_row", [("K200", [("Colour", "blue")])])


def test_rows_before_an_open_quote_are_kept(read):
    first, failure = read(HEAD + FIRST + '"K200,2 kg,blue\nand then a')
    assert (first.name, failure.code, failure.source) == ("K100", "corrupt", "list.csv#row=3")


@pytest.mark.parametrize("others", [0, 1, 4])
def test_keys_may_stand_in_the_last_column(read, others):
    rows = [("Saw", "Name"), ("900 W", "Power"), ("30 cm", "Length")]
    records = read("".join(f"{f'{value},' * (others + 1)}{key}\n" for value, key in rows))
    assert sheets(records) == [("Saw", [("Power", "900 W"), ("Length", "30 cm")])] * (others + 1)
    assert records[-1].specs[0].where == "A2"


def test_a_merged_value_holds_for_each_product_left_of_the_keys(read_book):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["S3", "S2", "S1", "Name"])
        sheet.write_row(1, 0, ["", "", "5 W", "Power"])
        sheet.merge_range(1, 0, 1, 1, "9 W")

    assert [(r.name, r.specs[0].value) for r in read_book(fill)] == [
        ("S1", "5 W"),
        ("S2", "9 W"),
        ("S3", "9 W"),
    ]


def test_a_column_of_remarks_beside_the_names_is_no_product(read):
    records = read("Name,Saw,Drill,Remarks\nPower,9 W,8 W,checked\nLength,3 m,2 m,\n")
    assert [record.name for record in records] == ["Saw", "Drill"]


def test_a_name_with_other_spacing_is_the_same_product(read):
    (saw,) = read("name,key,value\nBig\xa0Saw,Power,9 W\nBig Saw,Length,3 m\n")
    assert len(saw.specs) == 2


def test_a_name_alone_among_products_is_one_too(read):
    records = read("Name,Power\nSaw,9 W\nKettle,\nDrill,8 W\n```\n\nAll prices net\n")
    assert [(r.name, bool(r.notes)) for r in records] == [
        ("Saw", False),
        ("Kettle", True),
        ("Drill", False),
    ]


def test_a_list_that_is_yet_to_be_filled_in_gives_its_names(read):
    records = read("Name,Power\nSaw,\nKettle,\nFan,\nDrill,8 W\n")
    assert [r.name for r in records if not r.notes] == ["Saw", "Kettle", "Fan", "Drill"]


def test_a_title_that_could_be_a_name_is_told_of(read):
    saw, drill = read("Name,Power\nSaws,\nS5,9 W\nDrills,\nD2,8 W\n")
    assert "'Saws' in row 2" in saw.notes[0]
    assert "'Drills' in row 4" in drill.notes[0]
