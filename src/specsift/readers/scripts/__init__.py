"""Specifications that a page holds only as data for its scripts."""

from specsift.readers.scripts.sheets import read_script_specs

__all__ = ["read_script_specs"]
