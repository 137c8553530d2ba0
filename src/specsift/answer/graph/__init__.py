"""SPARQL over a catalogue: its graph, kept between runs, and a process for each query."""

from specsift.answer.graph.query import sparql

__all__ = ["sparql"]
