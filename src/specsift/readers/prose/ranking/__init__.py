"""Choosing among the values that rules, dictionaries and a tagger propose for a key."""
