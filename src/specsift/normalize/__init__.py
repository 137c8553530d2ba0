"""Printed text to values: numbers, money and identifiers."""

from specsift.normalize.identifiers import parse_gtin
from specsift.normalize.money import Money, find_money, format_amount, parse_money
from specsift.normalize.numbers import parse_number

__all__ = ["Money", "find_money", "format_amount", "parse_gtin", "parse_money", "parse_number"]
