"""Price lists whose headings are in no word list as they stand."""

import pytest


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Art.nr;Benämning;Nettopris", "S-1;Steel screw;3,80"),
        ("CÓDIGO;DESCRIÇÃO DO ITEM;VALOR (R$)", "S-1;Steel screw;3,80"),
        ("ΚΩΔΙΚΟΣ;ΠΕΡΙΓΡΑΦΗ ΕΙΔΟΥΣ;ΤΙΜΗ ΛΙΑΝΙΚΗΣ", "S-1;Steel screw;3,80"),
        ("Elnr;Produktbeskrivelse;Listepris", "S-1;Steel screw;3,80"),
        ("Art.-Nr. / No d'art.;Bezeichnung / Désignation;Preis / Prix", "S-1;Steel screw;3.80"),
        ("型号 Model;产品描述 Description;单价 Unit Price", "S-1;Steel screw;3.80"),
        ("ITEM_NO;ITEM_DESCRIPTION_1;LIST_PRC", "S-1;Steel screw;3.80"),
        ("Artikel;Bezeichnung 1;Preis", "S-1;Steel screw;3,80"),
        ("Obj. č.;Popis tovaru;VOC bez DPH;MOC s DPH", "S-1;Steel screw;2,00;3,80"),
        ("Code;Description;Sell Ex GST", "S-1;Steel screw;3.80"),
        ("Code;Name;Band;\n;;Band 1 £;Band 2 £", "S-1;Steel screw;3.80;4.20"),
        ("Code;Fastener;Price per box", "S-1;Steel screw;3.80"),
        ("SKU;Name;List/C", "S-1;Steel screw;$3.80"),
        ("SKU;Name;1+;100+", "S-1;Steel screw;$3.80;$2.00"),
        ("SKU;Name;Trade £;Retail £", "S-1;Steel screw;2.00;3.80"),
        ("Clave;Nombre;Precio mayoreo;Precio menudeo", "S-1;Steel screw;2.00;3.80"),
        ("Réf;Libellé;PA HT;PV TTC conseillé", "S-1;Steel screw;2,00;3,80"),
        ("SKU;Name;Preis 2026;Preis 2027", "S-1;Steel screw;3,50;3,80"),
        ("SKU;Name;Gesamtpreis;OldPrice;Werkspreis", "S-1;Steel screw;38;4;3,80"),
        ("SKU;Name;Price;Sale price", "S-1;Steel screw;4.50;3.80"),
        ("SKU;Name;Preis;Aktionspreis", "S-1;Steel screw;3,80;0,00"),
        ("SKU;Name;Preis;Aktionspreis;Aktion bis", "S-1;Steel screw;3,80;2,00;01.02.2020"),
    ],
)
def test_code_name_and_price_are_found(read, headings, row):
    rows = [row, *(row.replace("S-1", f"S-{n}").replace("screw", "nut" * n) for n in (2, 3))]
    first, *others = read("\n".join([headings, *rows]))
    assert (first.sku, first.name, first.price, len(others)) == ("S-1", "Steel screw", "3.80", 2)


@pytest.mark.parametrize("heading", ["1-9", "Deposit", "Einkaufspreis", "Versandpreis"])
def test_other_figures_are_no_price(read, heading):
    found = read(f"SKU;Name;{heading}\nS-1;Screw;3\nS-2;Nut;4\nS-3;Bolt;5\n")
    assert [product.price for product in found] == [None] * 3


@pytest.mark.parametrize(
    ("cells", "sku"),
    [(("4011", "4131"), "4011"), (("2027-01-04", "2027-01-05"), None), (("10", "20"), None)],
)
def test_codes_before_the_names_are_skus(read, cells, sku):
    found = read("PLU,Name,Price\n{},Bananas,1.10\n{},Apples,1.70\n".format(*cells))
    assert found[0].sku == sku


def test_a_lone_barcode_is_no_sku(read):
    found = read("Articolo;Descrizione;Prezzo;Cod. a barre\nL-1;Lampada;3,40;4006381333931\n")
    assert (found[0].sku, found[0].gtin) == ("L-1", "4006381333931")


def test_dittos_running_numbers_and_page_feet(read):
    found = read(
        "Lp.;Code;Name;Unit;Price\n"
        '1;P-1;Pipe;"""";48/-\n'
        '2;P-2;"""";"""";132/-\n'
        ";Page 1 of 2;;;05/01/2027\n"
        "3;P-3;Bend;pc;20/-\n"
    )
    assert [(p.name, p.price, [s.value for s in p.specs]) for p in found] == [
        ("Pipe", "48", ['"']),
        ("Pipe", "132", ['"']),
        ("Bend", "20", ["pc"]),
    ]


def test_a_letterhead_gives_no_groups(read):
    (found,) = read("客户：张先生,,,日期：2027-01-05\n物料编码,品名,单价,单位\nH-1,电源,18.5,个\n")
    assert (found.sku, [spec.group for spec in found.specs]) == ("H-1", [None])


def test_a_heading_holds_for_each_of_its_units(read):
    (pump,) = read("Model,Weight,,Flow,\n,kg,lb,l/min,gpm\nWP-1,5,11,40,10.6\n")
    assert [spec.key for spec in pump.specs][:2] == ["Weight (kg)", "Weight (lb)"]


def test_models_under_a_group_are_named(read):
    found = read("Model,,Weight,Price\nIndoor,Outdoor,Weight,Price\nAS-25,AU-25,9 kg,690\n")
    assert found[-1].name == "AS-25"


def test_a_column_of_standards_beside_models_is_their_condition(read):
    found = read(
        "Property,Standard,PA6,PA66,Unit\n"
        "Density,ISO 1183,1.13,1.14,g/cm3\nTensile strength,ISO 527,75,85,MPa\n"
    )
    assert [(p.name, p.specs[1].condition) for p in found] == [
        ("PA6", "ISO 527"),
        ("PA66", "ISO 527"),
    ]


def test_a_row_of_types_names_the_columns(read):
    found = read("Typ;;LK 10;LK 20\nLeistung;[W];100;200\nGewicht;[kg];2,5;3,5\n")
    assert [product.name for product in found] == ["LK 10", "LK 20"]


def test_mfg_is_the_maker_and_with_a_hash_its_number(read):
    (found,) = read("Mfg,Mfg #,Description,Sugg. Retail\nOrla,XT-8,Small crystal,0.35\n")
    assert (found.brand, found.mpn, found.price) == ("Orla", "XT-8", "0.35")
