"""Word lists and other knowledge, kept as plain data."""
