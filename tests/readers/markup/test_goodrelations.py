import specsift

PAGE = """<h1>Orla Kettle</h1>
<div typeof="gr:Offering">
 <div property="gr:hasPriceSpecification" typeof="gr:UnitPriceSpecification">
  <meta property="gr:hasCurrencyValue" content="39.90">
  <meta property="gr:hasCurrency" content="EUR">
 </div>
 <div property="gr:includes" typeof="gr:Individual">
  <meta property="gr:name" content="Orla Kettle"><meta property="gr:hasMPN" content="K-17">
  <div property="gr:hasManufacturer" typeof="gr:BusinessEntity">
   <meta property="gr:name" content="Orla"></div>
  <div property="gr:weight" typeof="gr:QuantitativeValue">
   <meta property="gr:hasValue" content="1.4">
   <meta property="gr:hasUnitOfMeasurement" content="KGM">
  </div>
  <div property="gr:quantitativeProductOrServiceProperty" typeof="gr:QuantitativeValueInteger">
   <meta property="gr:name" content="Heat"><meta property="gr:hasUnitOfMeasurement" content="CEL">
   <meta property="gr:hasMinValueInteger" content="40">
   <meta property="gr:hasMaxValueInteger" content="100">
  </div>
 </div>
</div>"""


def test_a_shops_own_goodrelations_markup_is_read():
    product = specsift.extract_one(specsift.Html(PAGE))
    assert (product.brand, product.mpn, product.price) == ("Orla", "K-17", "39.90")
    assert {s.key: s.value for s in product.specs} == {"Heat": "40–100 °C", "Weight": "1.4 kg"}
