"""The main product's name, identifiers, price and stock, from markup and from the page."""

from specsift.readers.offer.offer import Offer, read_offer
from specsift.readers.offer.subject import Subject, find_subject

__all__ = ["Offer", "Subject", "find_subject", "read_offer"]
