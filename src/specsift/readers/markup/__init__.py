"""What a page tells machines: JSON-LD, Microdata, RDFa and `meta` elements."""

from specsift.readers.markup.claims import Claim
from specsift.readers.markup.summary import Markup

__all__ = ["Claim", "Markup"]
