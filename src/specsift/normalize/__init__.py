"""Printed text to values: numbers, money and identifiers."""
