"""The release number, kept in source because reading package metadata slows every start."""

__version__ = "0.1.0"
