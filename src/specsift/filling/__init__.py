"""Filling a user's own columns: one value in each cell, or none.

For one product, `passages` cuts its document into keyed pieces of text, `candidates` finds in them
what each column could hold, `features` describes each candidate, and `cells` has `ranking` choose
one or decline. `run` does that for each row of a `sheet`, and `saving` writes the result.
"""
