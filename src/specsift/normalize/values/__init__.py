"""Printed values to quantities, ranges, dimensions, yes or no, and lists."""

from specsift.normalize.values.keys import unit_in_key
from specsift.normalize.values.reader import parse_quantity, parse_value, parse_values

__all__ = ["parse_quantity", "parse_value", "parse_values", "unit_in_key"]
