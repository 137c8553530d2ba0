"""Keys, in any language and spelling, to the attributes of one terminology."""

from specsift.normalize.attributes.matcher import (
    Key,
    attribute_of,
    attributes_of,
    category_of,
    languages_of,
    type_and_attributes,
    type_of,
)

__all__ = [
    "Key",
    "attribute_of",
    "attributes_of",
    "category_of",
    "languages_of",
    "type_and_attributes",
    "type_of",
]
