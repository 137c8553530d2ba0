"""Snippets to paste into a product's page, in schema.org's or GoodRelations' terms."""
