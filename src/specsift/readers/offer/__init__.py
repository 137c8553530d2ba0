"""What a page says of its main product besides the specifications."""

from specsift.readers.offer.fields import read_offer
from specsift.readers.offer.kinds import Kind, kind_of
from specsift.readers.offer.scene import Scene

__all__ = ["Kind", "Scene", "kind_of", "read_offer"]
