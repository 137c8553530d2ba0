import pytest


def stated(product):
    return {spec.key: spec.value for spec in product.specs}


@pytest.mark.parametrize(
    "text",
    [
        "Artikelnummer;Bezeichnung;Preis;Preiseinheit\nS-4;Schraube;3,80;100\n",
        "Artikelnummer;Bezeichnung;Preis/100\nS-4;Schraube;3,80\n",
        "SKU,Name,Price per 100 (EUR)\nS-4,Screw,3.80\n",
        "SKU;Name;Price\nS-4;Screw;3,80 €/100\n",
    ],
)
def test_a_price_per_hundred_keeps_its_unit(read, text):
    (screw,) = read(text)
    assert (screw.price, list(stated(screw).values())) == ("3.80", ["100"])


@pytest.mark.parametrize(
    ("code", "gtin"),
    [("04252614", "042100005264"), ("01234531", "012300000451"), ("01234565", "01234565")],
)
def test_upc_e_is_expanded_unless_it_is_an_ean_8(read, code, gtin):
    assert read(f"Name,UPC\nMints,{code}\n")[0].gtin == gtin


def test_sections_sizes_and_footers(read):
    found = read(
        "Orla Ltd,Price list 2027,,,\n"
        "Item,Description,Size,Retail price incl. 20% VAT (£),Total\n"
        ",Kettles,,,\n"
        "K-1,Steel kettle,1 l,39.00,0\n"
        ",,2 l,49.00,0\n"
        "K-3,Glass kettle,1 l,on request,0\n"
        "SERIES 200 jugs,,Size,,0\n"
        "J-1,Glass jug,2 l,12.00,0\n"
        "J-2,Steel jug,2 l,14.00,0\n"
        ",,Signed,,Date\n"
    )
    assert [(p.sku, p.name, p.price, p.category) for p in found] == [
        ("K-1", "Steel kettle", "39.00", "Kettles"),
        (None, "Steel kettle", "49.00", "Kettles"),
        ("K-3", "Glass kettle", None, "Kettles"),
        ("J-1", "Glass jug", "12.00", "SERIES 200 jugs"),
        ("J-2", "Steel jug", "14.00", "SERIES 200 jugs"),
    ]
    assert (found[0].currency, found[0].description) == ("GBP", "Steel kettle")


def test_columns_are_told_by_their_cells(read):
    found = read(
        "Soaps,Scan,Shop price 2027\nOlive soap,4006381333931,3.5\n"
        "Rose soap,036000291452,4\nSalt soap,,4\n"
    )
    assert (found[0].name, found[0].gtin, found[0].price) == ("Olive soap", "4006381333931", "3.50")


def test_a_cost_is_never_the_price(read):
    (jug,) = read("Name,SKU,Our purchase price 2027\nJug,J-1,3\n")
    assert jug.price is None


def test_lists_side_by_side_and_another_below(read):
    found = read(
        "No,Name,Price,No,Name,Price\n1,Jug,3,3,Pan,5\n2,Mug,4,,,\n\n"
        ",Code,Name,Colour,Price,\n,L-1,Lid,red,2,\n"
    )
    assert [(p.name, p.price) for p in found] == [
        ("Jug", "3"),
        ("Pan", "5"),
        ("Mug", "4"),
        ("Lid", "2"),
    ]
    assert found[1].source == "list.csv#row=2&col=4"


def test_numbered_titles_and_terms_are_no_products(read):
    found = read(
        "No.,CODIGO,DESCRIPCION,P. UNITARIO\nA,Switches,,\n"
        + "".join(f"{n},S-{n},Switch of {n} ways,4{n}\n" for n in range(1, 9))
        + "Note:,Prices include tax,,\n1,Goods are not taken back.,,\n"
    )
    assert [(p.sku, p.category) for p in found] == [(f"S-{n}", "Switches") for n in range(1, 9)]


def test_a_heading_over_several_prices(read):
    (cable,) = read("Код;Наименование;Цена;\n;;опт;розница\n001;Кабель;45,50;52,00\n")
    assert (cable.name, cable.price) == ("Кабель", "52.00")
