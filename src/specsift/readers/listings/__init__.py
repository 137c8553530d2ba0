"""A page that lists products, to one record for each and the link to the next page."""

from specsift.readers.listings.listing import Listing, read_listing
from specsift.readers.listings.tiles import Tile

__all__ = ["Listing", "Tile", "read_listing"]
