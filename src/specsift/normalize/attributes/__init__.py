"""Keys, in any language and spelling, to the attributes of one terminology."""

from specsift.normalize.attributes.matcher import (
    Key,
    attribute_of,
    attributes_of,
    category_of,
    subject_of,
)
from specsift.normalize.attributes.telling import Subject

__all__ = ["Key", "Subject", "attribute_of", "attributes_of", "category_of", "subject_of"]
