"""An ontology's header, and the kind of each term that it borrows.

OWL 2 DL wants every term declared. With these, the file opens rightly even where GoodRelations
cannot be fetched.
"""

from collections.abc import Iterator

from specsift.publish.layout import Layout
from specsift.publish.rdf.terms import IRI, PREFIXES, TERM, TYPE, Node

_COMMON = {
    "owl:AnnotationProperty": "foaf:page sift:source sift:unit sift:unitText sift:position",
    "owl:ObjectProperty": "foaf:depiction sift:variantOf",
    "owl:DatatypeProperty": """
        sift:name sift:description sift:category sift:brand sift:sku sift:mpn sift:gtin sift:price
        sift:currency sift:availability sift:vanished""",
}
_GOODRELATIONS = {
    "owl:Class": """
        Individual ProductOrServiceModel QuantitativeValue QuantitativeValueFloat QualitativeValue
        Brand Offering UnitPriceSpecification BusinessEntity""",
    "owl:ObjectProperty": """
        quantitativeProductOrServiceProperty qualitativeProductOrServiceProperty weight width height
        depth hasBrand isVariantOf includes offers hasBusinessFunction hasPriceSpecification
        hasInventoryLevel""",
    "owl:DatatypeProperty": """
        datatypeProductOrServiceProperty name description category color condition
        hasMPN hasStockKeepingUnit hasEAN_UCC-13 hasGTIN-8 hasGTIN-14 hasValueFloat hasMinValueFloat
        hasMaxValueFloat hasUnitOfMeasurement hasCurrency hasCurrencyValue""",
    "owl:NamedIndividual": "Sell",
}


def header(layout: Layout) -> Iterator[Node]:
    """The ontology's own node, whose IRI is the base, then the borrowed terms."""
    is_plain = layout.vocabulary == "plain"
    imports = [] if is_plain else [("owl:imports", PREFIXES["gr"].rstrip("#"), IRI)]
    yield ":", [(TYPE, "owl:Ontology", TERM), *imports]
    for prefix, kinds in ("", _COMMON), ("gr:", {} if is_plain else _GOODRELATIONS):
        for kind, names in kinds.items():
            yield from ((prefix + name, [(TYPE, kind, TERM)]) for name in names.split())
