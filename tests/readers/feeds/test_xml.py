import gzip
import tracemalloc
import zipfile
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift import Failure, FormatError, Html, Quantity, Range
from specsift.batch.parts import parts_of
from specsift.knowledge.words import shipped_words


def stated(owner):
    return {spec.key: spec.value for spec in owner.specs}


def item(number, title="Kettle", more=""):
    price = "<g:price>9.50 EUR</g:price>"
    return f"<item><g:id>K{number}</g:id><title>{title}</title>{price}{more}</item>\n"


def rss(items, prolog='<?xml version="1.0"?>'):
    return f"{prolog}\n<rss><channel><title>Shop</title>\n{items}</channel></rss>"


def test_google_rss_groups_variants(read):
    group = "<g:item_group_id>K</g:item_group_id><g:product_weight>1 kg</g:product_weight>"
    shipping = "<g:shipping><g:price>4.00 EUR</g:price></g:shipping>"
    detail = (
        "<g:product_detail><g:section_name>Power</g:section_name><g:attribute_name>Voltage"
        "</g:attribute_name><g:attribute_value>230 V</g:attribute_value></g:product_detail>"
    )
    sale = (
        "<g:sale_price>7.00 EUR</g:sale_price><g:sale_price_effective_date>"
        "2001-02-24T13:00-0800/2001-02-29T15:30-0800</g:sale_price_effective_date>"
    )
    red = item(1, "Kettle, red", f"{group}<g:color>red</g:color><link>https://o.example/r</link>")
    blue = item(
        2, "Kettle, blue", f"{group}<g:color>blue</g:color><link>https://o.example/b</link>"
    )
    kettle, jug = read(rss(red + item(3, "Jug", shipping + detail + sale) + blue), "feed.xml")
    assert (kettle.source, kettle.name, kettle.price) == ("feed.xml#item=1", "Kettle", "9.50")
    assert stated(kettle) == {"Weight": "1 kg"}
    assert [(v.sku, v.url, stated(v)) for v in kettle.variants] == [
        ("K1", None, {"color": "red"}),
        ("K2", "https://o.example/b", {"color": "blue"}),
    ]
    assert (jug.price, stated(jug)) == ("9.50", {"Voltage": "230 V", "Sale price": "7.00 EUR"})
    assert jug.specs[0].group == "Power"


def test_atom(read):
    (jug,) = read(
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:1</id><g:id>J</g:id>'
        '<title>Jug</title><link href="https://o.example/j"/><g:price>3 USD</g:price>'
        "<g:availability>out_of_stock</g:availability></entry></feed>",
        "feed",
    )
    assert (jug.sku, jug.url, jug.availability) == ("J", "https://o.example/j", "OutOfStock")


BMECAT = """<?xml version="1.0"?><!DOCTYPE BMECAT SYSTEM "bmecat_new_catalog.dtd">
<BMECAT><HEADER><CATALOG><CURRENCY>EUR</CURRENCY></CATALOG></HEADER><T_NEW_CATALOG>
<ALLOWED_VALUE><ALLOWED_VALUE_ID>V1</ALLOWED_VALUE_ID><ALLOWED_VALUE_NAME>Zinc</ALLOWED_VALUE_NAME>
</ALLOWED_VALUE>
<PRODUCT><SUPPLIER_PID>007</SUPPLIER_PID><PRODUCT_DETAILS>
<DESCRIPTION_SHORT>Screw</DESCRIPTION_SHORT>
<EAN>4006381333931</EAN><MANUFACTURER_PID>M4</MANUFACTURER_PID></PRODUCT_DETAILS><PRODUCT_FEATURES>
<FEATURE><FNAME>EF000008</FNAME><FVALUE>1.250</FVALUE><FUNIT>MMT</FUNIT>
<FDESCR>Width</FDESCR></FEATURE>
<FEATURE><FNAME>EF000416</FNAME><FVALUE>50</FVALUE><FVALUE>60</FVALUE>
<FUNIT>EU570028</FUNIT></FEATURE>
<FEATURE><FNAME>Finish</FNAME><FVALUE>V1</FVALUE></FEATURE>
<FEATURE><FNAME>EF006620</FNAME><FVALUE>-</FVALUE></FEATURE></PRODUCT_FEATURES>
<PRODUCT_ORDER_DETAILS><PRICE_QUANTITY>100</PRICE_QUANTITY></PRODUCT_ORDER_DETAILS>
<PRODUCT_PRICE_DETAILS>
<PRODUCT_PRICE price_type="nrp"><PRICE_AMOUNT>9</PRICE_AMOUNT></PRODUCT_PRICE>
<PRODUCT_PRICE price_type="net_list"><PRICE_AMOUNT>7.6</PRICE_AMOUNT>
<PRICE_FACTOR>0.5</PRICE_FACTOR>
</PRODUCT_PRICE></PRODUCT_PRICE_DETAILS></PRODUCT>
<PRODUCT mode="delete"><SUPPLIER_PID>008</SUPPLIER_PID></PRODUCT></T_NEW_CATALOG></BMECAT>"""


@pytest.mark.parametrize(
    "text", [BMECAT, BMECAT.replace("PRODUCT", "ARTICLE").replace("_PID", "_AID")]
)
def test_bmecat_in_both_versions(read, text):
    (screw,) = read(text, "catalog.xml")
    fields = screw.name, screw.sku, screw.mpn, screw.gtin, screw.price, screw.currency
    assert fields == ("Screw", "007", "M4", "4006381333931", "3.80", "EUR")
    assert [spec.parsed for spec in screw.specs[:2]] == [Quantity(1.25, "mm"), Range(50, 60, "Hz")]
    assert list(stated(screw).items())[2:] == [
        ("Finish", "Zinc"),
        ("Recommended retail price", "9"),
        ("Price unit", "100"),
    ]


def test_icecat(read):
    book, failure = read(
        '<ICECAT-interface><Product Name="C7" Prod_id="NX.1"><ProductFeature Value="2" '
        'Presentation_Value="2 GB" CategoryFeatureGroup_ID="3"><Feature><Name langid="4" '
        'Value="Speicher"/><Name langid="1" Value="RAM"/></Feature></ProductFeature>'
        '<CategoryFeatureGroup ID="3"><FeatureGroup><Name Value="Memory"/></FeatureGroup>'
        '</CategoryFeatureGroup><ProductRelated><Product Name="B"><Supplier Name="Ash"/></Product>'
        '</ProductRelated><EANCode EAN="4006381333931"/><Supplier Name="Orla"/></Product>'
        '<Product Code="-1" ErrorMessage="Not allowed"/></ICECAT-interface>',
        "sheet.xml",
    )
    assert (book.name, book.brand, book.mpn, book.gtin) == (
        "Orla C7",
        "Orla",
        "NX.1",
        "4006381333931",
    )
    assert (book.specs[0].group, book.specs[0].key, book.specs[0].value) == (
        "Memory",
        "RAM",
        "2 GB",
    )
    assert "Not allowed" in failure.error


YML = """<?xml version="1.0" encoding="windows-1251"?><yml_catalog><shop><name>Лавка</name>
<categories>
<category id="1">Дом</category><category id="2" parentId="1">Чайники</category></categories><offers>
<offer id="5" available="false"><typePrefix>Чайник</typePrefix><vendor>Orla</vendor>
<model>K2</model>
<price>1500</price><currencyId>RUR</currencyId><categoryId>2</categoryId>
<param name="Мощность" unit="Вт">900</param></offer></offers></shop></yml_catalog>"""


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-8-sig", "utf-16"])
def test_yandex_however_it_was_saved(read, encoding):
    (kettle,) = read(f"\n{YML}".encode(encoding), "market.yml")
    assert (kettle.name, kettle.category) == ("Чайник Orla K2", "Дом > Чайники")
    assert (kettle.sku, kettle.currency, kettle.availability) == ("5", "RUB", "OutOfStock")
    assert kettle.specs[0].parsed == Quantity(900, "W")


def test_heureka_with_nested_variants(read):
    jug, tee = read(
        "<SHOP><SHOPITEM><ITEM_ID>J</ITEM_ID><PRODUCTNAME>Džbán</PRODUCTNAME><PRICE_VAT>1 250,50"
        "</PRICE_VAT><DELIVERY_DATE>0</DELIVERY_DATE><DELIVERY><DELIVERY_PRICE>90</DELIVERY_PRICE>"
        "</DELIVERY><PARAM><PARAM_NAME>Objem</PARAM_NAME><VAL>2 l</VAL></PARAM></SHOPITEM>"
        "<SHOPITEM><NAME>Tričko</NAME><VARIANTS><VARIANT><CODE>S</CODE></VARIANT>"
        "<VARIANT><CODE>M</CODE></VARIANT></VARIANTS></SHOPITEM></SHOP>",
        "feed.xml",
    )
    assert (jug.price, jug.availability, stated(jug)["Objem"]) == ("1250.50", "InStock", "2 l")
    assert [variant.sku for variant in tee.variants] == ["S", "M"]


def test_other_xml_is_read_by_its_names_or_refused(read):
    (jug,) = read(
        "<all><product><Name>Jug</Name><Preis>3,50</Preis><Weight>1 kg</Weight></product></all>",
        "a.xml",
    )
    assert (jug.name, jug.price, stated(jug)) == ("Jug", "3.50", {"Weight": "1 kg"})
    for text in rss("<item><title>News</title></item>"), "<urlset><url><loc>a</loc></url></urlset>":
        assert [each.code for each in read(text, "a.xml")] == ["not_html"]


def test_a_pack_describes_a_feed_and_adds_to_one(read, tmp_path):
    (tmp_path / "pack/feeds").mkdir(parents=True)
    (tmp_path / "pack/pack.txt").write_text("format: 1\nname: mine\n")
    own = tmp_path / "pack/feeds/mine.txt"
    own.write_text("[feed]\nroot: stock\nitem: line\n[fields]\nname: txt\nsku: @no\n")
    (tmp_path / "pack/feeds/bmecat.txt").write_text("[codes key]\nEF000416: Frequency\n")
    (jug,) = read('<stock><line no="7"><txt>Jug</txt></line></stock>', "a.xml", domain="pack")
    assert (jug.name, jug.sku) == ("Jug", "7")
    assert "Frequency" in stated(read(BMECAT, "a.xml", domain="pack")[0])
    own.write_text("[feed]\nroot: stock\nitem: line\n[fields]\nprise: txt\n")
    with pytest.raises(FormatError, match=r"line 5.*'price'"):
        read(BMECAT, "a.xml", domain="pack")


def test_what_a_browser_would_show_is_mended(read):
    cdata = f"<description><![CDATA[{'a > b ' * 20_000}R&D]]></description>"
    (jug,) = read(rss(item(1, "Salt & pepper&nbsp;\x0b&#2;&eacute; &x;", cdata)), "a.xml")
    assert (jug.name, jug.description[-3:]) == ("Salt & pepper é &x;", "R&D")


@pytest.mark.parametrize("rest", ["", "<item><g:id>K3</g:id><title>Ju", "<item><a></b></item>"])
def test_a_broken_feed_gives_what_it_has_and_says_where(read, rest):
    *products, failure = read(f"<rss><channel>\n{item(1)}{item(2)}{rest}", "a.xml")
    assert [each.sku for each in products] == ["K1", "K2"]
    assert (failure.source, failure.code) == ("a.xml#line=4", "corrupt")


@pytest.mark.parametrize("entity", ['<!ENTITY x "text">', '<!ENTITY x SYSTEM "note.txt">'])
def test_entities_are_refused(read, tmp_path, entity):
    (tmp_path / "note.txt").write_text("private")
    (failure,) = read(rss(item(1, "&x;"), f"<!DOCTYPE rss [{entity}]>"), "a.xml")
    assert "entities" in failure.error


def test_oversized_xml_is_refused(read):
    assert read("<rss>" + "<a>" * 5000, "a.xml")[-1].code == "too_deep"
    assert read(rss(item(1, "<b>" + "x</b><b>" * 2_200_000)), "a.xml")[-1].code == "too_large"


def test_gzipped_zipped_and_in_memory(read, tmp_path):
    feed = rss(item(1))
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.writestr("sitemap.xml", "<urlset/>")
        archive.writestr("feed.xml", feed)
    found = [
        *read(gzip.compress(feed.encode()), "a.xml.gz"),
        *specsift.extract(["made.zip", Html(feed)]),
    ]
    assert [each.sku for each in found] == ["K1"] * 3


def test_memory_does_not_grow_with_the_feed(tmp_path):
    def peak(count):
        (path := tmp_path / "a.xml").write_text(rss("".join(map(item, range(count)))))
        tracemalloc.start()
        assert sum(1 for _ in parts_of([str(path)], words=shipped_words())) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)
    assert peak(12_000) < 1.3 * peak(3000)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab<>&\"' é語]", min_size=1).filter(str.strip))
def test_any_name_comes_back(name):
    (product,) = specsift.extract(Html(rss(item(1, escape(name)))))
    assert product.name == " ".join(name.split())


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.sampled_from([BMECAT, YML]), st.integers(60, 900), st.integers(0, 40), st.binary(max_size=3)
)
def test_damage_is_never_a_fault_of_ours(text, start, length, noise):
    content = text.encode()
    found = list(specsift.extract(Html(content[:start] + noise + content[start + length :])))
    assert found
    assert not any(isinstance(each, Failure) and each.code == "internal_error" for each in found)


def test_a_feed_is_fetched_and_stored(tmp_path):
    group = "<g:item_group_id>K</g:item_group_id>"
    (tmp_path / "feed.xml").write_text(rss(item(1, "Jug S", group) + item(2, "Jug L", group)))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/feed.xml"
        (jug,) = specsift.extract(url, db=tmp_path / "a.db", fetch=specsift.FetchOptions(delay=0))
        server.shutdown()
    assert (jug.source, bool(jug.fetched_at)) == (f"{url}#item=1", True)
    stored = next(iter(specsift.export(db=tmp_path / "a.db")))
    assert [variant.sku for variant in stored.variants] == ["K1", "K2"]
