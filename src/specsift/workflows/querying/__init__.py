"""SPARQL over a catalogue: its graph, kept between runs, and a process for each query."""

from specsift.workflows.querying.query import sparql

__all__ = ["sparql"]
